// Real transforms by way of a complex one.
#include <algorithm>
#include <array>
#include <cstring>

#include "core/roots.hpp"
#include "cpu/copies.hpp"
#include "cpu/lines/line.hpp"
#include "cpu/pieces.hpp"
#include "cpu/thresholds.hpp"

namespace anyfft::detail::cpu {
namespace {

// Short lines go together, so that they can share vectors, and stay in the first-level cache.
constexpr Bytes chunk_bytes = 4096;

// The factors of a PairKernel are c - i c w^k. These are its two terms.
double pair_gain(bool backward) { return backward ? 0.5 : 1; }
std::complex<double> pair_term(std::complex<double> root, bool backward) {
  return std::complex(root.imag(), -root.real()) * (backward ? -pair_gain(backward) : pair_gain(backward));
}

// A quarter of `length` of them, from k = first on.
const Byte* pair_factors(std::int64_t length, std::int64_t first, bool backward, Tables& tables) {
  const TableWriter table = tables.complex(length / 4);
  Roots(length, backward).for_each(first, 1, length / 4, [=](std::int64_t i, std::complex<double> root) {
    table.set(i, pair_gain(backward) + pair_term(root, backward));
  });
  return table.begin();
}

// All of them for one line. Those of a long one are made a block at a time, as they
// are needed: they are bin 0 of the butterflies of two rows, one of c and one of the first block's
// second terms, with the block's root as the twiddle.
class PairFactors {
 public:
  PairFactors(const LineRecipe& recipe, bool backward, Tables& tables)
      : complex_bytes_(recipe.kernels->complex_bytes), butterflies_(recipe.kernels->twiddled_column[2]) {
    const std::int64_t count = recipe.length / 4, block = block_width / complex_bytes_;
    const Roots roots(recipe.length, backward);
    const auto table = [&](std::int64_t entries, const auto& entry) {
      TableWriter writer = tables.complex(entries);
      writer.push_each(entries, entry);
      return writer.begin();
    };
    const double c = pair_gain(backward);
    const auto term = [&](std::int64_t k) { return pair_term(roots[k], backward); };
    if (recipe.length * recipe.kernels->real_bytes() <= max_tabled_bytes()) {
      stored_ = pair_factors(recipe.length, 1, backward, tables);
    } else {
      stored_ = table(2 * block, [&](std::int64_t i) { return i < block ? c : term(i - block + 1); });
      block_roots_ = table(ceil_div(count, block), [&](std::int64_t i) { return roots[i * block]; });
    }
  }

  // Null if the factors are made a block at a time.
  [[nodiscard]] const Byte* whole_table() const { return block_roots_ == nullptr ? stored_ : nullptr; }

  // Calls visit(factors, first, last) for ranges of k that cover `begin + 1` to `end`.
  template <class Visit>
  void for_each_range(std::int64_t begin, std::int64_t end, const Visit& visit) const {
    if (block_roots_ != nullptr) return for_each_block(begin, end, visit);
    visit(stored_ + begin * complex_bytes_, begin + 1, end);
  }

 private:
  static constexpr Bytes block_width = 4096;

  template <class Visit>
  [[gnu::noinline]] void for_each_block(std::int64_t begin, std::int64_t end, const Visit& visit) const {
    alignas(cache_line) std::array<Byte, 2 * block_width> bins{};
    ColumnPass pass{.source = Points(2, block_width, false), .target_stride = block_width};
    const std::int64_t block = block_width / complex_bytes_;
    for (std::int64_t index = begin / block; index * block < end; ++index) {
      pass.twiddles = block_roots_ + index * complex_bytes_;
      butterflies_(pass, stored_, bins.data(), block_width, 0, 1, nullptr);
      const std::int64_t start = index * block, skipped = std::max<std::int64_t>(begin - start, 0);
      visit(&bins[skipped * complex_bytes_], start + skipped + 1, std::min(end, start + block));
    }
  }

