// The CUDA engine's one kernel. NVRTC compiles it with ANYFFT_REAL, ANYFFT_POSITION and ANYFFT_SHAPE defined.
#include "gpu/kernel/group.hpp"

namespace anyfft::detail::gpu {

__device__ constexpr Shape fixed_shape = ANYFFT_SHAPE;

struct FixedKernel {
  using Real = ANYFFT_REAL;
  using Position = ANYFFT_POSITION;
  static constexpr const Shape& shape = fixed_shape;
};

template <int I>
struct FixedStep
    : device::Butterflies<fixed_shape.steps[I].butterfly, fixed_shape.steps[I].radix, FixedKernel::Real> {
  static constexpr int max_radix = fixed_shape.steps[I].radix;
  static constexpr int max_held = fixed_shape.steps[I].held;

  static constexpr const device::Step& step = fixed_shape.steps[I];
  static constexpr int threads = fixed_shape.threads;
  static constexpr bool is_first = I == 0;
  static constexpr bool is_last = I + 1 == fixed_shape.step_count;
};

template <int... I>
ANYFFT_DEVICE void run_steps(int thread, const Group<FixedKernel>& group, Indices<I...> /*steps*/) {
  ((I > 0 ? __syncthreads() : void(), device::run_step(FixedStep<I>{}, thread, group.tile(), group)), ...);
}

extern "C" __global__ void __launch_bounds__(fixed_shape.threads, fixed_shape.resident)
    anyfft_pass(const Arguments<fixed_shape.grid_axes> arguments) {
  extern __shared__ device::Pair<FixedKernel::Real> slots[];
  const int thread = static_cast<int>(threadIdx.x);
  __builtin_assume(thread < fixed_shape.threads);
  const Group<FixedKernel> group({}, arguments, blockIdx.x, slots);
  if constexpr (fixed_shape.in.twiddled || fixed_shape.out.twiddled) {
    group.prepare_twiddles(thread);
    if constexpr (fixed_shape.in.twiddled || fixed_shape.step_count == 1) __syncthreads();
  }
#if __CUDA_ARCH__ >= 900
  // An overlapped launch starts while the pass before it is still running. These do nothing in any other.
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
  run_steps(thread, group, IndicesBelow<fixed_shape.step_count>::Type{});
}

}  // namespace anyfft::detail::gpu
