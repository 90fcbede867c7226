#include "cpu/engine.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "cpu/kernels/available.hpp"
#include "cpu/limits.hpp"
#include "cpu/planner.hpp"
#include "cpu/stages.hpp"
#include "cpu/threads.hpp"
#include "cpu/thresholds.hpp"
#include "os/thread_count.hpp"

namespace anyfft::detail::cpu {
namespace {

template <class Run>
[[gnu::always_inline]] inline void with_stack_scratch(const Run& run) {
  // NOLINTNEXTLINE(*-member-init): written before it is read.
  alignas(cache_line) std::array<Byte, max_stack_scratch> scratch;
  run(scratch.data());
}

class CpuExecutable final : public Executable {
 public:
  CpuExecutable(const Problem& problem, const Recipe& recipe, std::string description, bool external_scratch)
      : description_(std::move(description)),
        real_bytes_(static_cast<Bytes>(problem.real_bytes())),
        tables_(2 * real_bytes_),
        stage_(make_stage(recipe, real_bytes_, tables_)),
        scratch_bytes_(stage_->scratch_bytes()),
        on_stack_(!external_scratch && scratch_bytes_ <= max_stack_scratch) {
    if (external_scratch || on_stack_) return;
    check_room_for_data(problem, tables_.bytes() + scratch_bytes_);
    pool_.emplace(scratch_bytes_);
  }

  void run(const Operands& operands, const resources& resources) const override {
    if (scratch_bytes_ == 0) return run_with(operands, nullptr);
    if (resources.scratch != nullptr)
      return run_with(operands, next_cache_line(static_cast<Byte*>(resources.scratch)));
    pool_ ? run_with_lease(operands) : run_on_stack(operands);
  }

  [[nodiscard]] std::string recipe() const override { return description_; }
  [[nodiscard]] std::size_t scratch_bytes() const override {
    return scratch_bytes_ == 0 ? 0 : scratch_bytes_ + cache_line;
  }
  [[nodiscard]] std::size_t held_bytes() const override {
    return tables_.bytes() + (pool_ ? scratch_bytes_ : 0);
  }

  [[nodiscard]] Shortcut shortcut() const override {
    if (line_ == nullptr && scratch_bytes_ == 0) return {run_stage, this};
    if (line_ == nullptr) return on_stack_ ? Shortcut{run_stage_on_stack, this} : Shortcut{};
    if (line_->shortcut().function != nullptr) return line_->shortcut();
    return on_stack_ ? Shortcut{run_line_on_stack, line_} : Shortcut{};
  }

 private:
  static Bytes distance(const void* from, const void* to) {
    return static_cast<Bytes>(reinterpret_cast<std::uintptr_t>(to) - reinterpret_cast<std::uintptr_t>(from));
  }

  void run_with(const Operands& operands, Byte* scratch) const {
    const auto* const in = static_cast<const Byte*>(operands.in);
    auto* const out = static_cast<Byte*>(operands.out);
    if (line_ != nullptr) return line_->run(in, out, scratch);
    stage_->run({in, out, distance(in, operands.in_imag), distance(out, operands.out_imag)}, scratch);
  }

  [[gnu::noinline]] void run_on_stack(const Operands& operands) const {
    with_stack_scratch([&](Byte* scratch) { run_with(operands, scratch); });
  }

  static void run_line_on_stack(const void* line, const Byte* in, Byte* out) {
    with_stack_scratch([&](Byte* scratch) { static_cast<const Line*>(line)->run(in, out, scratch); });
  }

  static void run_stage(const void* executable, const Byte* in, Byte* out) {
    const auto& self = *static_cast<const CpuExecutable*>(executable);
    self.stage_->run({in, out, self.real_bytes_, self.real_bytes_}, nullptr);
  }

  static void run_stage_on_stack(const void* executable, const Byte* in, Byte* out) {
    const auto& self = *static_cast<const CpuExecutable*>(executable);
    with_stack_scratch(
        [&](Byte* scratch) { self.stage_->run({in, out, self.real_bytes_, self.real_bytes_}, scratch); });
  }

  [[gnu::noinline]] void run_with_lease(const Operands& operands) const {
    Block scratch = pool_->take();
    run_with(operands, scratch.get());
    pool_->give_back(std::move(scratch));
  }

  std::string description_;
  Bytes real_bytes_;
  Tables tables_;
  std::unique_ptr<Stage> stage_;
  const Line* line_ = stage_->only_line();
  Bytes scratch_bytes_;
  bool on_stack_;
  mutable std::optional<ScratchPool> pool_;
};

}  // namespace

int threads_for(const problem& request, int limit) {
  double size = (request.precision == precision::f32 ? 4 : 8) * (is_complex(request.kind) ? 2 : 1);
  for (const axis& each : request.axes) size *= static_cast<double>(each.length);
  for (const axis& each : request.batch) size *= static_cast<double>(each.length);
  if (limit == 1 || !(size >= os::min_threaded_bytes)) return 1;
  const os::CpuSet cpus = os::usable_cpu_set();
  const int allowed = os::allowed_threads(limit, cpus);
  if (allowed > 1) place_workers(cpus);
  return static_cast<int>(std::min<double>(allowed, size / bytes_per_thread));
}

std::unique_ptr<Executable> build(const Problem& problem, const options& options) {
  check_sizes(problem);
  const std::vector<Kernels>& available = available_kernels(problem.precision);
  const Recipe recipe = choose_recipe(problem, available, options.threads);
  check_lines(problem, recipe, options.external_scratch);
  std::string description = std::string(available[0].name) + " " + describe(recipe);
  if (const int threads = thread_count(recipe); threads > 1)
    description += " on " + std::to_string(threads) + " threads";
  return std::make_unique<CpuExecutable>(problem, recipe, std::move(description), options.external_scratch);
}

void transform_in_place(std::vector<std::complex<double>>& data) {
  const Problem whole =
      validated(dense(precision::f64, kind::forward, {std::ssize(data)}, 1, placement::in_place));
  auto* const reals = reinterpret_cast<double*>(data.data());
  build(whole, {.threads = 1})->run({reals, reals + 1, reals, reals + 1}, {});
}

}  // namespace anyfft::detail::cpu