  Bytes complex_bytes_;
  ColumnKernel butterflies_;
  const Byte *stored_, *block_roots_ = nullptr;
};

// The pairing gives twice the bins going forward, and half of them going back.
double half_scale(const LineForm& form) { return form.backward ? 2 * form.scale : form.scale / 2; }

// An even length: neighbouring reals are one complex number, and bins k and n / 2 - k are then untangled.
// Short lines meet between the two in a buffer, since rows of bins are rarely aligned. Long ones meet in the
// output.
class RealHalfLine final : public Line {
 public:
  RealHalfLine(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : backward_(form.backward),
        threads_(form.threads),
        half_(recipe.length / 2),
        size_(half_ * recipe.kernels->complex_bytes),
        buffered_(size_ <= max_buffered_real_bytes(!backward_ && !form.in_place)),
        prefers_output_(!buffered_ || (!backward_ && !form.in_place && size_ > chunk_bytes)),
        lines_at_once_(lines_within(chunk_bytes, size_)),
        buffer_bytes_(buffered_ ? odd_lines(lines_at_once_ * whole_lines(size_)) : 0),
        pair_(backward_ ? recipe.kernels->unpair : recipe.kernels->pair),
        complex_(make_line(
            recipe.parts[0],
            {backward_, half_scale(form), !buffered_ && (backward_ || form.in_place), form.threads}, tables)),
        factors_(recipe, backward_, tables) {}

  void run(const Byte* in, Byte* out, Byte* scratch) const override {
    around(in, out, scratch,
           [&](const Byte* from, Byte* to) { complex_->run(from, to, scratch + buffer_bytes_); });
  }

  void run_before(const NextLine& next, const Byte* in, Byte* out, Byte* scratch) const override {
    around(in, out, scratch, [&](const Byte* from, Byte* to) {
      complex_->run_before(next, from, to, scratch + buffer_bytes_);
    });
  }

  void run_many(const Byte* in, Byte* out, Byte* scratch, std::int64_t count, Bytes in_distance,
                Bytes out_distance) const override {
    if (lines_at_once_ == 1 || !buffered_)
      return Line::run_many(in, out, scratch, count, in_distance, out_distance);
    const Bytes pitch = whole_lines(size_);
    for (std::int64_t first = 0; first < count; first += lines_at_once_) {
      const std::int64_t lines = std::min(lines_at_once_, count - first);
      const Byte* const source = in + first * in_distance;
      Byte* const target = out + first * out_distance;
      if (backward_) {
        pair(source, scratch, lines, in_distance, pitch);
        complex_->run_many(scratch, target, scratch + buffer_bytes_, lines, pitch, out_distance);
      } else {
        complex_->run_many(source, scratch, scratch + buffer_bytes_, lines, in_distance, pitch);
        pair(scratch, target, lines, pitch, out_distance);
      }
    }
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return buffer_bytes_ + complex_->scratch_bytes(); }

 private:
  template <class Transform>
  void around(const Byte* in, Byte* out, Byte* buffer, const Transform& transform) const {
    Byte* const middle = prefers_output_ && (!buffered_ || starts_cache_line(out)) ? out : buffer;
    if (backward_) {
      pair(in, middle, 1, 0, 0);
      transform(middle, out);
    } else {
      transform(in, middle);
      pair(middle, out, 1, 0, 0);
    }
  }

  // Short lines would feel the cost of gathering the arguments for pair_in_pieces().
  [[gnu::always_inline]] void pair(const Byte* in, Byte* out, std::int64_t count, Bytes in_distance,
                                   Bytes out_distance) const {
    const Byte* const factors = factors_.whole_table();
    for (std::int64_t i = 0; i < count; ++i) {
      if (factors != nullptr && threads_ == 1) {
        pair_(factors, in + i * in_distance, out + i * out_distance, half_, 1, half_ / 2);
      } else {
        pair_in_pieces(in + i * in_distance, out + i * out_distance);
      }
    }
  }

  [[gnu::noinline]] void pair_in_pieces(const Byte* in, Byte* out) const {
    in_pieces(threads_, half_ / 2, [&](std::int64_t begin, std::int64_t end) {
      factors_.for_each_range(begin, end, [&](const Byte* factors, std::int64_t first, std::int64_t last) {
        pair_(factors, in, out, half_, first, last);
      });
    });
  }

  bool backward_;
  int threads_;
  std::int64_t half_;
  Bytes size_;
  bool buffered_, prefers_output_;
  std::int64_t lines_at_once_;
  Bytes buffer_bytes_;
  PairKernel pair_;
  std::unique_ptr<Line> complex_;
  PairFactors factors_;
};

// The same where the complex transform is one kernel, and its length an even number of that kernel's vectors.
class ShortRealLine final : public Line {
 public:
  static bool suits(const LineRecipe& recipe) {
    const LineRecipe& half = recipe.parts[0];
    return half.method == Method::whole && half.length % (std::int64_t{2} * half.kernels->lanes) == 0 &&
           half.length * half.kernels->complex_bytes <= max_short_real_bytes;
  }

