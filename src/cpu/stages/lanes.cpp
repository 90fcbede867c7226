// Steps on a bundle of tiles at a time, each in a lane of the vectors. Then no butterfly depends on how long
// or how aligned a line is, and there is nothing to shuffle but on the way in and out.
#include <algorithm>

#include "cpu/kernels/prefetch.hpp"
#include "cpu/lane_side.hpp"
#include "cpu/stages/loops.hpp"
#include "cpu/thresholds.hpp"

namespace anyfft::detail::cpu {
namespace {

// As many as amortise the calls. Where tiles are woven, a bundle also takes two cache lines of each row, or
// four if it has outgrown the first-level cache anyway, and whole pairs of vectors unless the bundles would
// be few.
std::int64_t bundle_lanes(const Recipe& recipe, const LaneSide& in, const LaneSide& out) {
  const Kernels& kernels = *recipe.lane_steps[0].line.kernels;
  const std::int64_t tiles = recipe.loops.back().length, pair = std::int64_t{2} * kernels.lanes;
  const Bytes tile_bytes = std::max(in.tile_bytes(), out.tile_bytes());
  std::int64_t most = usual_bundle_bytes / tile_bytes, grain = fewest_lanes(recipe);
  if (in.is_woven() || out.is_woven()) {
    const std::int64_t two_lines = 2 * cache_line / kernels.complex_bytes;
    const std::int64_t wanted = two_lines * tile_bytes > this_machine().l1_bytes ? 2 * two_lines : two_lines;
    most = std::max(most, std::min(wanted, max_bundle_bytes() / tile_bytes));
    if (most >= pair && tiles >= 4 * most) grain = pair;
  }
  most = std::max(grain, most - most % grain);
  return round_up(ceil_div(tiles, ceil_div(tiles, most)), grain);
}

class LanesStage final : public Stage {
 public:
  LanesStage(const Recipe& recipe, Bytes real_bytes, Tables& tables)
      : loops_(recipe.loops, real_bytes),
        in_(recipe, false),
        out_(recipe, true),
        lanes_(bundle_lanes(recipe, in_, out_)),
        all_full_(loops_.inner().length % lanes_ == 0 ||
                  (loops_.inner().length > lanes_ && !recipe.form.in_place)),
        loads_(!(all_full_ && recipe.lane_steps.size() == 1 && in_.is_in_lanes())),
        stores_(!(all_full_ && recipe.lane_steps.size() == 1 && out_.is_in_lanes())),
        bundles_(std::max<std::int64_t>(1, loops_.inner().length / lanes_)),
        threads_(loops_.useful_threads(bundles_, recipe.form.threads)),
        real_(recipe.form.is_real()),
        in_bytes_(loads_ || (!real_ && stores_) ? odd_lines(lanes_ * in_.tile_bytes()) : 0),
        out_bytes_(real_ && stores_ ? odd_lines(lanes_ * out_.tile_bytes()) : 0) {
    add_passes(recipe, tables);
    // The hardware does better with tiles, whose bundles would ask for too much at once.
    const auto can_ask_for = [&](const LaneSide& side, Bytes distance) {
      return recipe.lane_steps.size() == 1 && !side.is_woven() && distance > 0 &&
             distance * lanes_ <= max_fetched_bundle_bytes;
    };
    const Axis& tiles = loops_.inner();
    fetches_ = recipe.form.cold && can_ask_for(in_, tiles.in_stride);
    claims_ = !recipe.form.in_place && can_ask_for(out_, tiles.out_stride) &&
              (recipe.form.cold || element_count(recipe.loops) * out_.tile_bytes() > max_unclaimed_bytes());
  }

  // The last bundle takes the remainder too, so no two threads write the same tile.
  void run(const Arrays& arrays, Byte* scratch) const override {
    const Axis& tiles = loops_.inner();
    loops_.run(arrays, bundles_, threads_,
               [&](const Arrays& start, std::int64_t begin, std::int64_t end, int slot) {
                 const std::int64_t last = end == bundles_ ? tiles.length : end * lanes_;
                 for (std::int64_t next = begin * lanes_; next < last; next += lanes_) {
                   const std::int64_t first = all_full_ ? std::min(next, last - lanes_) : next;
                   run_bundle(start.shifted(first * tiles.in_stride, first * tiles.out_stride),
                              std::min(lanes_, last - first), scratch + slot * slot_bytes());
                 }
               });
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return threads_ * slot_bytes(); }

