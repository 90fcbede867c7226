#include "gpu/emulator.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "gpu/kernel/group.hpp"
#include "gpu/operands.hpp"
#include "gpu/run/launches.hpp"
#include "gpu/run/tables.hpp"

namespace anyfft::verify {
namespace {

namespace device = detail::device;
namespace gpu = detail::gpu;

template <class R>
struct AnyKernel {
  using Real = R;
  using Unsigned = unsigned;
  using Loads = gpu::AnyChain;
  using Stores = gpu::AnyChain;

  const gpu::Shape& shape;
  const gpu::Pass& pass;

  [[nodiscard]] Loads loads() const { return {pass.loads.data(), static_cast<int>(pass.loads.size())}; }
  [[nodiscard]] Stores stores() const { return {pass.stores.data(), static_cast<int>(pass.stores.size())}; }
};

template <class Real>
using Tiles = std::vector<std::vector<device::Pair<Real>>>;

template <class Real>
struct AnyStage {
  static constexpr int max_radix = 2 * gpu::max_radix, max_held = 16;

  AnyStage(const gpu::Pass& pass, int index, int member, Tiles<Real>& received)
      : stage(pass.shape.stages[index]),
        threads(pass.shape.threads),
        is_first(index == 0),
        is_last(index + 1 == pass.shape.stage_count),
        has_barrier(stage.share != 0 || (is_last && pass.shape.collected != 0) ||
                    (is_first && is_twiddled(pass))),
        member(member),
        received(received),
        matrices(pass.matrices) {}

  const device::Stage& stage;
  int threads;
  bool is_first, is_last, has_barrier;
  int member;
  Tiles<Real>& received;  // The members run in turn, so what they send is kept apart until all have.
  const std::vector<gpu::Scalar>& matrices;

  static void loaded() {}
  static void await_vacancy() {}
  void send(int to, int slot, device::Complex<Real> x) const { device::write(&received.at(to).at(slot), x); }

  void butterfly(device::Complex<Real>* x) const {
    if (stage.butterfly == device::Butterfly::matrix)
      return gpu::multiply_by_matrix<max_radix>(&matrices.at(stage.table), stage.radix, x);
    static constexpr auto all = by_radix(std::make_integer_sequence<int, max_radix>{});
    all.at(stage.radix - 1).at(has_reals(stage.butterfly) ? static_cast<std::size_t>(stage.butterfly) : 0)(x);
  }

 private:
  using Butterflies = std::array<void (*)(device::Complex<Real>*), 3>;

  template <int N>
  static constexpr Butterflies of_radix() {
    Butterflies result{};
    if constexpr (N <= gpu::max_radix)
      result[0] = device::Butterflies<device::Butterfly::complex, N, Real>::butterfly;
    if constexpr (N <= gpu::max_radix || N % 2 == 0) {
      result[1] = device::Butterflies<device::Butterfly::from_real, N, Real>::butterfly;
      result[2] = device::Butterflies<device::Butterfly::to_real, N, Real>::butterfly;
    }
    return result;
  }

  template <int... N>
  static constexpr auto by_radix(std::integer_sequence<int, N...> /*radices*/) {
    return std::array{of_radix<N + 1>()...};
  }
};

void transform_exactly(std::vector<std::complex<double>>& data) {
  const Values bins = reference(kind::forward, {std::ssize(data)}, {data.begin(), data.end()});
  std::ranges::transform(bins, data.begin(), [](Value bin) { return std::complex<double>(bin); });
}

template <class Real>
class Emulator final : public gpu::Launcher {
 public:
  explicit Emulator(const gpu::Schedule& schedule) : schedule_(schedule) {
    for (const gpu::Pass& pass : schedule.passes) {
      gpu::fill_tables(pass, transform_exactly, tables_.emplace_back(pass.table_entries).data());
      permutations_.push_back(gpu::permutation(pass));
    }
  }

  void launch(gpu::Launch& launch) override {
    gpu::Pass pass = schedule_.passes[launch.pass];
    if (gpu::is_misaligned(pass.shape, launch, sizeof(Real))) pass = gpu::as_split(std::move(pass));
    launch.arguments.tables = tables_[launch.pass].data();
    launch.arguments.permutation = permutations_[launch.pass].data();
    for (unsigned index = 0; index < launch.groups; ++index) run_cluster(pass, launch.arguments, index);
  }

