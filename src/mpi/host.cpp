// The CPU engine as a backend, and the choice of backend.
#include <algorithm>
#include <anyfft/error.hpp>
#include <cstring>
#include <new>
#include <string>

#include "mpi/backend.hpp"
#include "mpi/request.hpp"
#include "os/os.hpp"

namespace anyfft::detail::distributed {
namespace {

// A run of a known size is one load and one store.
template <std::size_t Size>
void copy_runs(const Strided& shape, const std::byte* source, std::byte* target) {
  const axis loop = shape.loops[0];
  const std::size_t size = Size != 0 ? Size : shape.run_bytes;
  shape.for_outer_loops(source, target, [&](const std::byte* from, std::byte* to) {
    for (std::int64_t i = 0; i < loop.length; ++i)
      std::memcpy(to + i * loop.out_stride, from + i * loop.in_stride, size);
  });
}

class HostBackend final : public Backend {
 public:
  explicit HostBackend(int threads) : threads_(threads) {}

  // It is sent, or copied, from the cache.
  [[nodiscard]] std::int64_t chunk_bytes() const override { return threads_ * (std::int64_t{256} << 10); }
  [[nodiscard]] bool needs_staging() const override { return false; }

  LocalPlan prepare(const problem& problem) override {
    const plan plan(problem, {.threads = threads_, .external_scratch = true});
    return {plan.scratch_bytes(), [plan](const void* in, void* out, void* scratch) {
              plan.execute(in, out, {.scratch = scratch});
            }};
  }

  Memory allocate(std::size_t bytes, bool /*staging*/) override {
    // Asking for more than the machine has can succeed, and end the process on first use.
    void* const block = bytes < os::memory_bytes() ? ::operator new(bytes, std::nothrow) : nullptr;
    if (block == nullptr) {
      throw error(errc::out_of_memory, "lengths",
                  "there is too little host memory for " + std::to_string(bytes) + " bytes of scratch");
    }
    os::prefer_huge_pages(block, bytes);
    return {static_cast<std::byte*>(block), [](std::byte* each) { ::operator delete(each); }};
  }

  void copy(const Strided& shape, const std::byte* from, std::byte* to) override {
    const std::int64_t size = shape.run_bytes;
    (size == 4    ? copy_runs<4>
     : size == 8  ? copy_runs<8>
     : size == 16 ? copy_runs<16>
                  : copy_runs<0>)(shape, from, to);
  }

  bool is_idle() override { return true; }
  [[nodiscard]] bool is_host() const override { return true; }

 private:
  int threads_;
};

}  // namespace

std::shared_ptr<Backend> make_backend(const options& options, int sharers) {
  if (options.threads < 0) refuse("threads", "must be at least 0");
  if (options.device < -1) refuse("device", "must be at least -1");
  if (options.engine == engine::cuda) return make_cuda_backend(options.device);
  if (options.engine != engine::cpu) refuse("engine", "must be cpu or cuda");
  const int cpus = os::usable_cpus();
  return std::make_shared<HostBackend>(options.threads != 0 ? std::min(options.threads, cpus)
                                                            : std::max(cpus / sharers, 1));
}

}  // namespace anyfft::detail::distributed
