// What to transform: lengths, layout and scale. A problem is plain data, the same for every engine.
#pragma once

#include <anyfft/anyfft.h>

#include <anyfft/error.hpp>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace anyfft {
inline namespace v3 {

inline constexpr int max_rank = ANYFFT_MAX_RANK;

enum class precision { f32 = ANYFFT_F32, f64 = ANYFFT_F64 };

// Forward transforms multiply by exp(-2 pi i jk/n), backward ones by exp(+2 pi i jk/n). Neither divides by n.
enum class kind {
  forward = ANYFFT_FORWARD,              // Complex to complex.
  backward = ANYFFT_BACKWARD,            // Complex to complex.
  real_forward = ANYFFT_REAL_FORWARD,    // Real to complex: the last axis, of length n, gives n/2 + 1 bins.
  real_backward = ANYFFT_REAL_BACKWARD,  // Those bins back to real.
  real_to_real = ANYFFT_REAL_TO_REAL,    // Along each axis, what `r2r_kinds` says.
};

// Each turns n reals into n reals, with the scaling that FFTW and SciPy give it.
enum class r2r_kind {
  r2hc = ANYFFT_R2HC,  // The forward transform: the real parts of its bins, then the imaginary, reversed.
  hc2r = ANYFFT_HC2R,  // The backward transform of bins in that order.
  dht = ANYFFT_DHT,    // Hartley's transform.
  dct1 = ANYFFT_DCT1,  // Needs a length of at least 2.
  dct2 = ANYFFT_DCT2,
  dct3 = ANYFFT_DCT3,
  dct4 = ANYFFT_DCT4,
  dst1 = ANYFFT_DST1,
  dst2 = ANYFFT_DST2,
  dst3 = ANYFFT_DST3,
  dst4 = ANYFFT_DST4,
};

enum class placement { out_of_place = ANYFFT_OUT_OF_PLACE, in_place = ANYFFT_IN_PLACE };

// How complex numbers lie in memory: as std::complex does, or in one array for each part.
enum class storage { interleaved = ANYFFT_INTERLEAVED, split = ANYFFT_SPLIT };

// Strides count the elements of their own side: reals for real data, else complex numbers.
struct axis {
  std::int64_t length = 0;
  std::int64_t in_stride = 1;
  std::int64_t out_stride = 1;

  bool operator==(const axis&) const = default;
};

// How each real, or each part of a complex number, is stored. All but the first need precision::f32, in which
// they are computed. Integers keep their value, and are for input only.
enum class data_type : anyfft_data_type {
  native = ANYFFT_NATIVE,
  f16 = ANYFFT_F16,
  bf16 = ANYFFT_BF16,
  i8 = ANYFFT_I8,
  i16 = ANYFFT_I16
};

// What happens to each element on its way from the input, or to the output.
struct transfer {
  data_type type = data_type::native;
  anyfft_strip_function* function = nullptr;  // The caller's code for the CPU engine.
  std::string source{};  // For a GPU: statements that change `x`, and may use `offset` and `user_data`.

  bool operator==(const transfer&) const = default;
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
  double scale = 1;                   // Multiplies the result.
  std::vector<r2r_kind> r2r_kinds{};  // For kind::real_to_real: one for each axis, or one for all.
  bool orthonormal = false;           // The transform is scaled so that it keeps the sum of squares.
  // Empty, or how many elements that side has along each of `axes`. The transform takes zeros for the rest of
  // its input, and the rest of its output is dropped.
  std::vector<std::int64_t> in_lengths{}, out_lengths{};
  bool centred = false;  // Bin 0 is at index m/2 of the m along each axis, except a real one.
  transfer load{}, store{};

  bool operator==(const problem&) const = default;
};

}  // namespace v3

namespace detail {

static_assert(sizeof(axis) == sizeof(anyfft_axis) && sizeof(r2r_kind) == sizeof(anyfft_r2r_kind));

// C has a null pointer for an empty list, and no count of its own for any other.
inline const std::int64_t* one_for_each(const char* name, const std::vector<std::int64_t>& list,
                                        std::size_t count) {
  if (list.empty()) return nullptr;
  if (list.size() == count) return list.data();
  throw error(
      errc::invalid_argument, name,
      "has " + std::to_string(list.size()) + " entries, but needs " + std::to_string(count) + " or none");
}

inline anyfft_transfer to_c(const transfer& transfer) {
  return {static_cast<anyfft_data_type>(transfer.type), transfer.function,
          transfer.source.empty() ? nullptr : transfer.source.c_str()};
}

// The result points into `problem`. The library reads through those pointers as bytes.
inline anyfft_problem to_c(const problem& problem) {
  return {sizeof(anyfft_problem),
          static_cast<anyfft_precision>(problem.precision),
          static_cast<anyfft_kind>(problem.kind),
          problem.axes.size(),
          reinterpret_cast<const anyfft_axis*>(problem.axes.data()),
          problem.batch.size(),
          reinterpret_cast<const anyfft_axis*>(problem.batch.data()),
          problem.in_offset,
          problem.out_offset,
          static_cast<anyfft_placement>(problem.placement),
          static_cast<anyfft_storage>(problem.storage),
          problem.scale,
          problem.r2r_kinds.size(),
          reinterpret_cast<const anyfft_r2r_kind*>(problem.r2r_kinds.data()),
          problem.orthonormal ? 1 : 0,
          one_for_each("in_lengths", problem.in_lengths, problem.axes.size()),
          one_for_each("out_lengths", problem.out_lengths, problem.axes.size()),
          problem.centred ? 1 : 0,
          to_c(problem.load),
          to_c(problem.store)};
}

}  // namespace detail

inline namespace v3 {

// Gives a problem the layout of `count` row-major arrays, one after another, to suit its kind, its placement
// and its in_lengths and out_lengths. `lengths` are slowest first. In place, each row of reals that turns
// into bins is padded to 2 * (n/2 + 1) reals, which is the room that they take.
inline problem dense(problem result, const std::vector<std::int64_t>& lengths, std::int64_t count = 1) {
  result.axes.resize(lengths.size());
  anyfft_problem laid_out = detail::to_c(result);
  anyfft_axis axes[ANYFFT_MAX_RANK + 1];
  detail::throw_if_failed(anyfft_dense(&laid_out, lengths.size(), lengths.data(), count, axes));
  result.axes.clear();
  result.batch.clear();
  for (std::size_t i = 0; i < laid_out.rank + laid_out.batch_rank; ++i) {
    (i < laid_out.rank ? result.axes : result.batch)
        .push_back({axes[i].length, axes[i].in_stride, axes[i].out_stride});
  }
  return result;
}

inline problem dense(anyfft::precision precision, anyfft::kind kind, const std::vector<std::int64_t>& lengths,
                     std::int64_t count = 1, anyfft::placement placement = anyfft::placement::out_of_place) {
  return dense(problem{.precision = precision, .kind = kind, .placement = placement}, lengths, count);
}

// Throws the anyfft::error that every engine gives for a bad problem. Making a plan does this too.
inline void validate(const problem& problem) {
  const anyfft_problem request = detail::to_c(problem);
  detail::throw_if_failed(anyfft_validate(&request));
}

}  // namespace v3
}  // namespace anyfft
