// The calls on a cluster descriptor, for C and for Fortran. Each returns a status.
#pragma once

#include <mkl_cdft_types.h>

#include <optional>
#include <span>
#include <variant>

#include "fronts/mkl/cluster/settings.hpp"
#include "mpi/plan.hpp"

struct _DFTI_DESCRIPTOR_DM {  // NOLINT(bugprone-reserved-identifier): Intel's name.
  anyfft::detail::cluster::Settings settings;
  anyfft::detail::distributed::Handle given_comm;  // In the language of the program.
  std::optional<anyfft::detail::distributed::Communicator> comm{};
  std::optional<anyfft::detail::distributed::Plan> plan{};  // While it is committed: forward and backward.
};

namespace anyfft::detail::cluster {

using Descriptor = _DFTI_DESCRIPTOR_DM;

// Collective. No lengths, as for a bad rank or a null pointer, are refused like any other mistake.
MKL_LONG create(distributed::Handle comm, Descriptor** handle, std::int64_t precision, std::int64_t domain,
                std::span<const std::int64_t> lengths) noexcept;
MKL_LONG release(Descriptor** handle) noexcept;

// A choice, a scale or a workspace.
using Setting = std::variant<std::int64_t, double, const void*>;
MKL_LONG set(Descriptor* descriptor, std::int64_t parameter, Setting value) noexcept;

// Where an answer goes, in the types of one language.
class Destination {
 public:
  explicit Destination(void* pointer) : pointer(pointer) {}
  Destination(const Destination&) = delete;
  Destination& operator=(const Destination&) = delete;
  virtual ~Destination() = default;

  virtual void write_choice(int choice) const = 0;
  virtual void write_count(std::int64_t count) const = 0;
  virtual void write_start(std::int64_t start) const = 0;
  virtual void write_lengths(std::span<const std::int64_t> lengths) const = 0;
  virtual void write_comm(distributed::Handle comm) const = 0;

  void* pointer;
};
MKL_LONG get(const Descriptor* descriptor, std::int64_t parameter, const Destination& destination) noexcept;

// Collective.
MKL_LONG commit(Descriptor* descriptor) noexcept;
// Collective. A call with one array has no `out`.
MKL_LONG compute(Descriptor* descriptor, bool forward, void* in, std::optional<void*> out) noexcept;

}  // namespace anyfft::detail::cluster
