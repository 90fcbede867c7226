// A job of one step sweeps the whole batch. With more, they take turns on a chunk of the batch that stays in
// cache, or on one entry, and those that leave the first axis alone take turns on each of its planes.
#include "cpu/jobs/engine.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "core/lowering.hpp"
#include "cpu/jobs/sweep.hpp"
#include "cpu/kernels/available.hpp"
#include "cpu/limits.hpp"
#include "cpu/machine.hpp"

namespace anyfft::detail::cpu {
namespace {

using Sweeps = std::vector<std::unique_ptr<Sweep>>;

// Some sweeps in turn, for each index of some loops.
class Repeat final : public Sweep {
 public:
  // With `between_bytes`, each thread has that much for the steps' views of Buffer::scratch.
  Repeat(Nest nest, Sweeps sweeps, Bytes between_bytes)
      : nest_(std::move(nest)), sweeps_(std::move(sweeps)), between_bytes_(whole_lines(between_bytes)) {
    for (const auto& sweep : sweeps_)
      slot_bytes_ = std::max(slot_bytes_, between_bytes_ + sweep->scratch_bytes());
  }

  void run(const JobArrays& arrays, const Position& start, Byte* scratch) const override {
    nest_.run(start, [&](const Position& position, std::int64_t /*piece*/, int slot) {
      Byte* const own = scratch + slot * slot_bytes_;
      JobArrays mine = arrays;
      if (between_bytes_ != 0) mine.buffers.back() = own;
      for (const auto& sweep : sweeps_) sweep->run(mine, position, own + between_bytes_);
    });
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return nest_.threads() * slot_bytes_; }
  [[nodiscard]] std::string recipe() const override {
    std::string text;
    for (const auto& sweep : sweeps_) text += (text.empty() ? "[" : " -> ") + sweep->recipe();
    return text + "]";
  }

 private:
  Nest nest_;
  Sweeps sweeps_;
  Bytes between_bytes_, slot_bytes_ = 0;
};

class JobPlanner {
 public:
  JobPlanner(const Problem& problem, Workshop& workshop)
      : problem_(problem), workshop_(workshop), scale_(problem.scale) {}

  std::unique_ptr<Sweep> plan(int threads) {
    const Lowered whole = lower(problem_);
    if (whole.steps.size() == 1) return one_step(whole.steps[0], threads);

    Problem chunk = problem_;
    for (Axis& each : chunk.batch) each.length = 1;
    const Bytes entry_bytes =
        std::max(lower(chunk).scratch_reals, 2 * element_count(problem_.axes)) * workshop_.real_bytes;
    std::vector<Loop> loops;
    loops.reserve(chunk.batch.size());
    for (std::size_t i = 0; i < chunk.batch.size(); ++i)
      loops.push_back(loop_along(whole.steps, workshop_.rank + i));
    for (Loop& loop : loops) loop.stride[Buffer::scratch] = loop.stride.block = 0;
    if (!loops.empty()) {
      // Every chunk is alike, so that equal entries get equal bits.
      std::int64_t& count = chunk.batch.back().length;
      count = std::clamp<std::int64_t>(chunk_bytes() / entry_bytes, 1, loops.back().length);
      while (loops.back().length % count != 0) --count;
      loops.back() = {loops.back().length / count, Position().moved(loops.back().stride, count)};
    }

    // Threads take whole chunks, unless those are too few or too large to have one each.
    const std::int64_t chunks = element_count(problem_.batch) / element_count(chunk.batch);
    const bool shares_chunk =
        entry_bytes > 8 * this_machine().l2_bytes || (chunks < 4 * threads && entry_bytes > chunk_bytes());
    const Lowered lowered = lower(chunk);
    return std::make_unique<Repeat>(
        Nest(std::move(loops), 1, shares_chunk ? 1 : threads),
        in_turn(lowered.steps, entry_bytes > chunk_bytes(), shares_chunk ? threads : 1),
        lowered.scratch_reals * workshop_.real_bytes);
  }

 private:
  static Bytes chunk_bytes() { return this_machine().l2_bytes / 4; }

  [[nodiscard]] Loop loop_along(std::span<const Step> steps, std::size_t dimension) const {
    Loop all{steps[0].lengths[dimension]};
    for (const Step& step : steps) {
      const Position stride = workshop_.loop_along(step, dimension).stride;
      for (const Buffer buffer : {step.from.buffer, step.to.buffer}) all.stride[buffer] = stride[buffer];
      if (step.product) all.stride.filter = stride.filter;
    }
    return all;
  }

