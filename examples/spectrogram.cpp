// A spectrogram from one batched real transform. The frames overlap where they lie in the signal: the
// distance between them is less than their length, and nothing is copied.
#include <algorithm>
#include <oneapi/mkl/dft.hpp>
#include <sycl/sycl.hpp>
#include <vector>

#include "examples.hpp"
#include "media.hpp"

namespace {

using Bin = std::complex<float>;
constexpr std::int64_t length = 1024, bins = length / 2 + 1;
constexpr std::int64_t max_width = 1200;

// The power in one bin under a Hann window, which in the spectrum is a sum over three neighbours.
float windowed_power(const Bin* frame, std::int64_t k) {
  const Bin below = k == 0 ? std::conj(frame[1]) : frame[k - 1];
  const Bin above = k == bins - 1 ? std::conj(frame[k - 1]) : frame[k + 1];
  return std::norm(0.5F * frame[k] - 0.25F * (below + above));
}

// Time runs to the right and frequency upwards. A column is the mean of its frames.
std::vector<float> power_image(const Bin* spectra, std::int64_t frames, std::int64_t width) {
  std::vector<float> image(width * bins);
  for (std::int64_t x = 0; x < width; ++x) {
    const std::int64_t first = x * frames / width, end = (x + 1) * frames / width;
    for (std::int64_t frame = first; frame < end; ++frame) {
      for (std::int64_t k = 0; k < bins; ++k) {
        image[(bins - 1 - k) * width + x] += windowed_power(spectra + frame * bins, k) / (end - first);
      }
    }
  }
  return image;
}

// Of some 16 frames, against the definition.
RelativeError spot_check(const float* signal, const Bin* spectra, std::int64_t frames, std::int64_t hop) {
  std::vector<std::complex<double>> roots(length);
  for (std::int64_t j = 0; j < length; ++j) roots[j] = turn(-j, length);
  RelativeError error;
  for (std::int64_t frame = 0; frame < frames; frame += frames / 16 + 1) {
    for (std::int64_t k = 0; k < bins; ++k) {
      std::complex<double> sum = 0;
      for (std::int64_t j = 0; j < length; ++j)
        sum += double{signal[frame * hop + j]} * roots[j * k % length];
      error.add(spectra[frame * bins + k], sum);
    }
  }
  return error;
}

}  // namespace

bool spectrogram(const std::string& audio_file, const std::string& png_file) {
  namespace dft = oneapi::mkl::dft;
  const Sound sound = audio_file.empty() ? synthesise() : read_sound(audio_file);
  const auto samples = static_cast<std::int64_t>(sound.samples.size());
  const std::int64_t hop = std::clamp<std::int64_t>(samples / max_width, 1, length / 2);
  const std::int64_t frames = (samples + hop - 1) / hop;

  // Each frame is centred on its sample, with silence beyond both ends.
  sycl::queue queue;
  std::vector signal(samples + length, 0.0F, sycl::usm_allocator<float, sycl::usm::alloc::shared>(queue));
  std::vector spectra(frames * bins, Bin{}, sycl::usm_allocator<Bin, sycl::usm::alloc::shared>(queue));
  std::copy(sound.samples.begin(), sound.samples.end(), signal.begin() + length / 2);

  dft::descriptor<dft::precision::SINGLE, dft::domain::REAL> descriptor(length);
  descriptor.set_value(dft::config_param::PLACEMENT, dft::config_value::NOT_INPLACE);
  descriptor.set_value(dft::config_param::NUMBER_OF_TRANSFORMS, frames);
  descriptor.set_value(dft::config_param::FWD_DISTANCE, hop);
  descriptor.set_value(dft::config_param::BWD_DISTANCE, bins);
  descriptor.commit(queue);
  const double time =
      milliseconds([&] { dft::compute_forward(descriptor, signal.data(), spectra.data()).wait_and_throw(); });

  const bool right = report(
      "The spectrogram of " + (audio_file.empty() ? "a synthesised signal" : audio_file) + ": " +
          std::to_string(frames) + " frames of 1,024 real floats, " + std::to_string(hop) + " apart",
      anyfft::describe(descriptor), spot_check(signal.data(), spectra.data(), frames, hop), 3e-7, time);
  const std::int64_t width = std::min(frames, max_width);
  write_decibels(png_file, power_image(spectra.data(), frames, width), width);
  std::printf("  wrote %s: %.3g s across, 0 to %d Hz upwards\n", png_file.c_str(),
              static_cast<double>(samples) / sound.rate, sound.rate / 2);
  return right;
}
