// Fourier transforms inside a kernel of your own: SYCL, CUDA, or plain C++ on the host. There is nothing to
// link or to initialise, and C++17 is enough.
//
// Forward transforms multiply by exp(-2 pi i jk/N), backward ones by exp(+2 pi i jk/N). Neither divides by N.
// N reals have N/2 + 1 bins, and going backward the imaginary parts of bins 0 and N/2 are ignored.
// A `Complex` is std::complex of float or double, or a type laid out like it: cuda::std::complex, float2.
#ifndef ANYFFT_DEVICE_HPP
#define ANYFFT_DEVICE_HPP

#include <anyfft/device/team.hpp>

#if !defined(__CUDACC_RTC__)
#include <complex>
#endif

namespace anyfft::detail::device {

// Each check is one static_assert, and what it guards is not compiled if it fails.
template <class C, int N>
ANYFFT_HOST_DEVICE constexpr bool check_item() {
  if constexpr (!is_real<RealOf<C>>) {
    static_assert(is_real<RealOf<C>>,
                  "anyfft::device: the points must be complex numbers of float or double");
    return false;
  } else {
    static_assert(sizeof(C) == 2 * sizeof(RealOf<C>), "anyfft::device: a complex number must be two reals");
    static_assert(N <= 64,
                  "anyfft::device: one work-item transforms at most 64 points. Use group_fft for more");
    return N <= 64;
  }
}

template <class C, class Real, int N, int Bins>
ANYFFT_HOST_DEVICE constexpr bool check_real_item() {
  static_assert(is_complex_of<C, Real>,
                "anyfft::device: the bins must be complex numbers of the reals' type");
  static_assert(Bins == N / 2 + 1, "anyfft::device: N reals have N / 2 + 1 bins");
  if constexpr (is_complex_of<C, Real> && Bins == N / 2 + 1) return check_item<C, N>();
  return false;
}

template <bool Backward, class C, int N>
ANYFFT_DEVICE void transform_item(C (&x)[N]) {
  if constexpr (check_item<C, N>()) {
    Complex<RealOf<C>> y[N];
    ANYFFT_UNROLLED
    for (int j = 0; j < N; ++j) y[j] = oriented<Backward>(get(x[j]));
    Butterflies<Butterfly::complex, N, RealOf<C>>::butterfly(y);
    ANYFFT_UNROLLED
    for (int k = 0; k < N; ++k) set(x[k], oriented<Backward>(y[k]));
  }
}

// The traits of both sorts of group transform, and a thread's place in one. After a failed check it stands
// for a length of 1.
template <template <class, int, int> class Sort, class Real, int N, int Transforms, int Threads, bool Halves>
class GroupTransform {
  static_assert(is_real<Real>, "anyfft::device: the precision must be float or double");
  static constexpr int inner = Halves && N % 2 == 0 ? N / 2 : N;
  static constexpr bool supported =
      is_team_length(N) && inner <= (128 << 10) / static_cast<int>(sizeof(Real));
  static_assert(supported,
                "anyfft::device: a group transforms only lengths whose prime factors are at most 31, and "
                "that fit 256 KB");
  static_assert(Transforms >= 1 && Threads >= 0,
                "anyfft::device: Transforms must be at least 1, and Threads at least 0");

 public:
  static constexpr int length = N;
  static constexpr int transforms = Transforms;
  // For each transform.
  static constexpr int threads = Threads > 0 ? Threads : default_team<Real>(supported ? inner : 1);
  static constexpr int group_size = threads * Transforms;
  // For each thread. Thread t of a transform holds point t + i * threads at index i, if that is below N.
  static constexpr int points = supported ? (N + threads - 1) / threads : 1;

 protected:
  using Work = Sort<Real, supported ? N : 1, threads>;

 public:
  // In complex numbers: the local memory of one transform, and of the group.
  static constexpr int local_stride = Work::slots;
  static constexpr int local_size = local_stride * Transforms;
  static constexpr int local_bytes = local_size * 2 * static_cast<int>(sizeof(Real));

 protected:
  // No call may share this with another, or it would keep that one's twiddles through the barriers between.
  template <class Group>
  ANYFFT_DEVICE static unsigned thread_in(const Group& group, const void* local) {
    unsigned thread[]{rank_in(group, 0)};
    mark_own(thread, group, local);
    return afresh(thread[0] % threads);
  }

  template <class Group, class C>
  ANYFFT_DEVICE static Pair<Real>* tile_in(const Group& group, C* local) {
    static_assert(is_complex_of<C, Real>,
                  "anyfft::device: the data must be complex numbers of the transform's precision");
    return reinterpret_cast<Pair<Real>*>(local) +
           (Transforms > 1 ? rank_in(group, 0) / threads * local_stride : 0);
  }
};

}  // namespace anyfft::detail::device

