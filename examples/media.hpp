// Sound in, picture out. Errors are std::runtime_errors that name the file.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

struct Sound {
  std::vector<float> samples;  // The mean of the channels.
  int rate;                    // Samples per second.
};

Sound read_sound(const std::string& file);
// A rising chirp, a note with vibrato and its harmonics, and a click every second.
Sound synthesise();

// Draws the 90 dB below the greatest power. The image is row-major.
void write_decibels(const std::string& file, const std::vector<float>& power, std::int64_t width);
