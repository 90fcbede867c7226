// Each job as a careful programmer writes it around a library's transforms: a few lines at a time, so that
// they stay in cache, with loops that the compiler turns into vectors for this machine.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <numbers>
#include <numeric>

#include "job.hpp"
#include "verify/peers.hpp"

namespace anyfft::bench {
namespace {

using verify::host_timer, verify::Timer;

std::int64_t product(const std::vector<std::int64_t>& lengths) {
  return std::reduce(lengths.begin(), lengths.end(), std::int64_t{1}, std::multiplies{});
}

template <class Real>
std::shared_ptr<Real> buffer(std::int64_t count) {
  return {static_cast<Real*>(std::aligned_alloc(64, (count * sizeof(Real) / 64 + 1) * 64)), std::free};
}

Timer transform(const std::string& library, const problem& whole, void* in, void* out) {
  return library == "fftw" ? verify::fftw_timer(whole, in, out, 1, ANYFFT_WISDOM)
                           : verify::mkl_timer(whole, in, out, 1);
}

// A library's real transforms of some arrays, with their buffers.
template <class Real>
struct Transforms {
  Transforms(const std::string& library, const std::vector<std::int64_t>& lengths, std::int64_t most)
      : size(product(lengths)),
        bin_count(size / lengths.back() * (lengths.back() / 2 + 1)),
        count(std::clamp<std::int64_t>(16384 / sizeof(Real) / size, 1, most)),
        reals(buffer<Real>(count * size)),
        bins(buffer<Real>(2 * count * bin_count)),
        results(buffer<Real>(count * size)) {
    const precision precision = sizeof(Real) == 4 ? precision::f32 : precision::f64;
    forward =
        transform(library, dense(precision, kind::real_forward, lengths, count), reals.get(), bins.get());
    backward =
        transform(library, dense(precision, kind::real_backward, lengths, count), bins.get(), results.get());
    std::fill_n(reals.get(), count * size, 0);
  }

  // Of one array's bins, by complex factors.
  void multiply(std::int64_t array, const Real* __restrict factors) const {
    Real* const __restrict z = bins.get() + 2 * array * bin_count;
    for (std::int64_t k = 0; k < 2 * bin_count; k += 2) {
      const Real re = z[k] * factors[k] - z[k + 1] * factors[k + 1];
      z[k + 1] = z[k] * factors[k + 1] + z[k + 1] * factors[k];
      z[k] = re;
    }
  }