namespace anyfft::device {

// By one work-item or thread, in place, for any N up to 64.
template <class Complex, int N>
ANYFFT_DEVICE void forward(Complex (&x)[N]) {
  detail::device::transform_item<false>(x);
}

template <class Complex, int N>
ANYFFT_DEVICE void backward(Complex (&x)[N]) {
  detail::device::transform_item<true>(x);
}

// The same between N reals and their bins.
template <class Real, int N, class Complex, int Bins>
ANYFFT_DEVICE void forward(const Real (&x)[N], Complex (&bins)[Bins]) {
  using namespace detail::device;
  if constexpr (check_real_item<Complex, Real, N, Bins>()) {
    detail::device::Complex<Real> y[N];
    ANYFFT_UNROLLED
    for (int j = 0; j < N; ++j) y[j] = {x[j], 0};
    Butterflies<Butterfly::from_real, N, Real>::butterfly(y);
    ANYFFT_UNROLLED
    for (int k = 0; k < Bins; ++k) set(bins[k], {y[k].re, k == 0 ? 0 : y[k].im});
  }
}

template <class Complex, int Bins, class Real, int N>
ANYFFT_DEVICE void backward(const Complex (&bins)[Bins], Real (&x)[N]) {
  using namespace detail::device;
  if constexpr (check_real_item<Complex, Real, N, Bins>()) {
    detail::device::Complex<Real> y[N];
    ANYFFT_UNROLLED
    for (int k = 0; k < Bins; ++k) y[k] = conjugate(get(bins[k]));
    Butterflies<Butterfly::to_real, N, Real>::butterfly(y);
    ANYFFT_UNROLLED
    for (int j = 0; j < N; ++j) x[j] = y[j].re;
  }
}

// `Transforms` complex transforms of length N by a group of exactly `group_size` threads: the first `threads`
// of them take the first transform, and so on. Threads = 0 leaves their number to the library, which takes at
// most 256.
//
// `group` is a SYCL group or sub-group, a CUDA cooperative group, or any object with thread_rank() and
// sync(). `local` is `local_size` complex numbers that the group shares, aligned to the size of one.
//
// Every thread of the group must make the same call. A call waits at a barrier before it first touches
// `local`, so it may directly follow another call, or the caller's own use of that memory.
template <class Real, int N, int Transforms = 1, int Threads = 0>
class group_fft
    : public detail::device::GroupTransform<detail::device::Team, Real, N, Transforms, Threads, false> {
 public:
  // In registers. Other threads may still be reading `local` on return: put a barrier before writing to it.
  template <class Group, class Complex, class Local>
  ANYFFT_DEVICE static void forward(const Group& group, Complex (&x)[group_fft::points], Local* local) {
    in_registers<false>(group, x, local);
  }
  template <class Group, class Complex, class Local>
  ANYFFT_DEVICE static void backward(const Group& group, Complex (&x)[group_fft::points], Local* local) {
    in_registers<true>(group, x, local);
  }

  // In place, with point j of transform b at local[b * local_stride + j]. It ends with a barrier.
  template <class Group, class Local>
  ANYFFT_DEVICE static void forward(const Group& group, Local* local) {
    in_memory<false>(group, local);
  }
  template <class Group, class Local>
  ANYFFT_DEVICE static void backward(const Group& group, Local* local) {
    in_memory<true>(group, local);
  }

 private:
  using Team = typename group_fft::Work;

  template <bool Backward, class Group, class Complex, class Local>
  ANYFFT_DEVICE static void in_registers(const Group& group, Complex* x, Local* local) {
    using namespace detail::device;
    static_assert(is_complex_of<Complex, Real>,
                  "anyfft::device: the data must be complex numbers of the transform's precision");
    const unsigned thread = group_fft::thread_in(group, local);
    typename Team::Value y[Team::points] = {};
    Team::for_each_point(thread,
                         [&](int i, unsigned) ANYFFT_INLINE_LAMBDA { y[i] = oriented<Backward>(get(x[i])); });
    Team::forward(group, thread, y, group_fft::tile_in(group, local));
    mark_own(y, group, local);
    Team::for_each_point(thread,
                         [&](int i, unsigned) ANYFFT_INLINE_LAMBDA { set(x[i], oriented<Backward>(y[i])); });
  }

  template <bool Backward, class Group, class Local>
  ANYFFT_DEVICE static void in_memory(const Group& group, Local* local) {
    using namespace detail::device;
    const unsigned thread = group_fft::thread_in(group, local);
    Pair<Real>* const tile = group_fft::tile_in(group, local);
    typename Team::Value y[Team::points] = {};
    barrier_of(group, 0);
    Team::for_each_point(
        thread, [&](int i, unsigned j) ANYFFT_INLINE_LAMBDA { y[i] = oriented<Backward>(read(&tile[j])); });
    Team::forward(group, thread, y, tile);
    barrier_with(y, group, tile);
    Team::for_each_point(
        thread, [&](int i, unsigned k) ANYFFT_INLINE_LAMBDA { write(&tile[k], oriented<Backward>(y[i])); });
    barrier_of(group, 0);
  }
};

// The same between N reals and their bins.
template <class Real, int N, int Transforms = 1, int Threads = 0>
class real_group_fft
    : public detail::device::GroupTransform<detail::device::RealTeam, Real, N, Transforms, Threads, true> {
  using Team = typename real_group_fft::Work;
  using Inner = typename Team::Inner;

 public:
  // For each thread. Thread t of a transform holds bin t + i * threads at index i, if that is at most N/2.
  static constexpr int bins = Team::bins;

  // In registers. Other threads may still be reading `local` on return: put a barrier before writing to it.
  template <class Group, class Complex, class Local>
  ANYFFT_DEVICE static void forward(const Group& group, const Real (&x)[real_group_fft::points],
                                    Complex (&y)[bins], Local* local) {
    using namespace detail::device;
    static_assert(is_complex_of<Complex, Real>,
                  "anyfft::device: the data must be complex numbers of the transform's precision");
    const unsigned thread = real_group_fft::thread_in(group, local);
    Pair<Real>* const tile = real_group_fft::tile_in(group, local);
    typename Team::Value made[bins] = {};
    Real given[real_group_fft::points] = {};
    Inner::template for_each_point<N>(thread, [&](int i, unsigned) ANYFFT_INLINE_LAMBDA { given[i] = x[i]; });
    barrier_with(given, group, tile);
    Inner::template for_each_point<N>(
        thread, [&](int i, unsigned j) ANYFFT_INLINE_LAMBDA { reinterpret_cast<Real*>(tile)[j] = given[i]; });
    Team::forward(group, thread, tile, made);
    mark_own(made, group, tile);
    Inner::template for_each_point<N / 2 + 1>(
        thread, [&](int i, unsigned) ANYFFT_INLINE_LAMBDA { set(y[i], made[i]); });
  }

  template <class Group, class Complex, class Local>
  ANYFFT_DEVICE static void backward(const Group& group, const Complex (&y)[bins],
                                     Real (&x)[real_group_fft::points], Local* local) {
    using namespace detail::device;
    static_assert(is_complex_of<Complex, Real>,
                  "anyfft::device: the data must be complex numbers of the transform's precision");
    const unsigned thread = real_group_fft::thread_in(group, local);
    Pair<Real>* const tile = real_group_fft::tile_in(group, local);
    typename Team::Value given[bins] = {};
    Inner::template for_each_point<N / 2 + 1>(
        thread, [&](int i, unsigned) ANYFFT_INLINE_LAMBDA { given[i] = get(y[i]); });
    barrier_with(given, group, tile);
    Inner::template for_each_point<N / 2 + 1>(
        thread, [&](int i, unsigned k) ANYFFT_INLINE_LAMBDA { write(&tile[k], given[i]); });
    Team::backward(group, thread, tile);
    Inner::template for_each_point<N>(
        thread, [&](int i, unsigned j) ANYFFT_INLINE_LAMBDA { x[i] = reinterpret_cast<Real*>(tile)[j]; });
  }

  // In place: the reals of transform b, and then its bins, start at local + b * local_stride. It ends with a
  // barrier.
  template <class Group, class Local>
  ANYFFT_DEVICE static void forward(const Group& group, Local* local) {
    using namespace detail::device;
    const unsigned thread = real_group_fft::thread_in(group, local);
    Pair<Real>* const tile = real_group_fft::tile_in(group, local);
    typename Team::Value made[bins] = {};
    Team::forward(group, thread, tile, made);
    barrier_with(made, group, tile);
    Inner::template for_each_point<N / 2 + 1>(
        thread, [&](int i, unsigned k) ANYFFT_INLINE_LAMBDA { write(&tile[k], made[i]); });
    barrier_of(group, 0);
  }

  template <class Group, class Local>
  ANYFFT_DEVICE static void backward(const Group& group, Local* local) {
    Team::backward(group, real_group_fft::thread_in(group, local), real_group_fft::tile_in(group, local));
  }
};

}  // namespace anyfft::device

#endif  // ANYFFT_DEVICE_HPP
