#include "cpu/columns.hpp"

#include "core/roots.hpp"
#include "cpu/threads.hpp"
#include "cpu/thresholds.hpp"

namespace anyfft::detail::cpu {
namespace {

// Far enough that a load does not look like a recent store to the next row, by its low 12 bits.
constexpr Bytes conflict_padding = 5 * cache_line;

constexpr std::int64_t tails_at_once = 4;

// The twiddles of a pass that joins `radix` transforms of `span` points, in the order that it reads them.
void push_twiddles(TableWriter& table, const Roots& roots, std::int64_t root_step, int radix,
                   std::int64_t span, const Columns::Shape& shape, double scale) {
  for (std::int64_t phase = 0; phase < shape.phases; ++phase) {
    for (std::int64_t k = phase; k < span * shape.phases; k += shape.phases) {
      for (int point = 1; point < radix; ++point) {
        table.push(roots[k * (shape.backward ? radix - point : point) * root_step] * scale);
      }
    }
  }
}

}  // namespace

Bytes even_strip_width(const Kernels& kernels, Bytes row_width, std::int64_t count) {
  return round_up(ceil_div(row_width, count), std::max(cache_line, kernels.vector_bytes()));
}

Strips::Strips(const ColumnRecipe& recipe, Bytes row_width, int threads)
    : row_width_(row_width),
      width_(even_strip_width(*recipe.kernels, row_width,
                              round_up(ceil_div(row_width, recipe.strip_width), threads))),
      count_((row_width - recipe.kernels->vector_bytes()) / width_ + 1) {}

std::vector<Columns::Level> Columns::lay_out(const ColumnRecipe& recipe, const Shape& shape) {
  std::vector<Level> levels;
  levels.reserve(recipe.radices.size());
  std::int64_t span = 1;
  Bytes pitch = round_up(shape.max_width, recipe.kernels->vector_bytes());
  for (const int radix : recipe.radices) {
    if (!shape.dense_work && lines_per_cache_set(radix, pitch) > 4) pitch += conflict_padding;
    levels.push_back({radix, span, pitch, recipe.kernels->column[radix]});
    span *= radix;
    pitch *= radix;
  }
  return levels;
}

Columns::Columns(const ColumnRecipe& recipe, const Shape& shape, Tables& tables)
    : kernels_(*recipe.kernels),
      length_(recipe.length()),
      phases_(shape.phases),
      uses_work_(recipe.radices.size() > 1 || !shape.source_pitch || !shape.target_pitch),
      fetches_(!crowds_caches(shape.source_pitch)),
      ragged_mask_(uses_work_ ? 0 : kernels_.vector_bytes() - 1),
      levels_(lay_out(recipe, shape)),
      work_bytes_(whole_lines(uses_work_ ? levels_.back().radix * levels_.back().pitch
                                         : tails_at_once * length_ * kernels_.vector_bytes())) {
  // For each row of the work buffer: its place, and the input that starts out there.
  output_rows_ = tables.integers<Bytes>(length_ + 1);
  std::vector<std::int64_t> inputs(length_);
  output_rows_.front() = output_rows_.back() = 0;
  for (const Level& level : levels_) {
    const std::int64_t input_step = length_ / (level.span * level.radix);
    for (std::int64_t row = level.span; row < level.span * level.radix; ++row) {
      output_rows_[row] = output_rows_[row - level.span] + level.pitch;
      inputs[row] = inputs[row - level.span] + input_step;
    }
  }
  if (!shape.source_pitch) {
    input_rows_ = tables.integers<Bytes>(length_ + 1);
    for (std::int64_t row = 0; row < length_; ++row) input_rows_[inputs[row]] = output_rows_[row];
    input_rows_.back() = 0;
  }

  passes_.reserve(levels_.size());
  for (Level& level : levels_) add_pass(level, shape, inputs, tables);
  if (levels_.size() > 1 || shape.phases > 1 || shape.scale != 1) add_twiddles(shape, tables);
  share_out_fetches();
  calls_.reserve(levels_.size());
  schedule(levels_.size() - 1, 0);
}

void Columns::add_pass(Level& level, const Shape& shape, std::span<const std::int64_t> inputs,
                       Tables& tables) {
  const std::int64_t jobs = length_ / level.radix;
  const auto job_table = [&](const auto& place_of_row) -> const Bytes* {
    if (levels_.size() == 1) return nullptr;
    const std::span<Bytes> table = tables.integers<Bytes>(jobs);
    auto entry = table.begin();
    for (std::int64_t block = 0; block < length_; block += level.span * level.radix) {
      for (std::int64_t row = block; row < block + level.span; ++row) *entry++ = place_of_row(row);
    }
    return table.data();
  };

  ColumnPass& pass = passes_.emplace_back();
  pass.source = Points(level.radix, level.pitch, shape.backward);
  pass.target_stride = level.pitch;
  pass.source_rows = pass.target_rows = job_table([&](std::int64_t row) { return output_rows_[row]; });
  if (&level == &levels_.front() && shape.source_pitch) {
    pass.source_is_work = false;
    pass.source = Points(level.radix, jobs * *shape.source_pitch, shape.backward);
    pass.source_rows = job_table([&](std::int64_t row) { return inputs[row] * *shape.source_pitch; });
    pass.claims_target = work_bytes_ > max_unclaimed_bytes();
  }
  if (&level == &levels_.back() && shape.target_pitch) {
    pass.target_is_work = false;
    pass.target_stride = jobs * *shape.target_pitch;
    pass.target_rows = job_table([&](std::int64_t row) { return row * *shape.target_pitch; });
    pass.claims_target = shape.claims_target;
  }
}

void Columns::add_twiddles(const Shape& shape, Tables& tables) {
  const Roots roots(length_ * shape.phases, shape.backward);
  passes_.back().scale = shape.scale;
  for (std::size_t i = 0; i < levels_.size(); ++i) {
    Level& level = levels_[i];
    ColumnPass& pass = passes_[i];
    if ((level.span * shape.phases == 1 || level.radix == 1) && pass.scale == 1) continue;
    const std::int64_t count = level.span * (level.radix - 1);
    TableWriter table = tables.complex(count * shape.phases);
    push_twiddles(table, roots, length_ / (level.span * level.radix), level.radix, level.span, shape,
                  pass.scale);
    level.kernel = kernels_.twiddled_column[level.radix];
    pass.twiddles = table.begin();
    pass.twiddles_end = table.begin() + count * kernels_.complex_bytes;
  }
}

void Columns::share_out_fetches() {
  std::int64_t fetched = 0;
  for (std::size_t i = 0; i < levels_.size(); ++i) {
    const std::int64_t jobs = length_ / levels_[i].radix,
                       passes_left = std::ssize(levels_) - static_cast<std::int64_t>(i);
    ColumnPass& pass = passes_[i];
    pass.fetched_by_job = ceil_div(length_ - fetched, passes_left * jobs);
    pass.first_fetched = fetched;
    pass.end_fetched = fetched = std::min(length_, fetched + pass.fetched_by_job * jobs);
  }
}

void Columns::run_phase(const Byte* source, Byte* target, Byte* work, Bytes width, std::int64_t phase,
                        const NextStrip* next) const {
  for (const Call& call : calls_) {
    ColumnPass pass = passes_[call.level];
    const Bytes shift = phase * (pass.twiddles_end - pass.twiddles);
    pass.twiddles += shift;
    pass.twiddles_end += shift;
    if (overlaps_itself(source, target, width)) return run_ragged(pass, target, work, width, 1);
    call.run(pass, source, target, work, width, fetches_ ? next : nullptr);
  }
}

// Of a single pass, each matrix is a job.
void Columns::run_many(const Byte* source, Byte* target, Byte* work, Bytes width, std::int64_t count,
                       Bytes source_distance, Bytes target_distance) const {
  if (uses_work_ || count == 1) {
    for (std::int64_t i = 0; i < count; ++i, source += source_distance, target += target_distance)
      phases_ > 1 ? run_phase(source, target, work, width, i) : run(source, target, work, width);
    return;
  }
  ColumnPass pass = passes_[0];
  pass.twiddles_end = pass.twiddles + (pass.twiddles_end - pass.twiddles) * phases_;
  pass.source_distance = source_distance;
  pass.target_distance = target_distance;
  if (!overlaps_itself(source, target, width))
    return levels_[0].kernel(pass, source, target, width, 0, count, nullptr);
  for (std::int64_t first = 0; first < count; first += tails_at_once)
    run_ragged(pass, target + first * target_distance, work, width, std::min(tails_at_once, count - first));
}

// The last vector goes first, and its bins wait in the work buffer.
void Columns::run_ragged(const ColumnPass& pass, Byte* data, Byte* work, Bytes width,
                         std::int64_t count) const {
  const Bytes vector = kernels_.vector_bytes();
  Byte* const tail = data + width - vector;
  ColumnPass aside = pass;
  aside.target_stride = vector;
  aside.target_distance = length_ * vector;
  aside.claims_target = false;
  levels_[0].kernel(aside, tail, work, vector, 0, count, nullptr);
  levels_[0].kernel(pass, data, data, width & ~ragged_mask_, 0, count, nullptr);
  for (std::int64_t i = 0; i < count; ++i) {
    kernels_.gather_rows({vector, pass.target_stride, vector}, nullptr, nullptr, work + i * length_ * vector,
                         tail + i * pass.target_distance, length_);
  }
}

// A thread gets about the same rows in every pass but the last, so they stay in its cache.
void Columns::run_shared(const Byte* source, Byte* target, Byte* work, Bytes width, int threads) const {
  for (std::size_t index = 0; index < levels_.size(); ++index) {
    const Level& level = levels_[index];
    parallel_for(threads, length_ / level.radix, [&](std::int64_t begin, std::int64_t end, int /*slot*/) {
      // A kernel goes back to the twiddles that it started with, so a block that is entered midway is a call
      // alone.
      const std::int64_t next_block = std::min(round_up(begin, level.span), end);
      ColumnPass midway = passes_[index];
      midway.twiddles += (midway.twiddles_end - midway.twiddles) / level.span * (begin % level.span);
      Call{level.kernel, index, begin, next_block}.run(midway, source, target, work, width, nullptr);
      Call{level.kernel, index, next_block, end}.run(passes_[index], source, target, work, width, nullptr);
    });
  }
}

// Finishes the block of level `top` that starts at `first_row`: pass by pass if it stays in the first-level
// cache, else each of its parts before the next.
void Columns::schedule(std::size_t top, std::int64_t first_row) {
  const Level& outer = levels_[top];
  const std::int64_t end_row = first_row + outer.span * outer.radix;
  const bool by_parts = top > 0 && outer.radix * outer.pitch > this_machine().l1_bytes * 3 / 4;
  if (by_parts) {
    for (std::int64_t row = first_row; row < end_row; row += outer.span) schedule(top - 1, row);
  }
  for (std::size_t level = by_parts ? top : 0; level <= top; ++level) {
    const std::int64_t first_job = first_row / levels_[level].radix, end_job = end_row / levels_[level].radix;
    if (!calls_.empty() && calls_.back().level == level) {
      calls_.back().end_job = end_job;
    } else {
      calls_.push_back({levels_[level].kernel, level, first_job, end_job});
    }
  }
}

}  // namespace anyfft::detail::cpu
