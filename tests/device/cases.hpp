// Kernels that use <anyfft/device.hpp>, and their check against the reference, for SYCL, CUDA and the host.
//
// A case has the constants of a group transform, and run(group, rank, local, job) for one thread. A
// `Launcher` has launch<Case>(block, job, groups), which runs it on a copy of the block that holds the job's
// arrays.
#pragma once

#include <anyfft/device.hpp>
#include <cstddef>
#include <type_traits>

#include "support/expect.hpp"

namespace anyfft::verify {

struct Job {
  std::byte* block;
  std::ptrdiff_t in, out;
  anyfft::kind kind;
  int group;

  template <class T>
  [[nodiscard]] ANYFFT_DEVICE T* array(std::ptrdiff_t at, int transform, int size) const {
    return reinterpret_cast<T*>(block + at) + transform * size;
  }
};

// Copies a thread's share of `count` values between memory and its registers.
template <int Count, int Threads, class T, int Held>
ANYFFT_DEVICE void take(T (&held)[Held], const T* from, int thread) {
  for (int i = 0; i < Held; ++i) {
    if (thread + i * Threads < Count) held[i] = from[thread + i * Threads];
  }
}
template <int Count, int Threads, class T, int Held>
ANYFFT_DEVICE void give(const T (&held)[Held], T* to, int thread) {
  for (int i = 0; i < Held; ++i) {
    if (thread + i * Threads < Count) to[thread + i * Threads] = held[i];
  }
}

template <class R, int N, bool Reals>
struct ByItem {
  using Real = R;
  using Complex = std::complex<Real>;
  static constexpr bool real = Reals;
  static constexpr int length = N, transforms = 1, group_size = 1, local_size = 1;

  template <class Group>
  ANYFFT_DEVICE static void run(const Group& /*group*/, int /*rank*/, Complex* /*local*/, const Job& job) {
    constexpr int size = Reals ? N / 2 + 1 : N;
    Complex y[size];
    [[maybe_unused]] Real x[N];
    if (job.kind == kind::real_forward) {
      take<N, 1>(x, job.array<Real>(job.in, job.group, N), 0);
    } else {
      take<size, 1>(y, job.array<Complex>(job.in, job.group, size), 0);
    }
    if constexpr (Reals) {
      job.kind == kind::real_forward ? device::forward(x, y) : device::backward(y, x);
    } else {
      job.kind == kind::forward ? device::forward(y) : device::backward(y);
    }
    if (job.kind == kind::real_backward) {
      give<N, 1>(x, job.array<Real>(job.out, job.group, N), 0);
    } else {
      give<size, 1>(y, job.array<Complex>(job.out, job.group, size), 0);
    }
  }
};

// A device has been known to lose a negated value at a barrier.
template <class Real, class T, int Held>
ANYFFT_DEVICE void negate(T (&held)[Held]) {
  for (std::size_t i = 0; i < Held * sizeof(T) / sizeof(Real); ++i) {
    Real& part = reinterpret_cast<Real*>(held)[i];
    part = -part;
  }
}

enum class From { registers, memory };

template <class R, int N, bool Reals, From Place, int Transforms = 1, int Threads = 0>
struct ByGroup : std::conditional_t<Reals, device::real_group_fft<R, N, Transforms, Threads>,
                                    device::group_fft<R, N, Transforms, Threads>> {
  using Real = R;
  using Complex = std::complex<Real>;
  static constexpr bool real = Reals;

  template <class Group>
  ANYFFT_DEVICE static void run(const Group& group, int rank, Complex* local, const Job& job) {
    using Point = std::conditional_t<Reals, Real, Complex>;
    constexpr int bins = Reals ? N / 2 + 1 : N;
    if (job.kind == kind::forward || job.kind == kind::real_forward) {
      transform<true, Point, N, Complex, bins>(group, rank, local, job);
    } else {
      transform<false, Complex, bins, Point, N>(group, rank, local, job);
    }
  }

 private:
  // With no barrier of its own, so that it shows those of the library to be enough.
  template <bool Forward, class In, int Inputs, class Out, int Outputs, class Group>
  ANYFFT_DEVICE static void transform(const Group& group, int rank, Complex* local, const Job& job) {
    constexpr int threads = ByGroup::threads;
    const int thread = rank % threads, which = job.group * Transforms + rank / threads;
    const In* const in = job.array<In>(job.in, which, Inputs);
    Out* const out = job.array<Out>(job.out, which, Outputs);
    const auto call = [&](auto&&... arguments) {
      if constexpr (Forward) {
        ByGroup::forward(group, arguments...);
      } else {
        ByGroup::backward(group, arguments...);
      }
    };
    if constexpr (Place == From::memory) {
      Complex* const own = local + rank / threads * ByGroup::local_stride;
      for (int j = threads - 1 - thread; j < Inputs; j += threads) reinterpret_cast<In*>(own)[j] = in[j];
      call(local);
      for (int k = threads - 1 - thread; k < Outputs; k += threads) out[k] = reinterpret_cast<Out*>(own)[k];
    } else {
      In x[(Inputs + threads - 1) / threads] = {};
      take<Inputs, threads>(x, in, thread);
      negate<Real>(x);
      if constexpr (Reals) {
        Out y[(Outputs + threads - 1) / threads] = {};
        call(x, y, local);
        negate<Real>(y);
        give<Outputs, threads>(y, out, thread);
      } else {
        call(x, local);
        negate<Real>(x);
        give<Outputs, threads>(x, out, thread);
      }
    }
  }
};

using Launch = void (*)(std::span<std::byte> block, Job job, int groups);

inline void expect_right(Launch launch, std::size_t real_bytes, bool real, int length, int transforms) {
  const int groups = pooled_points / (length * transforms) + 1, bins = real ? length / 2 + 1 : length;
  for (const bool forward : {true, false}) {
    const kind kind = real ? (forward ? kind::real_forward : kind::real_backward)
                           : (forward ? kind::forward : kind::backward);
    const auto run = [&](const Call& call) {
      launch(call.block, {call.block.data(), call.in, call.out, kind, 0}, groups);
    };
    EXPECT_TRUE(passes(
        check(run, {.precision = real_bytes == 4 ? precision::f32 : precision::f64,
                    .kind = kind,
                    .axes = {{length}},
                    .batch = {{groups * transforms, forward ? length : bins, forward ? bins : length}}})));
  }
}

template <class Launcher, class... Cases>
void expect_all_right() {
  (expect_right(Launcher::template launch<Cases>, sizeof(typename Cases::Real), Cases::real, Cases::length,
                Cases::transforms),
   ...);
}

template <class Launcher>
void expect_items_right() {
  expect_all_right<Launcher, ByItem<double, 48, false>, ByItem<float, 1, false>, ByItem<float, 13, false>,
                   ByItem<float, 64, true>, ByItem<double, 15, true>>();
}

// One of each way through the steps.
template <class Launcher>
void expect_groups_right() {
  using enum From;
  expect_all_right<Launcher, ByGroup<float, 256, false, registers, 4>,  // Every step in registers.
                   ByGroup<double, 4096, false, registers>,             // A middle step, and a shuffled tile.
                   ByGroup<float, 360, false, memory, 3>,               // The last step in the tile.
                   ByGroup<double, 62, false, registers, 2, 5>,         // Threads that divide nothing.
                   ByGroup<float, 6, false, memory, 8>,                 // One thread.
                   ByGroup<float, 400, true, registers, 2>, ByGroup<double, 128, true, memory>,
                   ByGroup<double, 75, true, registers>, ByGroup<float, 21, true, memory, 2, 4>>();
}

}  // namespace anyfft::verify
