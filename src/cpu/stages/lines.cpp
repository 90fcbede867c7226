// A step along lines, which are copied to a buffer if they are strided or split.
#include <algorithm>
#include <cstdlib>

#include "cpu/copies.hpp"
#include "cpu/stages/loops.hpp"
#include "cpu/thresholds.hpp"

namespace anyfft::detail::cpu {
namespace {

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
    bunch_ = std::min(lines_within(buffered ? buffer_room(line_bytes, form.threads) : 4096, line_bytes),
                      loops_.inner().length);
    bunches_ = ceil_div(loops_.inner().length, bunch_);
    pitch_ = buffer_pitch(line_bytes);
    buffer_bytes_ = buffered ? whole_lines(bunch_ * pitch_) : 0;

    const int line_threads = recipe.line_threads;
    threads_ = loops_.useful_threads(bunches_, form.threads / line_threads);
    const bool in_place = in_.contiguous == out_.contiguous && (buffered || form.in_place);
    const bool cold = form.cold && !buffered;
    line_ = make_fused(
        recipe, {form.is_backward(), form.scale, in_place, line_threads, {}, cold && !recipe.is_fused()},
        tables);
    slot_bytes_ = buffer_bytes_ + line_->scratch_bytes();
    // The hardware follows shorter lines, and longer ones would push each other out.
    if (cold && !line_->fetches_ahead() && line_bytes >= min_fetched_line_bytes &&
        line_bytes <= block_bytes())
      fetched_bytes_ = line_bytes;
    is_one_call_ = !buffered && fetched_bytes_ == 0 && threads_ == 1 && !loops_.has_outer();
    alone_ = !buffered && recipe.loops.empty();
  }

  void run(const Arrays& arrays, Byte* scratch) const override {
    const Axis& inner = loops_.inner();
    if (is_one_call_)
      return line_->run_many(arrays.in, arrays.out, scratch, inner.length, inner.in_stride, inner.out_stride);
    run_loops(arrays, scratch);
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return threads_ * slot_bytes_; }
  [[nodiscard]] const Line* only_line() const override { return alone_ ? line_.get() : nullptr; }

 private:
  // Lines that share cache lines pass over all of their array for each bunch. That costs more than a buffer
  // beyond the second-level cache, as long as every thread still has a bunch.
  [[nodiscard]] Bytes buffer_room(Bytes line_bytes, int threads) const {
    const Axis& inner = loops_.inner();
    const bool is_woven = std::min(std::abs(inner.in_stride), std::abs(inner.out_stride)) < cache_line;
    const std::int64_t lines = threads == 1 ? 16 : inner.length / threads;
    const Bytes most = is_woven ? std::clamp(lines * line_bytes, max_bunch_bytes(), max_woven_bunch_bytes())
                                : max_bunch_bytes();
    return std::clamp(16 * line_bytes, Bytes{4096}, most);
  }

  // A tiny plane would feel the cost of entering this.
  [[gnu::noinline]] void run_loops(const Arrays& arrays, Byte* scratch) const {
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

  void run_lines(const Arrays& arrays, std::int64_t count, Byte* buffer) const {
    const Axis& inner = loops_.inner();
    if (fetched_bytes_ != 0) {
      for (Arrays line = arrays; count > 0; --count) {
        const Arrays next = line.shifted(inner.in_stride, inner.out_stride);
        line_->run_before({next.in, next.in == next.out ? nullptr : next.out, fetched_bytes_}, line.in,
                          line.out, buffer);
        line = next;
      }
      return;
    }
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
  Bytes pitch_, buffer_bytes_, slot_bytes_, fetched_bytes_ = 0;
  int threads_;
  bool is_one_call_, alone_;
  std::unique_ptr<Line> line_;
};

}  // namespace

std::unique_ptr<Stage> make_lines_stage(const Recipe& recipe, Bytes real_bytes, Tables& tables) {
  return std::make_unique<LinesStage>(recipe, real_bytes, tables);
}

}  // namespace anyfft::detail::cpu
