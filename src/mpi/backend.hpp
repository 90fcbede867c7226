// What a distributed transform needs of an engine. libanyfft_sycl implements it too, so it knows no MPI.
#pragma once

#include <anyfft/plan.hpp>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace anyfft::detail::distributed {

// A copy of runs of bytes, in nested loops with strides in bytes, the innermost first. Unused loops come last
// and have length 1.
struct Strided {
  std::int64_t run_bytes;
  std::array<axis, 4> loops{{{1}, {1}, {1}, {1}}};

  [[nodiscard]] bool is_contiguous() const { return loops[0].length == 1; }

  // Calls inner(from, to) in each turn of all loops but the first.
  template <class Inner>
  void for_outer_loops(const std::byte* from, std::byte* to, const Inner& inner) const {
    const auto& [first, a, b, c] = loops;
    for (std::int64_t k = 0; k < c.length; ++k) {
      for (std::int64_t j = 0; j < b.length; ++j) {
        for (std::int64_t i = 0; i < a.length; ++i) {
          inner(from + i * a.in_stride + j * b.in_stride + k * c.in_stride,
                to + i * a.out_stride + j * b.out_stride + k * c.out_stride);
        }
      }
    }
  }
};

// Work is done in the order given, and may still be running when a call returns.
class Backend {
 public:
  using Memory = std::shared_ptr<std::byte>;

  struct LocalPlan {
    std::size_t scratch_bytes;
    std::function<void(const void* in, void* out, void* scratch)> run;
  };

  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  // How much the engine should transform at a time.
  [[nodiscard]] virtual std::int64_t chunk_bytes() const = 0;
  // Whether MPI cannot reach the engine's memory.
  [[nodiscard]] virtual bool needs_staging() const = 0;

  virtual LocalPlan prepare(const problem& problem) = 0;
  // The engine's memory, or for staging the host's. It may outlive the backend.
  virtual Memory allocate(std::size_t bytes, bool staging) = 0;

  // Around each execution.
  virtual void begin(void* /*stream*/) {}
  virtual void end() noexcept {}

  // Either side may be staging memory.
  virtual void copy(const Strided& shape, const std::byte* from, std::byte* to) = 0;
  virtual bool is_idle() = 0;

  // Whether the CPU can work on the engine's memory.
  [[nodiscard]] virtual bool is_host() const { return false; }
};

// A chunk that takes a GPU several times as long as launching it and waiting for it.
inline constexpr std::int64_t gpu_chunk_bytes = std::int64_t{16} << 20;

// `sharers` ranks have this process's CPUs.
std::shared_ptr<Backend> make_backend(const options& options, int sharers);
std::shared_ptr<Backend> make_cuda_backend(int device);

}  // namespace anyfft::detail::distributed
