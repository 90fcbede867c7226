#include "cpu/stages.hpp"

#include <algorithm>

#include "cpu/columns.hpp"
#include "cpu/copies.hpp"
#include "cpu/fusion.hpp"
#include "cpu/machine.hpp"
#include "cpu/threads.hpp"

namespace anyfft::detail::cpu {
namespace {

Axis in_bytes(const Axis& axis, Bytes real_bytes) {
  return {axis.length, axis.in_stride * real_bytes, axis.out_stride * real_bytes};
}

// Nested loops, whose iterations are shared among threads. The innermost is left to the body.
class Loops {
 public:
  Loops(const std::vector<Axis>& loops, Bytes real_bytes) {
    for (const Axis& loop : loops) outer_.push_back(in_bytes(loop, real_bytes));
    if (outer_.empty()) return;
    inner_ = outer_.back();
    outer_.pop_back();
    outer_count_ = element_count(outer_);
  }

  [[nodiscard]] const Axis& inner() const { return inner_; }

  // With the innermost loop cut into `pieces`, calls body(arrays at the start of that loop, first piece,
  // end piece, slot) until all are done.
  template <class Body>
  void run(const Arrays& arrays, std::int64_t pieces, int threads, const Body& body) const {
    parallel_for(threads, outer_count_ * pieces, [&](std::int64_t begin, std::int64_t end, int slot) {
      if (outer_.empty()) return body(arrays, begin, end, slot);
      for (std::int64_t index = begin / pieces; index * pieces < end; ++index) {
        body(at(arrays, index), std::max<std::int64_t>(begin - index * pieces, 0),
             std::min(end - index * pieces, pieces), slot);
      }
    });
  }

  [[nodiscard]] int useful_threads(std::int64_t pieces, int threads) const {
    return static_cast<int>(std::min<std::int64_t>(threads, outer_count_ * pieces));
  }

 private:
  [[nodiscard]] Arrays at(Arrays arrays, std::int64_t index) const {
    for (auto loop = outer_.rbegin(); loop != outer_.rend(); index /= loop->length, ++loop) {
      arrays =
          arrays.shifted(index % loop->length * loop->in_stride, index % loop->length * loop->out_stride);
    }
    return arrays;
  }

  std::vector<Axis> outer_;
  Axis inner_{1, 0, 0};
  std::int64_t outer_count_ = 1;
};

// One side of a line: its elements, and whether a Line can work on them where they are.
struct LineSide {
  LineSide(const Recipe& recipe, bool output, Bytes real_bytes)
      : element(output ? recipe.form.out_format : recipe.form.in_format, real_bytes),
        count(element.complex && (output ? recipe.form.in_format : recipe.form.out_format) == Format::real
                  ? recipe.axis.length / 2 + 1
                  : recipe.axis.length),
        stride((output ? recipe.axis.out_stride : recipe.axis.in_stride) * real_bytes),
        contiguous((output ? recipe.form.out_format : recipe.form.in_format) != Format::split &&
                   (count == 1 || stride == element.bytes())) {}

  Element element;
  std::int64_t count;
  Bytes stride;
  bool contiguous;
};

// Lines go in bunches: neighbours share cache lines if they are strided, and vectors if they are short.
class LinesStage final : public Stage {
 public:
  LinesStage(const Recipe& recipe, Bytes real_bytes, Tables& tables)
      : loops_(recipe.loops, real_bytes), in_(recipe, false, real_bytes), out_(recipe, true, real_bytes) {
    const Form& form = recipe.form;
    const Bytes line_bytes = std::max(in_.count * in_.element.bytes(), out_.count * out_.element.bytes());
    const bool buffered = !in_.contiguous || !out_.contiguous;
    const Bytes bunch_bytes =
        buffered ? std::clamp(16 * line_bytes, Bytes{4096}, this_machine().l2_bytes / 2) : 4096;
    bunch_ = std::min(lines_within(bunch_bytes, line_bytes), loops_.inner().length);
    bunches_ = ceil_div(loops_.inner().length, bunch_);
    pitch_ = buffer_pitch(line_bytes);
    buffer_bytes_ = buffered ? whole_lines(bunch_ * pitch_) : 0;

    const int line_threads = recipe.line_threads;
    threads_ = loops_.useful_threads(bunches_, form.threads / line_threads);
    const bool in_place = in_.contiguous == out_.contiguous && (buffered || form.in_place);
    line_ = make_fused(recipe, {form.is_backward(), form.scale, in_place, line_threads}, tables);
    slot_bytes_ = buffer_bytes_ + line_->scratch_bytes();
    alone_ = !buffered && recipe.loops.empty();
  }

