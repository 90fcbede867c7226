// The entry point of gpu/kernel/fixed.hpp for NVRTC, and what only NVIDIA's hardware can do.
#include "backends/cuda/cluster.cuh"
#include "gpu/kernel/fixed.hpp"

namespace anyfft::detail::gpu {

extern __shared__ device::Pair<Real> shared_memory[];

// A branch around the instruction would cost the later stages their uniform registers.
ANYFFT_DEVICE void prefetch_range(unsigned long long begin, unsigned long long end, bool enabled) {
  begin = (begin + 15) / 16 * 16;
  const auto bytes = static_cast<int>(end / 16 * 16 - begin);
  asm volatile("{ .reg .pred p; setp.gt.s32 p, %2, 0; @p cp.async.bulk.prefetch.L2.global [%0], %1; }"
               :
               : "l"(begin), "r"(bytes), "r"(enabled ? bytes : 0));
}

// Takes the place of a line, so that fetching from it only prefetches.
struct Prefetcher : Group<FixedKernel>::Input {
  ANYFFT_DEVICE static Real ask_for(const Real* address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
    return 0;
  }
  ANYFFT_DEVICE Complex read(Point at) const { return {ask_for(address(real_parts, offset_of(at))), 0}; }
  ANYFFT_DEVICE Complex read_filter(long long index, bool /*is_real*/) const {
    return {ask_for(filter + index), 0};
  }
};

struct Thread {
  ANYFFT_DEVICE static int thread() {
    const int thread = static_cast<int>(threadIdx.x);
    __builtin_assume(thread < fixed_shape.threads);
    return thread;
  }
  ANYFFT_DEVICE static unsigned group() { return blockIdx.x; }
  ANYFFT_DEVICE static device::Pair<Real>* slots() { return shared_memory; }
  ANYFFT_DEVICE static void barrier() { __syncthreads(); }
  ANYFFT_DEVICE static Cluster<Real> cluster() { return {slots(), slots() + fixed_shape.tile_slots - 1}; }

  // Asks for the input of a tile that will start soon, so that its block finds it in the L2 cache.
  template <class Code>
  ANYFFT_DEVICE static void prefetch(const Code& code, const FixedArguments& arguments) {
    const bool exists = blockIdx.x + fixed_shape.ahead * fixed_shape.cluster < gridDim.x;
    const Group<FixedKernel> next = group_of(code.hardware, arguments, fixed_shape.ahead);
    if constexpr (fixed_shape.range != 0) {
      constexpr unsigned line_bytes = fixed_shape.range * stored_bytes(fixed_shape.in.type, sizeof(Real));
      const unsigned share = next.whole_lines() * line_bytes / fixed_shape.cluster;
      const auto begin =
          reinterpret_cast<unsigned long long>(next.input(0, 0).real_parts) + code.member * share;
      prefetch_range(begin, begin + share, exists & (thread() == 0));
    } else if (exists) {
      ANYFFT_ROLLED
      for (int i = thread(); i < Code::stage.items; i += fixed_shape.threads) {
        const device::Item item = device::locate(Code::stage, i, code.member);
        device::Complex<Real> unused[Code::max_radix];
        next.fetch_from(Prefetcher{next.input(item.line, item.row)}, code, item, unused);
      }
    }
  }

  // Likewise for this tile's own factors.
  ANYFFT_DEVICE static void prefetch_filter(const FixedArguments& arguments) {
    constexpr const device::Stage& stage = fixed_shape.stages[fixed_shape.prefetched_filter];
    const Group<FixedKernel> group = group_of(Thread{}, arguments);
    ANYFFT_ROLLED
    for (int i = thread(); i < stage.items; i += fixed_shape.threads) {
      const device::Item item = device::locate(stage, i);
      ANYFFT_UNROLLED
      for (int r = 0; r < stage.radix; ++r)
        group.factor(Prefetcher{group.input(item.line, 0)}, stage, item, r);
    }
  }
};

extern "C" __global__ void __launch_bounds__(fixed_shape.threads, fixed_shape.resident)
    anyfft_pass(const __grid_constant__ FixedArguments arguments) {
#if __CUDA_ARCH__ >= 900
  // An overlapped launch starts while the kernel before it is still running. These do nothing in any other.
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
  run_pass(Thread{}, arguments, LaterStages{});
}

}  // namespace anyfft::detail::gpu
