// The definitions of the real-to-real kinds, as sums that a longer complex transform contains.
#pragma once

#include <anyfft/problem.hpp>
#include <cstdint>
#include <vector>

#include "verify/reference.hpp"

namespace anyfft::verify {

// Input j, times its weight, is one point of a signal that is otherwise 0. Output k is the real part of one
// bin of that signal's forward transform, times its weight.
struct Embedding {
  struct Term {
    std::int64_t index;
    Value weight;
  };

  std::int64_t length;
  std::vector<Term> inputs, outputs;
};

Embedding embedding_of(r2r_kind kind, std::int64_t n, bool orthonormal);

inline bool is_cosine_or_sine(r2r_kind kind) { return kind >= r2r_kind::dct1; }

// What a kind and then its inverse multiply by.
std::int64_t logical_length(r2r_kind kind, std::int64_t n);

}  // namespace anyfft::verify
