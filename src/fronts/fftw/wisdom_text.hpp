// Wisdom as text: a block of FFTW's, which is kept for FFTW's sake, and then records of ours, which FFTW
// ignores.
//
//   (fftw-3.3.11 fftw_wisdom #x1 #x2 #x3 #x4
//     (a record of FFTW's)
//   )
//   ;anyfft-wisdom 1
//   ;0123456789abcdef 1
//   ;end
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "precision.hpp"

namespace ANYFFT_FFTW_NAMESPACE {

struct Wisdom {
  std::string fftw_block;  // From its first parenthesis to its last. Empty if it has no records.
  std::map<std::uint64_t, int> efforts;  // The most that each transform was planned with, by its hash.

  void add(std::uint64_t hash, int effort);
};

struct Source {
  std::function<int()> get;  // Gives a negative number or 0 at the end.
  std::function<void(int)> put_back = [](int /*character*/) {};
};

// Nothing, unless the text starts with a block of this precision. Reads no further than the end of our
// records, or else two characters after the block.
std::optional<Wisdom> read_wisdom(const Source& source);

std::string text_of(const Wisdom& wisdom);

// `kept` with the records that only `other` has, if one build of FFTW wrote both: it reads no other build's.
std::string merge_blocks(const std::string& kept, const std::string& other);

}  // namespace ANYFFT_FFTW_NAMESPACE