 private:
  static void run_cluster(const gpu::Pass& pass, const gpu::Arguments<>& arguments, unsigned index) {
    const gpu::Shape& shape = pass.shape;
    constexpr Real nan = std::numeric_limits<Real>::quiet_NaN();
    Tiles<Real> tiles(shape.cluster, std::vector(pass.shared_bytes / sizeof(device::Pair<Real>),
                                                 device::Pair<Real>{nan, nan}));
    Tiles<Real> received(shape.cluster);
    const auto for_each_thread = [&](const auto& run) {
      for (int member = 0; member < shape.cluster; ++member) {
        gpu::Group<AnyKernel<Real>> group({shape, pass}, arguments, index, tiles[member].data());
        group.collect_in(received[member].data());
        for (int thread = 0; thread < shape.threads; ++thread) run(group, member, thread);
      }
    };
    if (is_twiddled(pass)) {
      for_each_thread([](const auto& group, int /*member*/, int thread) { group.prepare(thread); });
    }
    received = tiles;
    for (int stage = 0; stage < shape.stage_count; ++stage) {
      for_each_thread([&](const auto& group, int member, int thread) {
        device::run_stage(AnyStage<Real>(pass, stage, member, received), thread, group.tile(), group);
      });
      if (shape.stages[stage].share != 0) tiles.swap(received);
    }
    if (shape.collected != 0) {
      for_each_thread([](const auto& group, int /*member*/, int thread) { group.store_collected(thread); });
    }
  }

  const gpu::Schedule& schedule_;
  std::vector<std::vector<std::complex<Real>>> tables_;
  std::vector<std::vector<int>> permutations_;
};

template <class Real>
Verdict check_in(const problem& request, const gpu::Limits& limits, Settings settings) {
  const detail::Problem problem = detail::validated(request);
  const gpu::Schedule schedule = gpu::plan(problem, limits);
  Emulator<Real> emulator(schedule);
  const auto run = [&](const Call& call) {
    gpu::launch_all(problem, schedule, limits.max_groups, operands_of(problem, call, call.block.data()),
                    call.block.data() + call.scratch, emulator);
  };
  settings.external_scratch = true;
  Verdict verdict = check(run, request, settings, schedule.scratch_bytes);
  if (!verdict.failure.empty()) verdict.failure += "\nby " + gpu::describe(schedule);
  return verdict;
}

template <class Real>
Verdict check_job_in(const AnyJob& job, const gpu::Limits& limits, const Settings& settings) {
  const detail::Problem problem = problem_of(job);
  const detail::Filter* const filter =
      problem.job != nullptr && problem.job->filter ? &*problem.job->filter : nullptr;
  const detail::Problem preparation = filter != nullptr ? detail::validated(filter->preparation) : problem;
  const gpu::Schedule schedule = gpu::plan(problem, limits);
  const gpu::Schedule preparing = filter != nullptr ? gpu::plan(preparation, limits) : gpu::Schedule{};
  Emulator<Real> emulator(schedule), preparer(preparing);
  const auto run = [&](const JobCall& call) {
    std::byte* const block = call.block.data();
    Call to_prepare = call;
    to_prepare.in = call.filter;
    to_prepare.out = call.prepared;
    gpu::launch_all(preparation, preparing, limits.max_groups, operands_of(preparation, to_prepare, block),
                    block + call.scratch, preparer);
    detail::Operands operands = operands_of(problem, call, block);
    operands.filter = block + call.prepared;
    gpu::launch_all(problem, schedule, limits.max_groups, operands, block + call.scratch, emulator);
  };
  Verdict verdict = check_job(run, job, settings, std::max(schedule.scratch_bytes, preparing.scratch_bytes),
                              filter != nullptr ? filter->bytes : 0);
  if (!verdict.failure.empty()) verdict.failure += "\nby " + gpu::describe(schedule);
  return verdict;
}

}  // namespace

Verdict check_emulated_job(const AnyJob& job, const gpu::Limits& limits, const Settings& settings) {
  return definition_of(job).precision == precision::f32 ? check_job_in<float>(job, limits, settings)
                                                        : check_job_in<double>(job, limits, settings);
}

Verdict check_emulated(const problem& problem, const gpu::Limits& limits, const Settings& settings) {
  return problem.precision == precision::f32 ? check_in<float>(problem, limits, settings)
                                             : check_in<double>(problem, limits, settings);
}

}  // namespace anyfft::verify
