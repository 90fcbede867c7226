// A pass's kernel, compiled with the macros that gpu/run/source.hpp defines. A back end calls run_pass() with
// its `Hardware`, which has:
//   thread(), group() and slots(), the group's memory;
//   barrier();
//   prefetch(code, arguments), prefetch_filter(arguments) and cluster(), unless the device's limits say that
//   it lacks them.
#pragma once

#include "gpu/kernel/group.hpp"

namespace anyfft::detail::gpu {

#if defined(__CUDACC_RTC__)
__device__ constexpr Shape fixed_shape = ANYFFT_SHAPE;
__device__ constexpr Scalar matrices[] = ANYFFT_MATRICES;
// The stages share no registers, so a call costs next to nothing, and NVRTC optimises functions side by side.
#define ANYFFT_LATER_STAGE __noinline__
#else
constexpr Shape fixed_shape = ANYFFT_SHAPE;
constexpr Scalar matrices[] = ANYFFT_MATRICES;
#define ANYFFT_LATER_STAGE ANYFFT_DEVICE
#endif

struct FixedKernel {
  using Real = ANYFFT_REAL;
  using Unsigned = ANYFFT_UNSIGNED;
  using Loads = decltype(ANYFFT_LOADS);
  using Stores = decltype(ANYFFT_STORES);
  ANYFFT_CONSTANT(Shape) shape = fixed_shape;

  ANYFFT_DEVICE static Loads loads() { return ANYFFT_LOADS; }
  ANYFFT_DEVICE static Stores stores() { return ANYFFT_STORES; }
};

// NVRTC passes a larger argument to the later stages through memory, which doubles a kernel's time.
static_assert(sizeof(Group<FixedKernel>) <= 128 || sizeof(FixedKernel::Unsigned) > sizeof(unsigned));

using Real = FixedKernel::Real;
using FixedArguments = Arguments<fixed_shape.grid_axes>;

template <class Hardware>
ANYFFT_DEVICE Group<FixedKernel> group_of(Hardware hardware, const FixedArguments& arguments,
                                          unsigned ahead = 0) {
  return {{}, arguments, hardware.group() / fixed_shape.cluster + ahead, hardware.slots()};
}

template <class Hardware, int I>
struct FixedStage {
  static constexpr int max_radix = fixed_shape.stages[I].radix;
  static constexpr int max_held = fixed_shape.stages[I].held;

  ANYFFT_CONSTANT(device::Stage) stage = fixed_shape.stages[I];
  static constexpr int threads = fixed_shape.threads;
  static constexpr bool is_first = I == 0;
  static constexpr bool is_last = I + 1 == fixed_shape.stage_count;
  static constexpr bool loads_wait = FixedKernel::Loads::takes_butterflies;  // For Group::prepare().
  static constexpr bool prepares = is_first && (loads_wait || FixedKernel::Stores::takes_butterflies);
  static constexpr bool sends = stage.share != 0;
  static constexpr bool collects = is_last && fixed_shape.collected != 0;
  static constexpr bool has_barrier = prepares || sends || collects;

  Hardware hardware;
  const FixedArguments* arguments = nullptr;  // For the first stage.
  int member = static_cast<int>(hardware.group() % fixed_shape.cluster);

  ANYFFT_DEVICE static void butterfly(device::Complex<Real>* x) {
    if constexpr (stage.butterfly == device::Butterfly::matrix) {
      multiply_by_matrix<max_radix>(matrices + stage.table, max_radix, x);
    } else {
      device::Butterflies<stage.butterfly, max_radix, Real>::butterfly(x);
    }
  }

  // What is done here overlaps the wait for memory.
  ANYFFT_DEVICE void loaded() const {
    if constexpr (is_first && fixed_shape.ahead != 0 && fixed_shape.resident > 1)
      hardware.prefetch(*this, *arguments);
    if constexpr (is_first && fixed_shape.prefetched_filter != 0) hardware.prefetch_filter(*arguments);
    if constexpr (prepares) group_of(hardware, *arguments).prepare(hardware.thread());
    if constexpr (sends) {
      if (hardware.thread() == 0) hardware.cluster().open();
    }
    if constexpr (is_first ? prepares && (loads_wait || is_last || sends) : has_barrier) hardware.barrier();
    if constexpr (sends) {
      hardware.cluster().arrive();
      if (hardware.thread() == 0) hardware.cluster().expect(stage.items * stage.radix);
    }
  }
  ANYFFT_DEVICE void await_vacancy() const {
    if constexpr (sends) hardware.cluster().await_vacancy();
  }
  ANYFFT_DEVICE void send(int to, int slot, device::Complex<Real> x) const {
    if constexpr (sends) hardware.cluster().send(to, slot, x);
  }
};

template <int I, class Hardware>
ANYFFT_LATER_STAGE void run_later_stage(Hardware hardware, Group<FixedKernel> group) {
  group.use_memory(hardware.slots());
  if constexpr (FixedStage<Hardware, I - 1>::sends) {
    hardware.cluster().await_points();
  } else {
    hardware.barrier();
  }
  device::run_stage(FixedStage<Hardware, I>{hardware}, hardware.thread(), group.tile(), group);
  if constexpr (FixedStage<Hardware, I>::collects) {
    hardware.barrier();
    group.store_collected(hardware.thread());
  }
}

template <class Hardware, int... I>
ANYFFT_DEVICE void run_pass(Hardware hardware, const FixedArguments& arguments,
                            Indices<I...> /*later stages*/) {
  const Group<FixedKernel> group = group_of(hardware, arguments);
  const FixedStage<Hardware, 0> first{hardware, &arguments};
  device::run_stage(first, hardware.thread(), group.tile(), group);
  if constexpr (fixed_shape.ahead != 0 && fixed_shape.resident == 1) hardware.prefetch(first, arguments);
  (run_later_stage<I + 1>(hardware, group_of(hardware, arguments)), ...);
}

using LaterStages = IndicesBelow<fixed_shape.stage_count - 1>::Type;

}  // namespace anyfft::detail::gpu
