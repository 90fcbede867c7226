// What libanyfft_sycl exports. The public templates erase their types and call this. Not for programs.
#pragma once

#include <anyfft/error.hpp>
#include <anyfft/export.hpp>
#include <anyfft/onemkl/arguments.hpp>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <sycl/sycl.hpp>
#include <vector>

namespace anyfft::detail::onemkl {

using Buffer = sycl::buffer<std::byte, 1>;
using Events = std::vector<sycl::event>;

enum class Namespace { mkl, math };

enum class Fault {
  invalid_argument,
  uninitialized,
  size_before_commit,  // `uninitialized` to Intel, `invalid_argument` to oneMath.
  unimplemented,
  computation_error,
  host_bad_alloc,
  device_bad_alloc,
  unsupported_device,
};

inline Fault fault_of(errc code, const sycl::device* device) {
  switch (code) {
    case errc::invalid_argument:
      return Fault::invalid_argument;
    case errc::unsupported:
      return Fault::unimplemented;
    case errc::out_of_memory:
      return device == nullptr || device->is_cpu() ? Fault::host_bad_alloc : Fault::device_bad_alloc;
    case errc::unavailable:
      return device == nullptr ? Fault::unimplemented : Fault::unsupported_device;
    case errc::device_failure:
      break;
  }
  return Fault::computation_error;
}

// Throws. The exception classes are Intel's or ours, and only the program's own code knows which.
using Raise = void (*)(Fault fault, const char* function, const std::string& info,
                       const sycl::device* device);

// The one, two or four containers of a compute call.
template <class Container>
struct Containers {
  std::size_t count;
  std::array<Container*, 4> each;
};

class ANYFFT_API Descriptor {
 public:
  Descriptor(Namespace space, Raise raise, oneapi::mkl::dft::precision precision,
             oneapi::mkl::dft::domain domain, const std::int64_t* lengths, std::size_t rank);
  Descriptor(const Descriptor& other);
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(const Descriptor& other);
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  void set(config_param param, const Value& value);
  void get(config_param param, const Destination& destination) const;
  void commit(sycl::queue& queue);
  void set_workspace(void* workspace);
  void set_workspace(const Buffer& workspace);
  sycl::event compute(bool forward, const Containers<void>& arrays, const Events& dependencies) const;
  void compute(bool forward, const Containers<Buffer>& buffers) const;
  [[nodiscard]] std::string describe() const;

 private:
  struct State;
  [[nodiscard]] State& state() const;
  template <class Action>
  auto guarded(const char* function, const Action& action) const;

  Raise raise_;
  std::unique_ptr<State> state_;
};

}  // namespace anyfft::detail::onemkl
