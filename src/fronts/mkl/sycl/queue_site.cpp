// A queue as the distributed descriptor sees it. libanyfft_mpi runs the CPU and CUDA engines by itself, and
// gets the portable one from here.
#include <anyfft/error.hpp>
#include <anyfft/onemkl/queue_site.hpp>
#include <cstdint>
#include <string>

#include "fronts/mkl/sycl/engine.hpp"
#include "mpi/backend.hpp"

namespace anyfft::detail::onemkl {
namespace {

using distributed::Strided;

// Each work-item copies one word: every element is aligned to one, and is a whole number of them.
struct CopyWords {
  using Word = std::uint32_t;

  void operator()(sycl::id<2> index) const {
    auto run = static_cast<std::int64_t>(index[0]);
    std::int64_t from_byte = 0, to_byte = 0;
    for (const axis& loop : shape.loops) {
      from_byte += run % loop.length * loop.in_stride;
      to_byte += run % loop.length * loop.out_stride;
      run /= loop.length;
    }
    reinterpret_cast<Word*>(to + to_byte)[index[1]] =
        reinterpret_cast<const Word*>(from + from_byte)[index[1]];
  }

  Strided shape;
  const std::byte* from;
  std::byte* to;
};

// It has an in-order queue of its own, since the caller's may be out of order, or have other work.
class PortableBackend final : public distributed::Backend {
 public:
  explicit PortableBackend(const sycl::queue& queue)
      : queue_(queue.get_context(), queue.get_device(), rethrow_first, sycl::property::queue::in_order()),
        check_(queue) {}

  [[nodiscard]] std::int64_t chunk_bytes() const override { return distributed::gpu_chunk_bytes; }
  [[nodiscard]] bool needs_staging() const override { return true; }

  LocalPlan prepare(const problem& problem) override {
    const plan plan(problem, {.engine = engine::sycl, .external_scratch = true, .queue = &queue_});
    return {plan.scratch_bytes(), [this, plan](const void* in, void* out, void* scratch) {
              busy_ = true;
              plan.execute(in, out, {.scratch = scratch});
            }};
  }

  Memory allocate(std::size_t bytes, bool staging) override {
    auto* const block =
        sycl::malloc<std::byte>(bytes, queue_, staging ? sycl::usm::alloc::host : sycl::usm::alloc::device);
    if (block == nullptr)
      throw error(errc::out_of_memory, "device",
                  "has no room for " + std::to_string(bytes) + " bytes of scratch");
    return {block, [context = queue_.get_context()](std::byte* each) { sycl::free(each, context); }};
  }

  void copy(const Strided& shape, const std::byte* from, std::byte* to) override {
    check_reachable(from, to);
    busy_ = true;
    if (shape.is_contiguous()) return void(queue_.memcpy(to, from, shape.run_bytes));
    std::size_t runs = 1;
    for (const axis& loop : shape.loops) runs *= loop.length;
    queue_.parallel_for(sycl::range<2>(runs, shape.run_bytes / sizeof(CopyWords::Word)),
                        CopyWords{shape, from, to});
  }

  // Some runtimes start nothing until it is waited for, so this blocks.
  bool is_idle() override {
    if (std::exchange(busy_, false)) queue_.wait_and_throw();
    return true;
  }

 private:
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
  if (chosen == engine::sycl) return {.backend = std::make_shared<PortableBackend>(queue)};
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
