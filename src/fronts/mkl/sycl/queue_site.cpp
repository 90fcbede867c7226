// A queue as the distributed descriptor sees it. libanyfft_mpi runs the CPU and CUDA engines by itself, and
// gets the portable one from here.
#include <anyfft/error.hpp>
#include <anyfft/onemkl/queue_site.hpp>
#include <cstdint>
#include <string>

#include "fronts/mkl/sycl/engine.hpp"
#include "mpi/runner/device.hpp"

namespace anyfft::detail::onemkl {
namespace {

using distributed::CopyShape;

// Each work-item copies one word: every element is aligned to one, and is a whole number of them.
struct CopyWords {
  using Word = std::uint32_t;

  void operator()(sycl::id<2> index) const {
    auto span = static_cast<std::int64_t>(index[0]);
    std::int64_t from_byte = 0, to_byte = 0;
    for (const axis& loop : shape.loops) {
      if (loop.length == 1) break;
      from_byte += span % loop.length * loop.in_stride;
      to_byte += span % loop.length * loop.out_stride;
      span /= loop.length;
    }
    reinterpret_cast<Word*>(to + to_byte)[index[1]] =
        reinterpret_cast<const Word*>(from + from_byte)[index[1]];
  }

  CopyShape shape;
  const std::byte* from;
  std::byte* to;
};

// It has an in-order queue of its own, since the caller's may be out of order, or have other work.
class SyclDevice final : public distributed::Device {
 public:
  explicit SyclDevice(const sycl::queue& queue)
      : queue_(queue.get_context(), queue.get_device(), rethrow_first, sycl::property::queue::in_order()),
        check_(queue) {}

  [[nodiscard]] std::int64_t chunk_bytes() const override { return distributed::gpu_chunk_bytes; }
  // MPI has no common query for SYCL's memory.
  [[nodiscard]] Reach reach_of_mpi() const override { return Reach::unlikely; }

  LocalPlan make_plan(const problem& problem) override {
    const plan plan(problem, {.engine = engine::sycl, .external_scratch = true, .queue = &queue_});
    return {plan.scratch_bytes(), [this, plan](const void* in, void* out, void* scratch) {
              busy_ = true;
              plan.execute(in, out, {.scratch = scratch});
            }};
  }

  Memory allocate_scratch(std::size_t bytes) override { return allocate(bytes, sycl::usm::alloc::device); }
  Memory allocate_host_buffers(std::size_t bytes) override { return allocate(bytes, sycl::usm::alloc::host); }

  void copy(const CopyShape& shape, const std::byte* from, std::byte* to) override {
    check_reachable(from, to);
    busy_ = true;
    if (shape.is_contiguous()) return void(queue_.memcpy(to, from, shape.span_bytes));
    std::size_t spans = 1;
    for (const axis& loop : shape.loops) spans *= loop.length;
    queue_.parallel_for(sycl::range<2>(spans, shape.span_bytes / sizeof(CopyWords::Word)),
                        CopyWords{shape, from, to});
  }

  // Some runtimes start nothing until it is waited for, so this blocks.
  bool is_idle() override {
    if (std::exchange(busy_, false)) queue_.wait_and_throw();
    return true;
  }

 private:
  Memory allocate(std::size_t bytes, sycl::usm::alloc kind) {
    const std::size_t most = queue_.get_device().get_info<sycl::info::device::max_mem_alloc_size>();
    auto* const block = bytes <= most ? sycl::malloc<std::byte>(bytes, queue_, kind) : nullptr;
    if (block == nullptr) {
      throw error(errc::out_of_memory, "device",
                  "has no room for " + std::to_string(bytes) + " bytes of scratch" +
                      (bytes > most ? ": its max_mem_alloc_size is " + std::to_string(most) : ""));
    }
    return {block, [context = queue_.get_context()](std::byte* each) { sycl::free(each, context); }};
  }

  void check_reachable(const void* from, const void* to) const {
    check_("in", from);
    check_("out", to);
  }

  sycl::queue queue_;
  PointerCheck check_;
  bool busy_ = false;
};

}  // namespace

Site queue_site(const sycl::queue& queue) {
  const engine chosen = choose_engine(queue.get_device());
  if (chosen == engine::sycl) return {.device = std::make_shared<SyclDevice>(queue)};
  return {.cuda_device = chosen == engine::cuda ? engine_for(queue).device : -1};
}

sycl::event queue_turn(sycl::queue& queue, const Events& dependencies) {
  if (is_recording(queue))
    throw error(errc::unsupported, "queue", "is recording a graph, which cannot hold MPI calls");
  sycl::event turn = after_barriers(queue, dependencies);
  turn.wait();
  return turn;
}

}  // namespace anyfft::detail::onemkl
