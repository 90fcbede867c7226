// Seeded data for a problem, for tests that compare results bit for bit and need no reference.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "verify/check.hpp"
#include "verify/problems.hpp"

namespace anyfft::verify {

// One for each real, in the order batch, axes.
using Bits = std::vector<std::uint64_t>;

// Whether `bits` is `entries` times the same.
inline bool repeats(const Bits& bits, std::int64_t entries) {
  return std::equal(bits.begin() + std::ssize(bits) / entries, bits.end(), bits.begin());
}

inline std::int64_t batch_entries(const problem& problem) {
  std::int64_t entries = 1;
  for (const axis& each : problem.batch) entries *= each.length;
  return entries;
}

// The arrays of one call. They start `shift` reals into their block, which moves their alignment.
class Sample {
 public:
  explicit Sample(const problem& problem, std::int64_t shift = 0)
      : real_bytes_(problem.precision == precision::f32 ? 4 : 8) {
    const std::vector<std::int64_t> in = element_places(problem, false), out = element_places(problem, true);
    const std::int64_t first = std::min(std::ranges::min(in), std::ranges::min(out));
    const std::int64_t room =
        (std::max(std::ranges::max(in), std::ranges::max(out)) + 2 - first) * real_bytes_;
    const bool split = problem.storage == storage::split, in_place = problem.placement == placement::in_place;
    const std::int64_t imag = split ? room : real_bytes_, side = split ? 2 * room : room;
    call_.in = (shift - first) * real_bytes_;
    call_.out = call_.in + (in_place ? 0 : side);
    call_.in_imag = call_.in + imag;
    call_.out_imag = call_.out + imag;
    block_.resize(shift * real_bytes_ + (in_place ? 1 : 2) * side);
    in_ = reals_at(in, call_.in, is_real(problem, false) ? 0 : imag);
    out_ = reals_at(out, call_.out, is_real(problem, true) ? 0 : imag);
  }

  // Draws the same numbers for each of `entries` equal parts of the input.
  Call filled(std::int64_t entries = 1) {
    Random random(1);
    const std::size_t period = in_.size() / entries;
    for (std::size_t i = 0; i < in_.size(); ++i) {
      if (i % period == 0) random = Random(1);
      const double value = random.real();
      const auto single = static_cast<float>(value);
      real_bytes_ == 4 ? std::memcpy(&block_[in_[i]], &single, 4) : std::memcpy(&block_[in_[i]], &value, 8);
    }
    call_.block = block_;
    return call_;
  }

  [[nodiscard]] Bits input() const { return bits_at(in_); }
  [[nodiscard]] Bits output() const { return bits_at(out_); }

 private:
  using Places = std::vector<std::int64_t>;  // In bytes from the start of the block.

  [[nodiscard]] Places reals_at(const std::vector<std::int64_t>& elements, std::int64_t start,
                                std::int64_t imag) const {
    Places places;
    for (const std::int64_t element : elements) {
      places.push_back(start + element * real_bytes_);
      if (imag != 0) places.push_back(places.back() + imag);
    }
    return places;
  }

  [[nodiscard]] Bits bits_at(const Places& places) const {
    Bits bits(places.size());
    for (std::size_t i = 0; i < places.size(); ++i) std::memcpy(&bits[i], &block_[places[i]], real_bytes_);
    return bits;
  }

  std::int64_t real_bytes_;
  std::vector<std::byte> block_;
  Call call_;
  Places in_, out_;
};

}  // namespace anyfft::verify
