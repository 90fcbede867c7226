// Real lines in lanes. With n = R * M and w = exp(-2 pi i / n),
//
//   X[k + R q] = sum over j < M of w^(R j q) * (w^(j k) * sum over r < R of w^(M r k) * x[j + M r]).
//
// The inner sums are butterflies on reals, so only k up to R / 2 is needed. The outer sums are complex
// transforms, and give every bin or its mirror image. Backward is all of that in reverse. R is odd unless M
// is 1.
#include "core/roots.hpp"
#include "cpu/lines/line.hpp"

namespace anyfft::detail::cpu {
namespace {

// Its jobs are the j, if there are several.
RealPass real_pass(const LineRecipe& recipe, const LineForm& form) {
  const Bytes real_pitch = form.backward ? form.lanes.out_pitch : form.lanes.in_pitch;
  return {.real_pitch = recipe.length / recipe.first_radix * real_pitch,
          .bin_pitch = form.backward ? form.lanes.in_pitch : form.lanes.out_pitch,
          .real_distance = real_pitch,
          .real_width = form.lanes.count * recipe.kernels->real_bytes(),
          .scale = form.scale,
          .claims_target = form.lanes.claims_out};
}

RealKernel real_kernel(const LineRecipe& recipe, const LineForm& form) {
  return (form.backward ? recipe.kernels->real_backward : recipe.kernels->real_forward)[recipe.first_radix];
}

class RealButterflyLine final : public Line {
 public:
  RealButterflyLine(const LineRecipe& recipe, const LineForm& form)
      : backward_(form.backward), kernel_(real_kernel(recipe, form)), pass_(real_pass(recipe, form)) {}

  void run(const Byte* in, Byte* out, Byte* /*scratch*/) const override { kernel_(pass_, in, out, 1); }

  void run_many(const Byte* in, Byte* out, Byte* /*scratch*/, std::int64_t count, Bytes in_distance,
                Bytes out_distance) const override {
    RealPass pass = pass_;
    pass.real_distance = backward_ ? out_distance : in_distance;
    pass.bin_distance = backward_ ? in_distance : out_distance;
    kernel_(pass, in, out, count);
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return 0; }

 private:
  bool backward_;
  RealKernel kernel_;
  RealPass pass_;
};

// The buffer has a row for each j or q, and within it a part for each k.
class RealRadixLine final : public Line {
 public:
  RealRadixLine(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : backward_(form.backward),
        rest_(recipe.parts[0].length),
        kept_(recipe.first_radix / 2 + 1),
        width_(form.lanes.count * recipe.kernels->complex_bytes),
        kernel_(real_kernel(recipe, form)),
        pass_(real_pass(recipe, form)),
        gather_(recipe.kernels->gather_rows),
        rows_(backward_ ? Rows{form.lanes.in_pitch, width_, width_}
                        : Rows{width_, form.lanes.out_pitch, width_}),
        complex_(make_line(recipe.parts[0],
                           {.backward = backward_,
                            .in_place = true,
                            .lanes = Lanes::dense(kept_ * form.lanes.count, *recipe.kernels)},
                           tables)) {
    pass_.bin_pitch = width_;
    pass_.bin_distance = kept_ * width_;
    pass_.claims_target &= backward_;
    if (kept_ > 1) add_twiddles(recipe.length, tables);
    add_order(recipe.length, recipe.first_radix, tables);
  }

  void run(const Byte* in, Byte* out, Byte* scratch) const override {
    backward_ ? gather(in, scratch) : kernel_(pass_, in, scratch, rest_);
    complex_->run(scratch, scratch, scratch + buffer_bytes());
    backward_ ? kernel_(pass_, scratch, out, rest_) : gather(scratch, out);
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return buffer_bytes() + complex_->scratch_bytes(); }

 private:
  [[nodiscard]] Bytes buffer_bytes() const { return whole_lines(rest_ * kept_ * width_); }

  void gather(const Byte* source, Byte* target) const {
    gather_(rows_, order_.data(), treatments_.data(), source, target, std::ssize(order_));
  }

  void add_twiddles(std::int64_t length, Tables& tables) {
    TableWriter twiddles = tables.complex(rest_ * (kept_ - 1));
    pass_.twiddles = twiddles.begin();
    const Roots roots(length, backward_);
    for (std::int64_t j = 0; j < rest_; ++j) {
      for (std::int64_t k = 1; k < kept_; ++k) twiddles.push(roots[j * k]);
    }
  }

  void add_order(std::int64_t length, int radix, Tables& tables) {
    const std::int64_t count = backward_ ? rest_ * kept_ : length / 2 + 1;
    order_ = tables.integers<std::uint32_t>(count);
    treatments_ = tables.integers<Treatment>(count);
    for (std::int64_t q = 0; q < rest_; ++q) {
      for (std::int64_t k = 0; k < kept_; ++k) {
        const bool mirrored = 2 * (k + radix * q) > length;
        if (mirrored && k == 0 && !backward_) continue;  // Its mirror image is in the buffer too.
        const std::int64_t row = q * kept_ + k, bin = mirrored ? length - k - radix * q : k + radix * q;
        order_[backward_ ? row : bin] = static_cast<std::uint32_t>(backward_ ? bin : row);
        treatments_[backward_ ? row : bin] = mirrored ? Treatment::conjugate : Treatment::keep;
      }
    }
    treatments_[0] = Treatment::real_part;
  }

  bool backward_;
  std::int64_t rest_, kept_;  // M, and the number of k.
  Bytes width_;
  RealKernel kernel_;
  RealPass pass_;
  GatherKernel gather_;
  Rows rows_;
  std::unique_ptr<Line> complex_;
  std::span<std::uint32_t> order_;
  std::span<Treatment> treatments_;
};

}  // namespace

std::unique_ptr<Line> make_real_radix(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  if (recipe.parts.empty()) return std::make_unique<RealButterflyLine>(recipe, form);
  return std::make_unique<RealRadixLine>(recipe, form, tables);
}

}  // namespace anyfft::detail::cpu
