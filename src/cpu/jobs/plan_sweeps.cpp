// The sweeps whose transforms are whole plans of the CPU engine.
#include <algorithm>
#include <cstring>
#include <utility>

#include "cpu/engine.hpp"
#include "cpu/jobs/port.hpp"
#include "cpu/jobs/product.hpp"
#include "cpu/machine.hpp"

namespace anyfft::detail::cpu {
namespace {

class InnerPlan {
 public:
  InnerPlan(problem request, int threads, Workshop& workshop) : real_bytes_(workshop.real_bytes) {
    request.precision = workshop.precision;
    executable_ =
        build(validated(request), {.threads = threads_for(request, threads), .external_scratch = true});
    workshop.other_tables += static_cast<Bytes>(executable_->held_bytes());
  }

  void run(const Byte* in, Byte* out, Byte* scratch) const {
    executable_->run({in, in + real_bytes_, out, out + real_bytes_}, {.scratch = scratch});
  }
  [[nodiscard]] Bytes scratch_bytes() const {
    return whole_lines(static_cast<Bytes>(executable_->scratch_bytes()));
  }
  // Without the instruction set.
  [[nodiscard]] std::string recipe() const {
    const std::string whole = executable_->recipe();
    return whole.substr(whole.find(' ') + 1);
  }

 private:
  Bytes real_bytes_;
  std::unique_ptr<Executable> executable_;
};

problem problem_of(const Step& step, double scale) {
  problem result{
      .kind = step.transform->kind,
      .placement = step.from.buffer == step.to.buffer ? placement::in_place : placement::out_of_place,
      .scale = scale};
  const auto stride = [](const View& view, std::size_t i) {
    return view.strides[i] / (view.format == Format::real ? 1 : 2);
  };
  for (std::size_t i = 0; i < step.lengths.size(); ++i)
    (i == step.transform->dimension ? result.axes : result.batch)
        .push_back({step.lengths[i], stride(step.from, i), stride(step.to, i)});
  return result;
}

// A step that is nothing but a transform.
class PlainSweep final : public Sweep {
 public:
  PlainSweep(const Step& step, const SweepForm& form, Workshop& workshop)
      : from_(step.from.buffer),
        to_(step.to.buffer),
        plan_(problem_of(step, form.scale), form.threads, workshop) {}

  void run(const JobArrays& arrays, const Position& start, Byte* scratch) const override {
    plan_.run(arrays.at(from_, start[from_]), arrays.at(to_, start[to_]), scratch);
  }
  [[nodiscard]] Bytes scratch_bytes() const override { return plan_.scratch_bytes(); }
  [[nodiscard]] std::string recipe() const override { return plan_.recipe(); }

 private:
  Buffer from_, to_;
  InnerPlan plan_;
};

// A complex step whose lines are neighbours in memory. A strip of them is transformed in a buffer.
class ColumnsSweep final : public Sweep {
 public:
  ColumnsSweep(const Step& step, std::size_t across, const SweepForm& form, Workshop& workshop)
      : rows_(step.transform->length),
        in_(step, false, rows_, workshop),
        out_(step, true, rows_, workshop),
        across_(workshop.loop_along(step, across)),
        width_(strip_width()),
        pitch_(odd_lines(width_ * in_.point_bytes())),
        plan_(strip(step.transform->kind, form.scale), 1, workshop) {
    std::vector<Loop> outer;
    for (std::size_t i = 0; i < step.lengths.size(); ++i) {
      if (i != step.transform->dimension && i != across) outer.push_back(workshop.loop_along(step, i));
    }
    nest_ = Nest(std::move(outer), ceil_div(across_.length, width_), form.threads);
    if (step.product) {
      back_.emplace(strip(kind::backward, 1), 1, workshop);
      multiply_ = product_kernel(*step.product, workshop.real_bytes);
      filter_pitch_ = workshop.loop_along(step, step.transform->dimension).stride.filter;
    }
    slot_bytes_ = rows_ * pitch_ + std::max(plan_.scratch_bytes(), back_ ? back_->scratch_bytes() : 0);
    recipe_ = describe(step, plan_.recipe());
  }

  void run(const JobArrays& arrays, const Position& start, Byte* scratch) const override {
    nest_.run(start, [&](const Position& position, std::int64_t strip, int slot) {
      run_strip(arrays, position.moved(across_.stride, strip * width_),
                std::min(width_, across_.length - strip * width_), scratch + slot * slot_bytes_);
    });
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return nest_.threads() * slot_bytes_; }
  [[nodiscard]] std::string recipe() const override { return recipe_; }

 private:
  // In points: whole cache lines, which share the row evenly and keep a strip in the second-level cache.
  [[nodiscard]] std::int64_t strip_width() const {
    const std::int64_t unit = cache_line / in_.point_bytes();
    const std::int64_t most =
        unit * std::clamp<Bytes>(this_machine().l2_bytes / 3 / rows_ / cache_line, 1, 7);
    return round_up(ceil_div(across_.length, ceil_div(across_.length, most)), unit);
  }

  [[nodiscard]] problem strip(kind kind, double scale) const {
    const std::int64_t stride = pitch_ / in_.point_bytes();
    return {.kind = kind,
            .axes = {{rows_, stride, stride}},
            .batch = {{width_}},
            .placement = placement::in_place,
            .scale = scale};
  }

  void run_strip(const JobArrays& arrays, const Position& first, std::int64_t count, Byte* strip) const {
    Byte* const rest = strip + rows_ * pitch_;
    if (count < width_) std::memset(strip, 0, rows_ * pitch_);
    in_.move_columns(arrays, first, across_, count, strip, pitch_);
    plan_.run(strip, strip, rest);
    if (back_) {
      multiply_({strip, strip, rows_, pitch_, pitch_}, 2 * count, arrays.filter + first.filter,
                filter_pitch_);
      back_->run(strip, strip, rest);
    }
    out_.move_columns(arrays, first, across_, count, strip, pitch_);
  }

  std::int64_t rows_;
  Port in_, out_;
  Loop across_;
  std::int64_t width_;
  Bytes pitch_, filter_pitch_ = 0, slot_bytes_;
  InnerPlan plan_;
  std::optional<InnerPlan> back_;
  MultiplyKernel multiply_ = nullptr;
  Nest nest_;
  std::string recipe_;
};

}  // namespace

std::unique_ptr<Sweep> make_plain_sweep(const Step& step, const SweepForm& form, Workshop& workshop) {
  const bool plain = step.loads.empty() && step.stores.empty() && !step.product &&
                     step.from.transfer == transfer{} && step.to.transfer == transfer{};
  return plain ? std::make_unique<PlainSweep>(step, form, workshop) : nullptr;
}

// The lines are those along any axis but the last, and they neighbour each other along that one.
std::unique_ptr<Sweep> make_columns_sweep(const Step& step, const SweepForm& form, Workshop& workshop) {
  const std::size_t across = workshop.rank - 1;
  const bool has_columns = step.transform->dimension != across && step.from.format == Format::interleaved;
  const bool are_neighbours =
      step.from.strides[across] == 2 && step.to.strides[across] == 2 && step.lengths[across] >= 4;
  // The filter's bins are neighbours along the last axis alone.
  return has_columns && (are_neighbours || step.product)
             ? std::make_unique<ColumnsSweep>(step, across, form, workshop)
             : nullptr;
}

}  // namespace anyfft::detail::cpu
