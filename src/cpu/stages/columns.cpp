// A step down columns, a strip at a time.
#include <algorithm>

#include "cpu/columns.hpp"
#include "cpu/stages/loops.hpp"
#include "cpu/thresholds.hpp"

namespace anyfft::detail::cpu {
namespace {

class ColumnsStage final : public Stage {
 public:
  ColumnsStage(const Recipe& recipe, Bytes real_bytes, Tables& tables)
      : loops_(std::span(recipe.loops).first(recipe.loops.size() - 1), real_bytes),
        axis_(in_bytes(recipe.axis, real_bytes)),
        strips_(recipe.columns, recipe.loops.back().length * 2 * real_bytes,
                recipe.loops.size() == 1 ? recipe.form.threads : 1),
        pieces_(loops_.inner().length * strips_.count()),
        threads_(loops_.useful_threads(pieces_, recipe.form.threads)),
        cold_(recipe.form.cold),
        is_one_strip_(pieces_ == 1 && !loops_.has_outer()),
        columns_(recipe.columns,
                 {strips_.widest(), axis_.in_stride, axis_.out_stride, recipe.form.is_backward(),
                  recipe.form.scale, 1, claims(recipe, real_bytes)},
                 tables) {}

  void run(const Arrays& arrays, Byte* scratch) const override {
    if (is_one_strip_) return columns_.run(arrays.in, arrays.out, scratch, strips_.width(0));
    run_loops(arrays, scratch);
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return threads_ * columns_.work_bytes(); }

 private:
  // A tiny plane would feel the cost of entering this.
  [[gnu::noinline]] void run_loops(const Arrays& arrays, Byte* scratch) const {
    const Axis& matrices = loops_.inner();
    loops_.run(arrays, pieces_, threads_,
               [&](const Arrays& start, std::int64_t begin, std::int64_t end, int slot) {
                 Byte* const work = scratch + slot * columns_.work_bytes();
                 if (strips_.count() > 1 || cold_) return run_strips(start, begin, end, work);
                 const Arrays first = start.shifted(begin * matrices.in_stride, begin * matrices.out_stride);
                 columns_.run_many(first.in, first.out, work, strips_.width(0), end - begin,
                                   matrices.in_stride, matrices.out_stride);
               });
  }

  // A single pass in place has just read what it writes. Threads that keep their shares in cache gain
  // nothing.
  static bool claims(const Recipe& recipe, Bytes real_bytes) {
    return element_count(recipe.loops) * recipe.axis.length * 2 * real_bytes > max_unclaimed_bytes() &&
           (recipe.form.threads == 1 || recipe.form.cold) &&
           !(recipe.form.in_place && recipe.columns.radices.size() == 1);
  }

  // They are counted through all the matrices of the innermost loop.
  void run_strips(const Arrays& start, std::int64_t begin, std::int64_t end, Byte* work) const {
    const Axis& matrices = loops_.inner();
    std::int64_t matrix = begin / strips_.count(), strip = begin % strips_.count();
    const auto top = [&] {
      return start.shifted(matrix * matrices.in_stride + strips_.start(strip),
                           matrix * matrices.out_stride + strips_.start(strip));
    };
    for (std::int64_t i = begin; i < end; ++i) {
      const Arrays now = top();
      const Bytes width = strips_.width(strip);
      if (++strip == strips_.count()) {
        strip = 0;
        ++matrix;
      }
      const Arrays then = top();
      const NextStrip next{then.in, then.in == then.out ? nullptr : then.out, axis_.in_stride,
                           axis_.out_stride};
      columns_.run(now.in, now.out, work, width, cold_ && i + 1 < pieces_ ? &next : nullptr);
    }
  }

  Loops loops_;
  Axis axis_;
  Strips strips_;
  std::int64_t pieces_;
  int threads_;
  bool cold_, is_one_strip_;
  Columns columns_;
};

}  // namespace

std::unique_ptr<Stage> make_columns_stage(const Recipe& recipe, Bytes real_bytes, Tables& tables) {
  return std::make_unique<ColumnsStage>(recipe, real_bytes, tables);
}

}  // namespace anyfft::detail::cpu