  Sweeps in_turn(std::span<const Step> steps, bool by_planes, int threads) {
    const auto takes_first_axis = [](const Step& step) {
      return !step.transform || step.transform->dimension == 0;
    };
    Sweeps sweeps;
    while (!steps.empty()) {
      const auto in_planes = by_planes ? std::ranges::find_if(steps, takes_first_axis) - steps.begin() : 0;
      sweeps.push_back(in_planes > 1 ? planes(steps.first(in_planes), threads) : one_step(steps[0], threads));
      steps = steps.subspan(in_planes > 1 ? in_planes : 1);
    }
    return sweeps;
  }

  std::unique_ptr<Sweep> planes(std::span<const Step> steps, int threads) {
    std::vector<Step> plane(steps.begin(), steps.end());
    for (Step& step : plane) step.lengths[0] = 1;
    return std::make_unique<Repeat>(Nest({loop_along(steps, 0)}, 1, threads), in_turn(plane, false, 1), 0);
  }

  // The first takes the scale.
  std::unique_ptr<Sweep> one_step(const Step& step, int threads) {
    const SweepForm form{std::exchange(scale_, 1), threads};
    for (MakeSweep* const make : {make_overlap_add_sweep, make_plain_sweep, make_columns_sweep}) {
      if (auto sweep = make(step, form, workshop_)) return sweep;
    }
    return make_lines_sweep(step, form, workshop_);
  }

  const Problem& problem_;
  Workshop& workshop_;
  double scale_;
};

class JobExecutable final : public Executable {
 public:
  JobExecutable(const Problem& problem, const options& options)
      : workshop_(problem.precision, problem.axes.size()),
        sweep_(JobPlanner(problem, workshop_).plan(options.threads)),
        scratch_bytes_(sweep_->scratch_bytes()),
        threads_(options.threads) {
    if (options.external_scratch || scratch_bytes_ == 0) return;
    check_room_for_data(problem, scratch_bytes_);
    pool_.emplace(scratch_bytes_);
  }

  void run(const Operands& operands, const resources& resources) const override {
    // NOLINTNEXTLINE(*-const-cast): no step writes it.
    auto* const in = const_cast<Byte*>(static_cast<const Byte*>(operands.in));
    const JobArrays arrays{{in, static_cast<Byte*>(operands.out), nullptr},
                           static_cast<const Byte*>(operands.filter),
                           resources.user_data};
    if (auto* const brought = static_cast<Byte*>(resources.scratch); brought != nullptr || !pool_)
      return sweep_->run(arrays, {}, next_cache_line(brought));
    Block scratch = pool_->take();
    sweep_->run(arrays, {}, scratch.get());
    pool_->give_back(std::move(scratch));
  }

  [[nodiscard]] std::string recipe() const override {
    return std::string(available_kernels(workshop_.precision)[0].name) + " " + sweep_->recipe() +
           (threads_ > 1 ? ", with up to " + std::to_string(threads_) + " threads" : "");
  }
  [[nodiscard]] std::size_t scratch_bytes() const override {
    return scratch_bytes_ == 0 ? 0 : scratch_bytes_ + cache_line;
  }
  [[nodiscard]] std::size_t held_bytes() const override {
    return workshop_.tables.bytes() + workshop_.other_tables + (pool_ ? scratch_bytes_ : 0);
  }

  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes) const override {
    if (!host_holds(static_cast<double>(bytes)))
      throw error(errc::out_of_memory, "filter",
                  "needs " + std::to_string(bytes) + " bytes, more than the host has");
    const auto block = std::make_shared<const Block>(allocate_block(static_cast<Bytes>(bytes)));
    return {block, block->get()};
  }

 private:
  Workshop workshop_;
  std::unique_ptr<Sweep> sweep_;
  Bytes scratch_bytes_;
  int threads_;
  mutable std::optional<ScratchPool> pool_;
};

}  // namespace

std::unique_ptr<Executable> build_job(const Problem& problem, const options& options) {
  for (const Axis& axis : problem.axes) {
    // A line is in two buffers at once, and one with a large prime factor in several more.
    const double bytes = static_cast<double>(axis.length) * static_cast<double>(problem.real_bytes());
    if (!host_holds(bytes * (is_smooth(axis.length) ? 2 : 16))) throw std::bad_alloc();
  }
  return std::make_unique<JobExecutable>(problem, options);
}

}  // namespace anyfft::detail::cpu