 private:
  // The transforms along one axis of the tiles: `count` matrices, one after another.
  struct Pass {
    std::unique_ptr<Line> line;
    std::int64_t count;
    Bytes in_distance, out_distance;
    bool changes_buffer;
  };

  [[nodiscard]] Bytes slot_bytes() const { return in_bytes_ + out_bytes_ + line_scratch_bytes_; }

  void add_passes(const Recipe& recipe, Tables& tables) {
    const Form& form = recipe.form;
    const Kernels& kernels = *recipe.lane_steps[0].line.kernels;
    const LaneSide& bins = form.is_backward() ? in_ : out_;
    std::int64_t count = bins.tile_bytes() / bins.line_bytes(),
                 inner = bins.line_bytes() / kernels.complex_bytes;
    const Lanes narrowest{lanes_, loads_ ? lanes_ * in_.element_bytes() : in_.pitch(),
                          stores_ ? lanes_ * out_.element_bytes() : out_.pitch(),
                          !stores_ && loops_.inner().length * out_.tile_bytes() > max_unclaimed_bytes(),
                          real_ && (form.is_backward() ? stores_ : loads_)};
    passes_.push_back(
        {make_line(recipe.lane_steps[0].line, {form.is_backward(), form.scale, !real_, 1, narrowest}, tables),
         count, lanes_ * in_.line_bytes(), lanes_ * out_.line_bytes(), real_});
    for (const LaneStep& step : std::span(recipe.lane_steps).subspan(1)) {
      const Lanes wide = Lanes::dense(inner * lanes_, kernels);
      count /= step.axis.length;
      inner *= step.axis.length;
      const Bytes distance = step.axis.length * wide.in_pitch;
      passes_.push_back({make_line(step.line, {form.is_backward(), 1, true, 1, wide}, tables), count,
                         distance, distance, false});
    }
    if (form.kind == kind::real_backward) std::ranges::reverse(passes_);
    for (const Pass& pass : passes_)
      line_scratch_bytes_ = std::max(line_scratch_bytes_, pass.line->scratch_bytes());
  }

  void run_bundle(const Arrays& arrays, std::int64_t count, Byte* scratch) const {
    Byte* buffer = scratch;
    if (loads_) in_.load(arrays.in, arrays.in_imag, buffer, lanes_, count);
    if (fetches_) fetch_all(arrays.in + lanes_ * loops_.inner().in_stride, lanes_ * loops_.inner().in_stride);
    if (claims_) claim_all(arrays.out, count * loops_.inner().out_stride);
    const Byte* source = loads_ ? buffer : arrays.in;
    for (const Pass& pass : passes_) {
      if (pass.changes_buffer) buffer += in_bytes_;
      pass.line->run_many(source, stores_ ? buffer : arrays.out, scratch + in_bytes_ + out_bytes_, pass.count,
                          pass.in_distance, pass.out_distance);
      source = buffer;
    }
    if (stores_) out_.store(buffer, arrays.out, arrays.out_imag, lanes_, count);
  }

  Loops loops_;
  LaneSide in_, out_;
  std::int64_t lanes_;
  bool all_full_;  // If need be, because the last bundle overlaps the one before.
  bool loads_, stores_;
  std::int64_t bundles_;
  int threads_;
  bool real_, fetches_ = false, claims_ = false;
  Bytes in_bytes_, out_bytes_, line_scratch_bytes_ = 0;
  std::vector<Pass> passes_;
};

}  // namespace

std::unique_ptr<Stage> make_lanes_stage(const Recipe& recipe, Bytes real_bytes, Tables& tables) {
  return std::make_unique<LanesStage>(recipe, real_bytes, tables);
}

}  // namespace anyfft::detail::cpu
