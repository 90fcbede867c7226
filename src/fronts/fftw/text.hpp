// Text that is released with free().
#pragma once

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <string>

#include "precision.hpp"

namespace ANYFFT_FFTW_NAMESPACE {

struct FreeText {
  void operator()(char* text) const { std::free(text); }
};
using Text = std::unique_ptr<char, FreeText>;

// For the program to free. Null if there is no memory.
inline char* copy_of(const std::string& text, void* (*allocate)(std::size_t)) {
  auto* const copy = static_cast<char*>(allocate(text.size() + 1));
  if (copy != nullptr) std::copy_n(text.c_str(), text.size() + 1, copy);
  return copy;
}

}  // namespace ANYFFT_FFTW_NAMESPACE
