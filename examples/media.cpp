#include "media.hpp"

#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <sndfile.hh>
#include <stdexcept>

#include "examples.hpp"

Sound read_sound(const std::string& file) {
  SndfileHandle input(file);
  if (input.error() != SF_ERR_NO_ERROR) throw std::runtime_error(file + ": " + input.strError());
  constexpr sf_count_t block_frames = 4096;
  const int channels = input.channels();
  Sound sound{{}, input.samplerate()};
  std::vector<float> block(block_frames * channels);
  while (const sf_count_t frames = input.readf(block.data(), block_frames)) {
    for (const float* frame = block.data(); frame < block.data() + frames * channels; frame += channels) {
      sound.samples.push_back(std::accumulate(frame, frame + channels, 0.0F) / channels);
      if (!std::isfinite(sound.samples.back())) throw std::runtime_error(file + ": a sample is not finite");
    }
  }
  if (sound.samples.empty()) throw std::runtime_error(file + ": there are no samples in it");
  return sound;
}

Sound synthesise() {
  constexpr int rate = 16000, seconds = 4;
  Sound sound{std::vector<float>(rate * seconds), rate};
  for (int j = 0; j < rate * seconds; ++j) {
    const double t = static_cast<double>(j) / rate;
    double sample = 0.3 * std::sin(2 * pi * (200 * t + 900 * t * t)) + (j % rate == rate / 2 ? 1 : 0);
    for (int harmonic = 1; harmonic <= 5; ++harmonic) {
      sample += 0.2 / (harmonic * harmonic) *
                std::sin(harmonic * (2 * pi * 880 * t + 8 * std::sin(2 * pi * 3 * t)));
    }
    sound.samples[j] = static_cast<float>(sample);
  }
  return sound;
}

void write_decibels(const std::string& file, const std::vector<float>& power, std::int64_t width) {
  constexpr float range = 90;
  constexpr std::array<std::array<float, 3>, 5> ramp{
      {{0, 0, 8}, {70, 20, 115}, {190, 55, 100}, {250, 145, 50}, {255, 250, 200}}};
  const float peak = *std::max_element(power.begin(), power.end());
  std::vector<png_byte> pixels;
  for (const float each : power) {
    const float level = std::fmax(0.0F, 1 + 10 * std::log10(each / peak) / range) * (ramp.size() - 1);
    const auto step = std::min(static_cast<std::size_t>(level), ramp.size() - 2);
    for (std::size_t c = 0; c < 3; ++c) {
      pixels.push_back(
          static_cast<png_byte>(ramp[step][c] + (level - step) * (ramp[step + 1][c] - ramp[step][c])));
    }
  }
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.format = PNG_FORMAT_RGB;
  image.width = width;
  image.height = power.size() / width;
  if (png_image_write_to_file(&image, file.c_str(), 0, pixels.data(), 0, nullptr) == 0) {
    throw std::runtime_error(file + ": " + image.message);
  }
}