  void run(const Arrays& arrays, Byte* scratch) const override {
    const Axis& inner = loops_.inner();
    loops_.run(arrays, bunches_, threads_,
               [&](const Arrays& start, std::int64_t begin, std::int64_t end, int slot) {
                 const std::int64_t last = std::min(end * bunch_, inner.length),
                                    step = buffer_bytes_ != 0 ? bunch_ : last;
                 for (std::int64_t first = begin * bunch_; first < last; first += step) {
                   run_lines(start.shifted(first * inner.in_stride, first * inner.out_stride),
                             std::min(step, last - first), scratch + slot * slot_bytes_);
                 }
               });
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return threads_ * slot_bytes_; }
  [[nodiscard]] const Line* only_line() const override { return alone_ ? line_.get() : nullptr; }

 private:
  void run_lines(const Arrays& arrays, std::int64_t count, Byte* buffer) const {
    const Axis& inner = loops_.inner();
    const auto packed = [&](const LineSide& side) {
      return Grid{pitch_, side.element.bytes(), side.element.real_bytes};
    };
    if (!in_.contiguous) {
      copy_grid(in_.element, arrays.in, {inner.in_stride, in_.stride, arrays.in_imag}, buffer, packed(in_),
                count, in_.count);
    }
    line_->run_many(in_.contiguous ? arrays.in : buffer, out_.contiguous ? arrays.out : buffer,
                    buffer + buffer_bytes_, count, in_.contiguous ? inner.in_stride : pitch_,
                    out_.contiguous ? inner.out_stride : pitch_);
    if (!out_.contiguous) {
      copy_grid(out_.element, buffer, packed(out_), arrays.out,
                {inner.out_stride, out_.stride, arrays.out_imag}, count, out_.count);
    }
  }

  Loops loops_;
  LineSide in_, out_;
  std::int64_t bunch_, bunches_;
  Bytes pitch_, buffer_bytes_, slot_bytes_;
  int threads_;
  bool alone_;
  std::unique_ptr<Line> line_;
};

class ColumnsStage final : public Stage {
 public:
  ColumnsStage(const Recipe& recipe, Bytes real_bytes, Tables& tables)
      : loops_(recipe.loops, real_bytes),
        strips_(recipe.columns, loops_.inner().length * 2 * real_bytes,
                recipe.loops.size() == 1 ? recipe.form.threads : 1),
        threads_(loops_.useful_threads(strips_.count(), recipe.form.threads)),
        columns_(recipe.columns,
                 {strips_.widest(), recipe.axis.in_stride * real_bytes, recipe.axis.out_stride * real_bytes,
                  recipe.form.is_backward(), recipe.form.scale},
                 tables) {}

  void run(const Arrays& arrays, Byte* scratch) const override {
    loops_.run(arrays, strips_.count(), threads_,
               [&](const Arrays& row, std::int64_t begin, std::int64_t end, int slot) {
                 for (std::int64_t strip = begin; strip < end; ++strip) {
                   const Bytes start = strips_.start(strip);
                   columns_.run(row.in + start, row.out + start, scratch + slot * columns_.work_bytes(),
                                strips_.width(strip));
                 }
               });
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return threads_ * columns_.work_bytes(); }

 private:
  Loops loops_;
  Strips strips_;
  int threads_;
  Columns columns_;
};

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
      return std::make_unique<LinesStage>(recipe, real_bytes, tables);
    case Action::columns:
      return std::make_unique<ColumnsStage>(recipe, real_bytes, tables);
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
