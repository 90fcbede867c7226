// oneapi::mkl::dft on out-of-order CPU queues and shared USM: ours beside Intel's, on one thread.
#include <algorithm>
#include <anyfft/plan.hpp>
#include <limits>
#include <stdexcept>

#include "timer.hpp"
#include "verify/problems.hpp"

namespace anyfft::bench {
namespace {

// Libraries differ on bins that are not conjugate-even. Real values that repeat in every row are.
template <class Array>
void fill_input(const problem& problem, Array& in) {
  verify::Random random(1);
  const std::size_t row = 2 * (problem.axes.back().length / 2 + 1);
  for (std::size_t i = 0; i < in.size(); ++i) {
    const bool bins = problem.kind == kind::real_backward;
    in[i] = bins && i >= row ? in[i - row] : bins && i % 2 == 1 ? 0 : random.real();
  }
}

template <class Real>
void measure(const Options& options, const Case& each, Table& table) {
  sycl::queue queue(sycl::cpu_selector_v), intels_queue(queue.get_context(), queue.get_device());
  const sycl::usm_allocator<Real, sycl::usm::alloc::shared, 64> shared(queue);
  std::vector in(each.bytes(false) / sizeof(Real), Real{}, shared);
  std::vector out(each.bytes(true) / sizeof(Real), Real{}, shared);
  fill_input(each.problem, in);

  clear_plan_cache();
  std::vector<Timer> timers;
  const double commit_seconds =
      host_timer([&] { timers.push_back(our_timer(queue, each.problem, in.data(), out.data())); })(1);
  timers.push_back(intel_timer(intels_queue, each.problem, in.data(), out.data()));

  timers[0](1);
  const std::vector<Real> ours(out.begin(), out.end());
  std::ranges::fill(out, std::numeric_limits<Real>::quiet_NaN());
  timers[1](1);
  verify::ErrorSum difference;
  for (std::size_t i = 0; i < out.size(); ++i) difference.add(ours[i], out[i]);
  if (!(difference.relative() <=
        100 * verify::error_bound(each.problem.precision, verify::lengths_of(each.problem)))) {
    throw std::runtime_error(each.text + ": the two results differ");
  }
  table.add(each, best_seconds(timers, options.rounds), commit_seconds,
            plan(each.problem, {.threads = 1}).recipe());
}

void run(const Options& options) {
  for (const Case& each : options.cases) {
    if (each.in_place()) throw std::invalid_argument(each.text + ": this program times no case in place");
  }
  tabulate(options, measure<float>, measure<double>);
}

}  // namespace
}  // namespace anyfft::bench

int main(int argc, char** argv) {
  return anyfft::bench::run_suite(
      argc, argv, {ANYFFT_CASES "/cpu.csv", {"onemkl"}, {10, 1000000}, anyfft::bench::cpu_sweep},
      anyfft::bench::run);
}
