#include "verify/real_to_real.hpp"

#include <cmath>

namespace anyfft::verify {
namespace {

constexpr Value i(0, 1);  // The real part of i exp(-i a) is sin(a).

// One side of a cosine or sine transform. Its point j lies at j + shift / 2 in the symmetric signal.
struct Grid {
  int shift;
  bool first_on_mirror = false, last_on_mirror = false;
};

struct Grids {
  Grid in, out;
};

Grids grids_of(r2r_kind kind) {
  constexpr Grid half{1}, cosine{0, true, false}, sine{2, false, true};
  if (kind == r2r_kind::dct1) return {{0, true, true}, {0, true, true}};
  if (kind == r2r_kind::dst1) return {{2}, {2}};
  if (kind == r2r_kind::dct2) return {half, cosine};
  if (kind == r2r_kind::dct3) return {cosine, half};
  if (kind == r2r_kind::dst2) return {half, sine};
  if (kind == r2r_kind::dst3) return {sine, half};
  return {half, half};
}

// Output k is the sum of w x[j] cos(2 pi a b / N), or of the sines, where a and b are the places of j and k
// in the signal and N is its length. w is 1 for a point on a mirror, and otherwise 2.
Embedding cosine_or_sine(r2r_kind kind, std::int64_t n, bool orthonormal) {
  const auto [in, out] = grids_of(kind);
  const int in_unit = 1 + in.shift % 2, out_unit = 1 + out.shift % 2;  // Make the places whole.
  const auto on_mirror = [&](const Grid& grid, std::int64_t j) {
    return (j == 0 && grid.first_on_mirror) || (j == n - 1 && grid.last_on_mirror);
  };
  const long double period = logical_length(kind, n);
  Embedding embedding{logical_length(kind, n) * in_unit * out_unit, {}, {}};
  for (std::int64_t j = 0; j < n; ++j) {
    const long double in_weight = !on_mirror(in, j) ? 2 : orthonormal ? std::sqrt(2.0L) : 1;
    const long double out_weight = orthonormal ? 1 / std::sqrt(period * (on_mirror(out, j) ? 2 : 1)) : 1;
    embedding.inputs.push_back({(2 * j + in.shift) * in_unit / 2, in_weight});
    embedding.outputs.push_back(
        {(2 * j + out.shift) * out_unit / 2, kind >= r2r_kind::dst1 ? i * out_weight : out_weight});
  }
  return embedding;
}

// Position k beyond the middle holds the imaginary part of bin n - k, which is minus that of bin k.
Embedding halfcomplex_or_hartley(r2r_kind kind, std::int64_t n, bool orthonormal) {
  Embedding embedding{n, {}, {}};
  const long double norm = orthonormal ? 1 / std::sqrt(static_cast<long double>(n)) : 1;
  for (std::int64_t k = 0; k < n; ++k) {
    const bool paired = k != 0 && 2 * k != n;
    const Value part = 2 * k <= n ? 1 : i;
    const long double balance = paired && orthonormal ? std::sqrt(2.0L) : 1;
    embedding.inputs.push_back({k, kind == r2r_kind::hc2r ? part * (paired ? 2 / balance : 1) : 1});
    const Value weight = kind == r2r_kind::r2hc ? part * balance : kind == r2r_kind::dht ? 1.0L + i : 1;
    embedding.outputs.push_back({k, weight * norm});
  }
  return embedding;
}

}  // namespace

Embedding embedding_of(r2r_kind kind, std::int64_t n, bool orthonormal) {
  return (is_cosine_or_sine(kind) ? cosine_or_sine : halfcomplex_or_hartley)(kind, n, orthonormal);
}

std::int64_t logical_length(r2r_kind kind, std::int64_t n) {
  if (!is_cosine_or_sine(kind)) return n;
  return 2 * (kind == r2r_kind::dct1 ? n - 1 : kind == r2r_kind::dst1 ? n + 1 : n);
}

}  // namespace anyfft::verify