  ShortRealLine(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : backward_(form.backward),
        size_(recipe.parts[0].length * recipe.kernels->complex_bytes),
        lines_at_once_(lines_within(chunk_bytes, size_)),
        complex_(make_whole(recipe.parts[0], {backward_, half_scale(form)}, tables)),
        transform_(complex_->shortcut()),
        pair_(backward_ ? recipe.parts[0].kernels->unpair_short : recipe.parts[0].kernels->pair_short),
        pairing_{pair_factors(recipe.length, 0, backward_, tables), recipe.length / 2} {}

  void run(const Byte* in, Byte* out, Byte* /*scratch*/) const override { run_one(this, in, out); }

  void run_many(const Byte* in, Byte* out, Byte* scratch, std::int64_t count, Bytes in_distance,
                Bytes out_distance) const override {
    for (; count > 0;
         count -= lines_at_once_, in += lines_at_once_ * in_distance, out += lines_at_once_ * out_distance) {
      const std::int64_t lines = std::min(lines_at_once_, count);
      if (backward_) {
        pair_(pairing_, in, scratch, lines, in_distance, size_);
        complex_->run_many(scratch, out, nullptr, lines, size_, out_distance);
      } else {
        complex_->run_many(in, scratch, nullptr, lines, in_distance, size_);
        pair_(pairing_, scratch, out, lines, size_, out_distance);
      }
    }
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return whole_lines(lines_at_once_ * size_); }
  [[nodiscard]] Shortcut shortcut() const override { return {run_one, this}; }

 private:
  static void run_one(const void* line, const Byte* in, Byte* out) {
    const auto& self = *static_cast<const ShortRealLine*>(line);
    // NOLINTNEXTLINE(*-member-init): written before it is read.
    alignas(cache_line) std::array<Byte, max_short_real_bytes> middle;
    if (self.backward_) {
      self.pair_(self.pairing_, in, middle.data(), 1, 0, 0);
      self.transform_.function(self.transform_.context, middle.data(), out);
    } else {
      self.transform_.function(self.transform_.context, in, middle.data());
      self.pair_(self.pairing_, middle.data(), out, 1, 0, 0);
    }
  }

  bool backward_;
  Bytes size_;
  std::int64_t lines_at_once_;
  std::unique_ptr<Line> complex_;
  Shortcut transform_;
  ShortPairKernel pair_;
  ShortPairing pairing_;
};

// The same in lanes.
class RealHalfLanes final : public Line {
 public:
  RealHalfLanes(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : backward_(form.backward),
        half_(recipe.length / 2),
        width_(form.lanes.count * recipe.kernels->complex_bytes),
        buffer_bytes_(form.lanes.overwrites_reals ? 0 : whole_lines(half_ * width_)),
        rows_(backward_ ? Rows{form.lanes.in_pitch, width_, width_}
                        : Rows{width_, form.lanes.out_pitch, width_}),
        pair_(backward_ ? recipe.kernels->unpair_rows : recipe.kernels->pair_rows),
        factors_(recipe, backward_, tables) {
    LineForm half = form;
    half.scale = half_scale(form);
    half.in_place = form.lanes.overwrites_reals;
    (backward_ ? half.lanes.in_pitch : half.lanes.out_pitch) = width_;
    half.lanes.claims_out &= backward_;
    complex_ = make_line(recipe.parts[0], half, tables);
  }

  void run(const Byte* in, Byte* out, Byte* scratch) const override {
    // NOLINTNEXTLINE(*-const-cast): Lanes::overwrites_reals allows it.
    Byte* const middle = buffer_bytes_ != 0 ? scratch : backward_ ? out : const_cast<Byte*>(in);
    if (backward_) {
      pair_(rows_, factors_.whole_table(), in, middle, half_);
      complex_->run(middle, out, scratch + buffer_bytes_);
    } else {
      complex_->run(in, middle, scratch + buffer_bytes_);
      pair_(rows_, factors_.whole_table(), middle, out, half_);
    }
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return buffer_bytes_ + complex_->scratch_bytes(); }

 private:
  bool backward_;
  std::int64_t half_;
  Bytes width_, buffer_bytes_;
  Rows rows_;
  RowKernel pair_;
  PairFactors factors_;
  std::unique_ptr<Line> complex_;
};

// An odd length that is too short to be cut into columns, or a prime for Rader's method.
class RealEmbeddedLine final : public Line {
 public:
  RealEmbeddedLine(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : backward_(form.backward),
        length_(recipe.length),
        real_(recipe.kernels->real_bytes()),
        buffer_bytes_(whole_lines(2 * real_ * length_)),
        complex_(make_line(recipe.parts[0], {backward_, form.scale, true, form.threads}, tables)) {}

  void run(const Byte* in, Byte* out, Byte* scratch) const override {
    const Bytes size = 2 * real_, half_bytes = (length_ / 2 + 1) * size;
    const Grid reals{0, real_, 0}, real_parts{0, size, 0};
    if (backward_) {
      std::memcpy(scratch, in, half_bytes);
      std::memset(scratch + real_, 0, real_);
      mirror_complex(size, scratch + half_bytes - size, scratch + half_bytes, length_ / 2);
      complex_->run(scratch, scratch, scratch + buffer_bytes_);
      copy_grid({Format::real, real_}, scratch, real_parts, out, reals, 1, length_);
    } else {
      std::memset(scratch, 0, length_ * size);
      copy_grid({Format::real, real_}, in, reals, scratch, real_parts, 1, length_);
      complex_->run(scratch, scratch, scratch + buffer_bytes_);
      std::memcpy(out, scratch, half_bytes);
      std::memset(out + real_, 0, real_);
    }
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return buffer_bytes_ + complex_->scratch_bytes(); }

 private:
  bool backward_;
  std::int64_t length_;
  Bytes real_, buffer_bytes_;
  std::unique_ptr<Line> complex_;
};

}  // namespace

std::unique_ptr<Line> make_real_half(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  if (recipe.in_lanes) return std::make_unique<RealHalfLanes>(recipe, form, tables);
  if (ShortRealLine::suits(recipe)) return std::make_unique<ShortRealLine>(recipe, form, tables);
  return std::make_unique<RealHalfLine>(recipe, form, tables);
}

std::unique_ptr<Line> make_real_embedded(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  return std::make_unique<RealEmbeddedLine>(recipe, form, tables);
}

}  // namespace anyfft::detail::cpu
