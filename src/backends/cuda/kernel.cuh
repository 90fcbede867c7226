// The CUDA engine's one kernel. NVRTC compiles it with the macros that gpu/run/source.hpp defines.
#include "backends/cuda/cluster.cuh"
#include "gpu/kernel/group.hpp"

namespace anyfft::detail::gpu {

__device__ constexpr Shape fixed_shape = ANYFFT_SHAPE;

struct FixedKernel {
  using Real = ANYFFT_REAL;
  using Unsigned = ANYFFT_UNSIGNED;
  using Loads = decltype(ANYFFT_LOADS);
  using Stores = decltype(ANYFFT_STORES);
  static constexpr const Shape& shape = fixed_shape;

  ANYFFT_DEVICE static Loads loads() { return ANYFFT_LOADS; }
  ANYFFT_DEVICE static Stores stores() { return ANYFFT_STORES; }
};

using Real = FixedKernel::Real;
using FixedArguments = Arguments<fixed_shape.grid_axes>;

extern __shared__ device::Pair<Real> slots[];

ANYFFT_DEVICE Cluster<Real> cluster() { return {slots, slots + fixed_shape.tile_slots - 1}; }

ANYFFT_DEVICE int this_thread() {
  const int thread = static_cast<int>(threadIdx.x);
  __builtin_assume(thread < fixed_shape.threads);
  return thread;
}

ANYFFT_DEVICE Group<FixedKernel> group_of(const FixedArguments& arguments, unsigned ahead = 0) {
  return {{}, arguments, blockIdx.x / fixed_shape.cluster + ahead, slots};
}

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
  ANYFFT_DEVICE Complex read(Point at) const { return {ask_for(real_parts + offset_of(at)), 0}; }
  ANYFFT_DEVICE Real real_at(long long position) const { return ask_for(&Line::real_at(position)); }
};

// Asks for the input of a tile that will start soon, so that its block finds it in the L2 cache.
template <class Code>
ANYFFT_DEVICE void prefetch(const Code& code, const FixedArguments& arguments) {
  const bool exists = blockIdx.x + fixed_shape.ahead * fixed_shape.cluster < gridDim.x;
  const Group<FixedKernel> next = group_of(arguments, fixed_shape.ahead);
  if constexpr (fixed_shape.range != 0) {
    const unsigned share = next.lines() * fixed_shape.range * sizeof(Real) / fixed_shape.cluster;
    const auto begin =
        reinterpret_cast<unsigned long long>(next.input(0, 0).real_parts) + code.member * share;
    prefetch_range(begin, begin + share, exists & (this_thread() == 0));
  } else if (exists) {
    ANYFFT_ROLLED
    for (int i = this_thread(); i < Code::stage.items; i += fixed_shape.threads) {
      const device::Item item = device::locate(Code::stage, i, code.member);
      device::Complex<Real> unused[Code::max_radix];
      next.fetch_from(Prefetcher{next.input(item.line, item.row)}, code, item, unused);
    }
  }
}

template <int I>
struct FixedStage : device::Butterflies<fixed_shape.stages[I].butterfly, fixed_shape.stages[I].radix, Real> {
  static constexpr int max_radix = fixed_shape.stages[I].radix;
  static constexpr int max_held = fixed_shape.stages[I].held;

  static constexpr const device::Stage& stage = fixed_shape.stages[I];
  static constexpr int threads = fixed_shape.threads;
  static constexpr bool is_first = I == 0;
  static constexpr bool is_last = I + 1 == fixed_shape.stage_count;
  static constexpr bool loads_wait = FixedKernel::Loads::takes_butterflies;  // For Group::prepare().
  static constexpr bool prepares = is_first && (loads_wait || FixedKernel::Stores::takes_butterflies);
  static constexpr bool sends = stage.share != 0;
  static constexpr bool collects = is_last && fixed_shape.collected != 0;
  static constexpr bool has_barrier = prepares || sends || collects;

  const FixedArguments* arguments = nullptr;  // For the first stage.
  int member = static_cast<int>(blockIdx.x % fixed_shape.cluster);

  // What is done here overlaps the wait for memory.
  ANYFFT_DEVICE void loaded() const {
    if constexpr (is_first && fixed_shape.ahead != 0 && fixed_shape.resident > 1) prefetch(*this, *arguments);
    if constexpr (prepares) group_of(*arguments).prepare(this_thread());
    if constexpr (sends) {
      if (this_thread() == 0) cluster().open();
    }
    if constexpr (is_first ? prepares && (loads_wait || is_last || sends) : has_barrier) __syncthreads();
    if constexpr (sends) {
      cluster().arrive();
      if (this_thread() == 0) cluster().expect(stage.items * stage.radix);
    }
  }
  ANYFFT_DEVICE static void await_vacancy() {
    if constexpr (sends) cluster().await_vacancy();
  }
  ANYFFT_DEVICE static void send(int member, int slot, device::Complex<Real> x) {
    if constexpr (sends) cluster().send(member, slot, x);
  }
};

// The stages share no registers, so a call costs next to nothing, and NVRTC optimises functions side by side.
template <int I>
__noinline__ void run_later_stage(Group<FixedKernel> group) {
  group.use_memory(slots, slots);
  if constexpr (FixedStage<I - 1>::sends) {
    cluster().await_points();
  } else {
    __syncthreads();
  }
  device::run_stage(FixedStage<I>{}, this_thread(), group.tile(), group);
  if constexpr (FixedStage<I>::collects) {
    __syncthreads();
    group.store_collected(this_thread());
  }
}

template <int... I>
ANYFFT_DEVICE void run_stages(const FixedArguments& arguments, Indices<I...> /*later stages*/) {
  const Group<FixedKernel> group = group_of(arguments);
  device::run_stage(FixedStage<0>{{}, &arguments}, this_thread(), group.tile(), group);
  if constexpr (fixed_shape.ahead != 0 && fixed_shape.resident == 1) prefetch(FixedStage<0>{}, arguments);
  (run_later_stage<I + 1>(group_of(arguments)), ...);
}

extern "C" __global__ void __launch_bounds__(fixed_shape.threads, fixed_shape.resident)
    anyfft_pass(const __grid_constant__ FixedArguments arguments) {
#if __CUDA_ARCH__ >= 900
  // An overlapped launch starts while the kernel before it is still running. These do nothing in any other.
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
  run_stages(arguments, IndicesBelow<fixed_shape.stage_count - 1>::Type{});
}

}  // namespace anyfft::detail::gpu
