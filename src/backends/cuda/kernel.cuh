// The CUDA engine's one kernel. NVRTC compiles it with the macros that kernel_source() defines.
#include "backends/cuda/cluster.cuh"
#include "gpu/kernel/group.hpp"

namespace anyfft::detail::gpu {

__device__ constexpr Shape fixed_shape = ANYFFT_SHAPE;

struct FixedKernel {
  using Real = ANYFFT_REAL;
  using Position = ANYFFT_POSITION;
  static constexpr const Shape& shape = fixed_shape;
};

using Real = FixedKernel::Real;
using FixedArguments = Arguments<fixed_shape.grid_axes>;

extern __shared__ device::Pair<Real> slots[];

ANYFFT_DEVICE Cluster<Real> cluster() { return {slots, slots + fixed_shape.twiddle_slot - 1}; }

ANYFFT_DEVICE int this_thread() {
  const int thread = static_cast<int>(threadIdx.x);
  __builtin_assume(thread < fixed_shape.threads);
  return thread;
}

ANYFFT_DEVICE Group<FixedKernel> group_of(const FixedArguments& arguments, unsigned ahead = 0) {
  return {{}, arguments, blockIdx.x / fixed_shape.cluster + ahead, slots};
}

// A branch around the instruction would cost the later steps their uniform registers.
ANYFFT_DEVICE void prefetch_range(unsigned long long begin, unsigned long long end, bool enabled) {
  begin = (begin + 15) / 16 * 16;
  const auto bytes = static_cast<int>(end / 16 * 16 - begin);
  asm volatile("{ .reg .pred p; setp.gt.s32 p, %2, 0; @p cp.async.bulk.prefetch.L2.global [%0], %1; }"
               :
               : "l"(begin), "r"(bytes), "r"(enabled ? bytes : 0));
}

// Asks for the input of a tile that will start soon, so that its block finds it in the L2 cache.
template <class Which>
ANYFFT_DEVICE void prefetch(const Which& which, const FixedArguments& arguments) {
  if (blockIdx.x + fixed_shape.ahead * fixed_shape.cluster >= gridDim.x) return;
  const Group<FixedKernel> next = group_of(arguments, fixed_shape.ahead);
  if constexpr (fixed_shape.range != 0) {
    const unsigned share = next.lines() * fixed_shape.range * sizeof(Real) / fixed_shape.cluster;
    const auto begin = reinterpret_cast<unsigned long long>(next.input()) + which.member * share;
    prefetch_range(begin, begin + share, this_thread() == 0);
  } else {
    ANYFFT_ROLLED
    for (int i = this_thread(); i < Which::step.items; i += fixed_shape.threads) {
      next.for_each_input(Which::step, device::locate(Which::step, i, which.member), [](const Real* address) {
        asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
      });
    }
  }
}

template <int I>
struct FixedStep : device::Butterflies<fixed_shape.steps[I].butterfly, fixed_shape.steps[I].radix, Real> {
  static constexpr int max_radix = fixed_shape.steps[I].radix;
  static constexpr int max_held = fixed_shape.steps[I].held;

  static constexpr const device::Step& step = fixed_shape.steps[I];
  static constexpr int threads = fixed_shape.threads;
  static constexpr bool is_first = I == 0;
  static constexpr bool is_last = I + 1 == fixed_shape.step_count;
  static constexpr bool prepares = is_first && (fixed_shape.in.twiddled || fixed_shape.out.twiddled);
  static constexpr bool sends = step.share != 0;
  static constexpr bool gathers = is_last && fixed_shape.gathered != 0;
  static constexpr bool has_barrier = prepares || sends || gathers;

  const FixedArguments* arguments = nullptr;  // For the first step.
  int member = static_cast<int>(blockIdx.x % fixed_shape.cluster);

  // What is done here overlaps the wait for memory.
  ANYFFT_DEVICE void loaded() const {
    if constexpr (is_first && fixed_shape.ahead != 0 && fixed_shape.resident > 1) prefetch(*this, *arguments);
    if constexpr (prepares) group_of(*arguments).prepare_twiddles(this_thread());
    if constexpr (sends) {
      if (this_thread() == 0) cluster().open();
    }
    if constexpr (is_first ? prepares && (fixed_shape.in.twiddled || is_last || sends) : has_barrier)
      __syncthreads();
    if constexpr (sends) {
      cluster().arrive();
      if (this_thread() == 0) cluster().expect(step.items * step.radix);
    }
  }
  ANYFFT_DEVICE static void await_vacancy() {
    if constexpr (sends) cluster().await_vacancy();
  }
  ANYFFT_DEVICE static void send(int member, int slot, device::Complex<Real> x) {
    if constexpr (sends) cluster().send(member, slot, x);
  }
};

// The steps share no registers, so a call costs next to nothing, and NVRTC optimises functions side by side.
template <int I>
__noinline__ void run_later_step(Group<FixedKernel> group) {
  group.use_memory(slots, slots);
  if constexpr (FixedStep<I - 1>::sends) {
    cluster().await_points();
  } else {
    __syncthreads();
  }
  device::run_step(FixedStep<I>{}, this_thread(), group.tile(), group);
  if constexpr (FixedStep<I>::gathers) {
    __syncthreads();
    group.store_gathered(this_thread());
  }
}

template <int... I>
ANYFFT_DEVICE void run_steps(const FixedArguments& arguments, Indices<I...> /*later steps*/) {
  const Group<FixedKernel> group = group_of(arguments);
  device::run_step(FixedStep<0>{{}, &arguments}, this_thread(), group.tile(), group);
  if constexpr (fixed_shape.ahead != 0 && fixed_shape.resident == 1) prefetch(FixedStep<0>{}, arguments);
  (run_later_step<I + 1>(group_of(arguments)), ...);
}

extern "C" __global__ void __launch_bounds__(fixed_shape.threads, fixed_shape.resident)
    anyfft_pass(const __grid_constant__ FixedArguments arguments) {
#if __CUDA_ARCH__ >= 900
  // An overlapped launch starts while the kernel before it is still running. These do nothing in any other.
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
  run_steps(arguments, IndicesBelow<fixed_shape.step_count - 1>::Type{});
}

}  // namespace anyfft::detail::gpu
