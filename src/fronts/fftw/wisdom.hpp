// No plan depends on wisdom, since nothing is timed. But programs rely on what FFTW_WISDOM_ONLY answers, so
// the process remembers what it has planned.
#pragma once

#include <cstdint>

#include "shape.hpp"

namespace ANYFFT_FFTW_NAMESPACE {

struct Record {
  std::uint64_t hash;
  int effort;  // From 0 for FFTW_ESTIMATE to 3 for FFTW_EXHAUSTIVE.
};

// Users store these. To change how they are made is to change the version in wisdom_text.cpp.
Record record_of(const Shape& shape, const Arrays& arrays, int threads, unsigned flags);

bool is_in_wisdom(const Record& record);
void add_to_wisdom(const Record& record);

}  // namespace ANYFFT_FFTW_NAMESPACE
