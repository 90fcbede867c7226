// The stages that copy, and those that combine others.
#include <algorithm>

#include "cpu/copies.hpp"
#include "cpu/fusion.hpp"
#include "cpu/stages/loops.hpp"

namespace anyfft::detail::cpu {
namespace {

class CopyStage final : public Stage {
 public:
  CopyStage(const Recipe& recipe, Bytes real_bytes)
      : loops_(recipe.loops, real_bytes),
        element_(recipe.form.in_format, real_bytes),
        threads_(recipe.form.threads) {}

  void run(const Arrays& arrays, Byte* /*scratch*/) const override {
    const Axis& inner = loops_.inner();
    loops_.run(arrays, inner.length, threads_,
               [&](const Arrays& row, std::int64_t begin, std::int64_t end, int /*slot*/) {
                 const Arrays from = row.shifted(begin * inner.in_stride, begin * inner.out_stride);
                 copy_grid(element_, from.in, {0, inner.in_stride, from.in_imag}, from.out,
                           {0, inner.out_stride, from.out_imag}, 1, end - begin);
               });
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return 0; }

 private:
  Loops loops_;
  Element element_;
  int threads_;
};

class RepeatStage final : public Stage {
 public:
  RepeatStage(const Recipe& recipe, Bytes real_bytes, Tables& tables)
      : loops_(recipe.loops, real_bytes),
        threads_(loops_.useful_threads(loops_.inner().length, recipe.form.threads)),
        body_(make_stage(recipe.parts[0], real_bytes, tables)),
        last_body_(recipe.parts.size() > 1 ? make_stage(recipe.parts[1], real_bytes, tables) : nullptr),
        slot_bytes_(std::max(body_->scratch_bytes(), last_body_ ? last_body_->scratch_bytes() : 0)) {}

  void run(const Arrays& arrays, Byte* scratch) const override {
    const Axis& inner = loops_.inner();
    loops_.run(arrays, inner.length, threads_,
               [&](const Arrays& start, std::int64_t begin, std::int64_t end, int slot) {
                 for (std::int64_t i = begin; i < end; ++i) {
                   (last_body_ && i + 1 == inner.length ? last_body_ : body_)
                       ->run(start.shifted(i * inner.in_stride, i * inner.out_stride),
                             scratch + slot * slot_bytes_);
                 }
               });
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return threads_ * slot_bytes_; }

 private:
  Loops loops_;
  int threads_;
  std::unique_ptr<Stage> body_, last_body_;
  Bytes slot_bytes_;
};

// Two stages that meet in the output, the input or a buffer.
class ChainStage final : public Stage {
 public:
  ChainStage(const Recipe& recipe, Bytes real_bytes, Tables& tables)
      : action_(recipe.action),
        real_bytes_(real_bytes),
        buffer_bytes_(whole_lines(recipe.buffer_reals * real_bytes)),
        first_(make_stage(recipe.parts[0], real_bytes, tables)),
        second_(make_stage(recipe.parts[1], real_bytes, tables)) {}

  void run(const Arrays& arrays, Byte* scratch) const override {
    Byte* middle = scratch;
    Bytes middle_imag = real_bytes_;
    if (action_ == Action::chain) {
      middle = arrays.out;
      middle_imag = arrays.out_imag;
    } else if (action_ == Action::chain_back) {
      // NOLINTNEXTLINE(*-const-cast): the planner knows that it may be written.
      middle = const_cast<Byte*>(arrays.in);
      middle_imag = arrays.in_imag;
    }
    first_->run({arrays.in, middle, arrays.in_imag, middle_imag}, scratch + buffer_bytes_);
    second_->run({middle, arrays.out, middle_imag, arrays.out_imag}, scratch + buffer_bytes_);
  }

  [[nodiscard]] Bytes scratch_bytes() const override {
    return buffer_bytes_ + std::max(first_->scratch_bytes(), second_->scratch_bytes());
  }

 private:
  Action action_;
  Bytes real_bytes_, buffer_bytes_;
  std::unique_ptr<Stage> first_, second_;
};

}  // namespace

std::unique_ptr<Stage> make_stage(const Recipe& recipe, Bytes real_bytes, Tables& tables) {
  switch (recipe.action) {
    case Action::lines:
      if (auto stage = make_matrix_stage(recipe, tables)) return stage;
      return make_lines_stage(recipe, real_bytes, tables);
    case Action::columns:
      return make_columns_stage(recipe, real_bytes, tables);
    case Action::lanes:
      return make_lanes_stage(recipe, real_bytes, tables);
    case Action::through_output:
      return make_through_output_stage(recipe, real_bytes, tables);
    case Action::copy:
      return std::make_unique<CopyStage>(recipe, real_bytes);
    case Action::repeat:
      return std::make_unique<RepeatStage>(recipe, real_bytes, tables);
    case Action::chain:
    case Action::chain_back:
    case Action::buffered:
      return std::make_unique<ChainStage>(recipe, real_bytes, tables);
  }
  return nullptr;
}

}  // namespace anyfft::detail::cpu
