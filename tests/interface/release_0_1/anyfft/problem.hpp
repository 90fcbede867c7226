// What to transform: lengths, layout and scale. A problem is plain data, the same for every engine.
#pragma once

#include <anyfft/export.hpp>
#include <cstdint>
#include <vector>

namespace anyfft {

inline constexpr int max_rank = 7;

enum class precision { f32, f64 };

// Forward transforms multiply by exp(-2 pi i jk/n), backward ones by exp(+2 pi i jk/n). Neither divides by n.
enum class kind {
  forward,        // Complex to complex.
  backward,       // Complex to complex.
  real_forward,   // Real to complex: the last axis, of length n, gives n/2 + 1 bins.
  real_backward,  // Those bins back to real.
};

enum class placement { out_of_place, in_place };

// How complex numbers lie in memory: as std::complex does, or in one array for each part.
enum class storage { interleaved, split };

// Strides count the elements of their own side: reals for real data, else complex numbers.
struct axis {
  std::int64_t length = 0;
  std::int64_t in_stride = 1;
  std::int64_t out_stride = 1;

  bool operator==(const axis&) const = default;
};

// The element with index k on every axis, of `axes` and `batch` alike, is at offset + sum(k * stride).
struct problem {
  anyfft::precision precision = anyfft::precision::f64;
  anyfft::kind kind = anyfft::kind::forward;
  std::vector<axis> axes{};   // The transformed axes, 1 to max_rank of them.
  std::vector<axis> batch{};  // The axes along which the transform is repeated; any number.
  std::int64_t in_offset = 0;
  std::int64_t out_offset = 0;
  anyfft::placement placement = anyfft::placement::out_of_place;
  anyfft::storage storage = anyfft::storage::interleaved;
  double scale = 1;  // Multiplies the result.

  bool operator==(const problem&) const = default;
};

// `count` row-major arrays, one after another; `lengths` are slowest first. In place, each row of
// real data is padded to 2 * (n/2 + 1) reals, which is the room that its bins take.
ANYFFT_API problem dense(anyfft::precision precision, anyfft::kind kind,
                         const std::vector<std::int64_t>& lengths, std::int64_t count = 1,
                         anyfft::placement placement = anyfft::placement::out_of_place);

// Throws the anyfft::error that every engine gives for a bad problem. Making a plan does this too.
ANYFFT_API void validate(const problem& problem);

}  // namespace anyfft
