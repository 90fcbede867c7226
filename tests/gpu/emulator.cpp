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
  using Position = unsigned;
  const gpu::Shape& shape;
};

template <class Real>
using Tiles = std::vector<std::vector<device::Pair<Real>>>;

template <class Real>
struct AnyStep {
  static constexpr int max_radix = 2 * gpu::max_radix, max_held = 16;

  AnyStep(const gpu::Shape& shape, int index, int member, Tiles<Real>& received)
      : step(shape.steps[index]),
        threads(shape.threads),
        is_first(index == 0),
        is_last(index + 1 == shape.step_count),
        has_barrier(step.share != 0 || (is_last && shape.gathered != 0) ||
                    (is_first && (shape.in.twiddled || shape.out.twiddled))),
        member(member),
        received(received) {}

  const device::Step& step;
  int threads;
  bool is_first, is_last, has_barrier;
  int member;
  Tiles<Real>& received;  // The members run in turn, so what they send is kept apart until all have.

  static void loaded() {}
  static void await_vacancy() {}
  void send(int to, int slot, device::Complex<Real> x) const { device::write(&received.at(to).at(slot), x); }

  void butterfly(device::Complex<Real>* x) const {
    static constexpr auto all = by_radix(std::make_integer_sequence<int, max_radix>{});
    all.at(step.radix - 1).at(has_reals(step.butterfly) ? static_cast<std::size_t>(step.butterfly) : 0)(x);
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
    const gpu::Pass& pass = schedule_.passes[launch.pass];
    const gpu::Shape shape =
        gpu::is_misaligned(pass.shape, launch, sizeof(Real)) ? gpu::in_parts(pass.shape) : pass.shape;
    launch.arguments.tables = tables_[launch.pass].data();
    launch.arguments.permutation = permutations_[launch.pass].data();
    for (unsigned index = 0; index < launch.groups; ++index)
      run_cluster(pass, shape, launch.arguments, index);
  }

 private:
  static void run_cluster(const gpu::Pass& pass, const gpu::Shape& shape, const gpu::Arguments<>& arguments,
                          unsigned index) {
    constexpr Real nan = std::numeric_limits<Real>::quiet_NaN();
    Tiles<Real> tiles(shape.cluster, std::vector(pass.shared_bytes / sizeof(device::Pair<Real>),
                                                 device::Pair<Real>{nan, nan}));
    Tiles<Real> received(shape.cluster);
    const auto for_each_thread = [&](const auto& run) {
      for (int member = 0; member < shape.cluster; ++member) {
        gpu::Group<AnyKernel<Real>> group({shape}, arguments, index, tiles[member].data());
        group.use_memory(tiles[member].data(), received[member].data());
        for (int thread = 0; thread < shape.threads; ++thread) run(group, member, thread);
      }
    };
    if (shape.in.twiddled || shape.out.twiddled) {
      for_each_thread([](const auto& group, int /*member*/, int thread) { group.prepare_twiddles(thread); });
    }
    received = tiles;
    for (int step = 0; step < shape.step_count; ++step) {
      for_each_thread([&](const auto& group, int member, int thread) {
        device::run_step(AnyStep<Real>(shape, step, member, received), thread, group.tile(), group);
      });
      if (shape.steps[step].share != 0) tiles.swap(received);
    }
    if (shape.gathered != 0) {
      for_each_thread([](const auto& group, int /*member*/, int thread) { group.store_gathered(thread); });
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

}  // namespace

Verdict check_emulated(const problem& problem, const gpu::Limits& limits, const Settings& settings) {
  return problem.precision == precision::f32 ? check_in<float>(problem, limits, settings)
                                             : check_in<double>(problem, limits, settings);
}

}  // namespace anyfft::verify