  std::int64_t size, bin_count, count;
  std::shared_ptr<Real> reals, bins, results;
  Timer forward, backward;
};

// Of rank 1 or 2.
template <class Real>
Timer padded_convolution(const Job& job, const std::string& library) {
  const Transforms<Real> fft(library, job.used(job.padded), job.signals * job.channels);
  const std::int64_t last = job.rank - 1, rows = last == 0 ? 1 : job.lengths[0], n = job.lengths.at(last),
                     pitch = job.padded.at(last);
  const std::int64_t first =
      job.sort == Sort::causal ? 0 : (job.taps[0] - 1) / 2 * pitch + (job.taps[1] - 1) / 2;
  return host_timer([=] {
    for (std::int64_t start = 0; start < job.signals * job.channels; start += fft.count) {
      const std::int64_t count = std::min(fft.count, job.signals * job.channels - start);
      const auto place = [&](std::int64_t row) { return row / rows * fft.size + row % rows * pitch; };
      for (std::int64_t row = 0; row < count * rows; ++row)
        std::copy_n(static_cast<Real*>(job.in) + (start * rows + row) * n, n, fft.reals.get() + place(row));
      fft.forward(1);
      for (std::int64_t i = 0; i < count; ++i)
        fft.multiply(i, static_cast<Real*>(job.bins) + (start + i) % job.channels * 2 * fft.bin_count);
      fft.backward(1);
      for (std::int64_t row = 0; row < count * rows; ++row)
        std::copy_n(fft.results.get() + first + place(row), n,
                    static_cast<Real*>(job.out) + (start * rows + row) * n);
    }
  });
}

template <class Real>
Timer overlap_save(const Job& job, const std::string& library) {
  const Transforms<Real> fft(library, {job.padded[0]}, 1);
  const std::int64_t n = job.lengths[0], overlap = job.taps[0] - 1, hop = fft.size - overlap;
  return host_timer([=] {
    for (std::int64_t done = 0; done < n; done += hop) {
      const std::int64_t start = done + overlap / 2 - overlap, begin = std::max<std::int64_t>(start, 0),
                         end = std::min(start + fft.size, n);
      if (end - begin < fft.size) std::fill_n(fft.reals.get(), fft.size, 0);
      std::copy_n(static_cast<Real*>(job.in) + begin, end - begin, fft.reals.get() + begin - start);
      fft.forward(1);
      fft.multiply(0, static_cast<Real*>(job.bins));
      fft.backward(1);
      std::copy_n(fft.results.get() + overlap, std::min(hop, n - done), static_cast<Real*>(job.out) + done);
    }
  });
}

template <class Real>
Timer poisson(const Job& job, const std::string& library) {
  const std::vector<std::int64_t> lengths = job.used(job.lengths);
  const std::int64_t count = product(job.used(job.taps));
  const std::shared_ptr<Real> bins = buffer<Real>(2 * count);
  const Timer forward =
      transform(library, dense(job.precision(), kind::real_forward, lengths), job.in, bins.get());
  const Timer backward =
      transform(library, dense(job.precision(), kind::real_backward, lengths), bins.get(), job.out);
  return host_timer([=] {
    forward(1);
    Real* const __restrict z = bins.get();
    const Real* const __restrict factors = static_cast<Real*>(job.bins);
    for (std::int64_t k = 0; k < count; ++k) {
      z[2 * k] *= factors[k];
      z[2 * k + 1] *= factors[k];
    }
    backward(1);
  });
}

template <class Real>
Timer spectrogram(const Job& job, const std::string& library) {
  const std::int64_t n = job.lengths[0], width = job.taps[0], frames = (n - width) / job.hop + 1;
  const Transforms<Real> fft(library, {width}, frames);
  return host_timer([=] {
    const Real* const __restrict window = static_cast<Real*>(job.filter);
    for (std::int64_t first = 0; first < job.signals * frames; first += fft.count) {
      const std::int64_t count = std::min(fft.count, job.signals * frames - first);
      for (std::int64_t i = 0; i < count; ++i) {
        const Real* const samples =
            static_cast<Real*>(job.in) + (first + i) / frames * n + (first + i) % frames * job.hop;
        std::transform(samples, samples + width, window, fft.reals.get() + i * width, std::multiplies{});
      }
      fft.forward(1);
      const Real* const __restrict z = fft.bins.get();
      Real* const __restrict powers = static_cast<Real*>(job.out) + first * fft.bin_count;
      for (std::int64_t k = 0; k < count * fft.bin_count; ++k)
        powers[k] = z[2 * k] * z[2 * k] + z[2 * k + 1] * z[2 * k + 1];
    }
  });
}

// Makhoul's algorithm, along rows of an even length.
template <class Real>
Timer cosine_by_real_transform(const Job& job, const std::string& library) {
  const std::int64_t n = job.lengths[0], half = n / 2;
  const Transforms<Real> fft(library, {n}, job.signals);
  std::vector<Real> cosines, sines;
  for (std::int64_t k = 0; k <= half; ++k) {
    const double angle = std::numbers::pi * static_cast<double>(k) / static_cast<double>(2 * n);
    cosines.push_back(static_cast<Real>(2 * std::cos(angle)));
    sines.push_back(static_cast<Real>(2 * std::sin(angle)));
  }
  return host_timer([=] {
    for (std::int64_t first = 0; first < job.signals; first += fft.count) {
      const std::int64_t count = std::min(fft.count, job.signals - first);
      for (std::int64_t i = 0; i < count; ++i) {
        const Real* const __restrict x = static_cast<Real*>(job.in) + (first + i) * n;
        Real* const __restrict z = fft.reals.get() + i * n;
        for (std::int64_t j = 0; j < half; ++j) z[j] = x[2 * j];
        for (std::int64_t j = 0; j < half; ++j) z[n - 1 - j] = x[2 * j + 1];
      }
      fft.forward(1);
      for (std::int64_t i = 0; i < count; ++i) {
        const Real* const __restrict z = fft.bins.get() + 2 * i * fft.bin_count;
        Real* const __restrict y = static_cast<Real*>(job.out) + (first + i) * n;
        for (std::int64_t k = 0; k <= half; ++k) y[k] = cosines[k] * z[2 * k] + sines[k] * z[2 * k + 1];
        for (std::int64_t k = 1; k < half; ++k) y[n - k] = sines[k] * z[2 * k] - cosines[k] * z[2 * k + 1];
      }
    }
  });
}

template <class Real>
Timer in_precision(const Job& job, const std::string& library) {
  if (job.sort == Sort::spectrogram) return spectrogram<Real>(job, library);
  if (job.sort == Sort::table) return poisson<Real>(job, library);
  if (job.sort != Sort::cosine)
    return job.padded[0] < job.lengths[0] ? overlap_save<Real>(job, library)
                                          : padded_convolution<Real>(job, library);
  if (job.rank == 1 && library == "mkl") return cosine_by_real_transform<Real>(job, library);
  return transform(library, job.cosine_transform(), job.in, job.out);
}

}  // namespace

Timer by_hand(const Job& job, const std::string& library) {
  return job.real_bytes == 4 ? in_precision<float>(job, library) : in_precision<double>(job, library);
}

}  // namespace anyfft::bench
