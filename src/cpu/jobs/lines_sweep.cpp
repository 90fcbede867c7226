// Any step, a bunch of lines at a time. They stay in cache from the input to the output.
#include <algorithm>
#include <cstdlib>

#include "cpu/fusion.hpp"
#include "cpu/jobs/port.hpp"
#include "cpu/jobs/product.hpp"
#include "cpu/lines/line.hpp"
#include "cpu/operations/operation.hpp"
#include "cpu/thresholds.hpp"

namespace anyfft::detail::cpu {
namespace {

std::int64_t points_of(const Step& step, bool output) {
  const Transform& transform = *step.transform;
  if (!step.loads.empty() && std::holds_alternative<Gather>(step.loads.front()))
    return step.lengths[transform.dimension];
  return output && !step.product ? transform.out_points() : transform.in_points();
}

class LinesSweep final : public Sweep {
 public:
  LinesSweep(const Step& step, const SweepForm& form, Workshop& workshop)
      : in_(step, false, points_of(step, false), workshop),
        out_(step, true, points_of(step, true), workshop) {
    const Transform& transform = *step.transform;
    const Bytes line_bytes = std::max({in_.line_bytes(), out_.line_bytes(),
                                       step.product ? transform.out_points() * 2 * workshop.real_bytes : 0});
    pitch_ = buffer_pitch(line_bytes);
    const std::vector<Loop> outer = choose_loops(step, workshop);
    // Strided neighbours share cache lines, and short ones share vectors.
    const Bytes room = is_strided()
                           ? std::clamp(16 * line_bytes, least_bunch_bytes, this_machine().l2_bytes / 4)
                           : least_bunch_bytes;
    bunch_ = std::min(lines_within(room, line_bytes), inner_.length);
    buffer_bytes_ = odd_lines(bunch_ * pitch_);

    nest_ = Nest(outer, ceil_div(inner_.length, bunch_), form.threads);
    const bool shares_line =
        2 * nest_.threads() <= form.threads && line_bytes >= min_shared_line_bytes(form.threads);
    if (shares_line) nest_ = Nest(outer, ceil_div(inner_.length, bunch_), 1);
    make_lines(step,
               {is_backward(transform.kind), form.scale, in_.buffer() == out_.buffer(),
                shares_line ? threads_within_line(line_bytes, form.threads) : 1},
               workshop);
  }

  void run(const JobArrays& arrays, const Position& start, Byte* scratch) const override {
    nest_.run(start, [&](const Position& position, std::int64_t bunch, int slot) {
      run_bunch(arrays, position.moved(inner_.stride, bunch * bunch_),
                std::min(bunch_, inner_.length - bunch * bunch_), scratch + slot * slot_bytes_);
    });
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return nest_.threads() * slot_bytes_; }
  [[nodiscard]] std::string recipe() const override { return recipe_; }

 private:
  static constexpr Bytes least_bunch_bytes = 4096;

  [[nodiscard]] bool is_strided() const { return in_.is_strided() || out_.is_strided(); }

  // Returns the outer ones. Whole signals and their blocks come in the order of the step; among other lines,
  // the innermost loop is the narrowest.
  std::vector<Loop> choose_loops(const Step& step, const Workshop& workshop) {
    std::vector<Loop> loops;
    for (std::size_t i = 0; i < step.lengths.size(); ++i) {
      if (i != step.transform->dimension && step.lengths[i] > 1)
        loops.push_back(workshop.loop_along(step, i));
    }
    if (loops.empty()) return loops;
    const auto width = [&](const Loop& loop) {
      return std::abs(in_.distance(loop)) + std::abs(out_.distance(loop));
    };
    const auto inner =
        is_strided() || workshop.rank > 1 ? std::ranges::min_element(loops, {}, width) : loops.end() - 1;
    inner_ = *inner;
    loops.erase(inner);
    return loops;
  }

  void make_lines(const Step& step, const LineForm& form, Workshop& workshop) {
    const Transform& transform = *step.transform;
    LinePlanner planner(available_kernels(workshop.precision));
    Recipe recipe;
    recipe.form.kind = transform.kind;
    recipe.axis.length = step.lengths[transform.dimension];
    recipe.loads = operations_among(step.loads);
    recipe.stores = operations_among(step.stores);
    recipe.form.scale = form.scale;
    choose_fusion(recipe, step, planner, bunch_);
    recipe_ = recipe.fusion == Fusion::in_turn ? describe(step, describe(recipe.line)) : describe(recipe);
    line_ = make_fused(recipe, form, workshop.tables);
    if (step.product) {
      back_ = make_line(recipe.line, {.backward = true, .threads = form.threads}, workshop.tables);
      multiply_ = product_kernel(*step.product, workshop.real_bytes);
      bin_reals_ = 2 * transform.out_points();
    }
    slot_bytes_ = 2 * buffer_bytes_ + std::max(line_->scratch_bytes(), back_ ? back_->scratch_bytes() : 0);
  }

  void run_bunch(const JobArrays& arrays, const Position& first, std::int64_t count, Byte* scratch) const {
    Byte *const points = scratch, *const bins = points + buffer_bytes_, *const rest = bins + buffer_bytes_;
    Bunch lines{in_.direct(arrays, first, inner_, count), out_.direct(arrays, first, inner_, count), count,
                in_.distance(inner_), out_.distance(inner_)};
    if (lines.source == nullptr) {
      in_.move_lines(arrays, first, inner_, count, points, pitch_);
      lines.source = points;
      lines.source_distance = pitch_;
    }
    if (back_) {
      line_->run_many(lines.source, bins, rest, count, lines.source_distance, pitch_);
      multiply_({bins, bins, count, pitch_, pitch_}, bin_reals_, arrays.filter + first.filter,
                inner_.stride.filter);
      lines.source = bins;
      lines.source_distance = pitch_;
    }
    const Line& last = back_ ? *back_ : *line_;
    if (lines.target != nullptr)
      return last.run_many(lines.source, lines.target, rest, count, lines.source_distance,
                           lines.target_distance);
    Byte* const results = back_ ? points : bins;
    last.run_many(lines.source, results, rest, count, lines.source_distance, pitch_);
    out_.move_lines(arrays, first, inner_, count, results, pitch_);
  }

  Port in_, out_;
  Loop inner_;
  Nest nest_;
  std::int64_t bunch_, bin_reals_ = 0;
  Bytes pitch_, buffer_bytes_, slot_bytes_ = 0;
  std::unique_ptr<Line> line_, back_;  // The second is a convolution's.
  MultiplyKernel multiply_ = nullptr;
  std::string recipe_;
};

}  // namespace

std::unique_ptr<Sweep> make_lines_sweep(const Step& step, const SweepForm& form, Workshop& workshop) {
  return std::make_unique<LinesSweep>(step, form, workshop);
}

}  // namespace anyfft::detail::cpu
