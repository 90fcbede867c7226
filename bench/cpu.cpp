// The CPU engine, through the DFTI API, beside FFTW and MKL. Real-to-real cases go through FFTW's API,
// as all do on request.
#include <algorithm>
#include <anyfft/plan.hpp>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <sstream>
#include <thread>

#include "suite.hpp"
#include "verify/check.hpp"
#include "verify/peers.hpp"
#include "verify/problems.hpp"

namespace anyfft::bench {
namespace {

constexpr std::size_t page_bytes = 4096;

// Out of place, the output starts half a page on from the input, so that placement is the same in every run
// and stores do not alias the loads that follow them.
template <class Real>
struct Arrays {
  explicit Arrays(const Case& each) {
    const auto whole_pages = [](std::size_t bytes) { return (bytes / page_bytes + 1) * page_bytes; };
    const std::size_t gap = each.in_place() ? 0 : whole_pages(each.bytes(false)) + page_bytes / 2;
    const std::size_t bytes = std::max(each.bytes(false), gap + each.bytes(true));
    block.reset(static_cast<Real*>(std::aligned_alloc(page_bytes, whole_pages(bytes))));
    if (block == nullptr) throw std::runtime_error(each.text + ": too little memory");
    in = {block.get(), each.bytes(false) / sizeof(Real)};
    out = {block.get() + gap / sizeof(Real), each.bytes(true) / sizeof(Real)};
  }

  std::unique_ptr<Real, void (*)(void*)> block{nullptr, std::free};
  std::span<Real> in, out;
};

// Bins are those of random reals, since libraries differ on any others.
template <class Real>
void fill_input(const Case& each, const Arrays<Real>& arrays) {
  const bool bins = each.problem.kind == kind::real_backward;
  verify::Random random(1);
  for (Real& value : bins ? arrays.out : arrays.in) value = static_cast<Real>(random.real());
  if (bins)
    plan(verify::forward_problem(each.problem))
        .execute(arrays.out.data(), static_cast<void*>(arrays.in.data()));
}

template <class Real>
double relative_difference(std::span<const Real> a, std::span<const Real> b) {
  verify::ErrorSum sum;
  for (std::size_t i = 0; i < a.size(); ++i) sum.add(a[i], b[i]);
  return sum.relative();
}

// Waits until the last library's threads have stopped spinning, and wakes this one's.
Timer with_threads_to_itself(const Timer& timer) {
  return [timer](std::int64_t calls) {
    std::clock_t used = 0;
    do {
      const std::clock_t before = std::clock();
      std::this_thread::sleep_for(std::chrono::milliseconds(4));
      used = std::clock() - before;
    } while (used > CLOCKS_PER_SEC / 2000);
    timer(1);
    return timer(calls);
  };
}

template <class Real>
void measure(const Options& options, const Case& each, Table& table) {
  const Arrays<Real> arrays(each);
  void *const in = arrays.in.data(), *const out = arrays.out.data();
  clear_plan_cache();
  std::optional<plan> made;
  const double commit_seconds =
      host_timer([&] { made.emplace(each.problem, anyfft::options{.threads = options.threads}); })(1);
  const std::string recipe = made->recipe();
  const auto dfti_timer = [&](const std::string& library) {
    return verify::dfti_timer(library, each.problem, in, out, options.threads, options.one_shot);
  };
  std::vector<Timer> timers(1);
  for (const std::string& peer : options.peers) {
    timers.push_back(peer == "fftw"
                         ? verify::fftw_timer(each.problem, in, out, options.threads, options.wisdom)
                         : dfti_timer(options.mkl));
  }
  timers[0] = options.through_fftw || each.problem.kind == kind::real_to_real
                  ? verify::own_fftw_timer(ANYFFT_FFTW, each.problem, in, out)
                  : dfti_timer("libanyfft_dfti.so");

  fill_input(each, arrays);
  if (each.problem.kind == kind::real_backward && each.problem.axes.size() > 1 && !each.in_place()) {
    for (Timer& timer : timers) {  // FFTW destroys this input.
      timer = [&, timer, input = std::vector(arrays.in.begin(), arrays.in.end())](std::int64_t calls) {
        std::ranges::copy(input, arrays.in.begin());
        return timer(calls);
      };
    }
  }

  // Wide enough for two libraries' errors on a few points, and far below any mistake.
  const double tolerance = 8 * verify::error_bound(each.problem.precision, verify::lengths_of(each.problem));
  std::vector<Real> result;
  for (std::size_t i = 0; i < timers.size(); ++i) {
    std::ranges::fill(arrays.out, std::numeric_limits<Real>::quiet_NaN());
    if (each.in_place()) fill_input(each, arrays);
    timers[i](1);
    each.zero_gaps(arrays.out);
    if (i == 0) {
      result.assign(arrays.out.begin(), arrays.out.end());
    } else if (const double difference = relative_difference<Real>(result, arrays.out);
               !(difference <= tolerance)) {
      // Some peers lose a few digits on large primes. Then the reference decides.
      std::ostringstream report;
      report << each.text << ": " << options.peers[i - 1] << " differs from AnyFFT by " << difference;
      const verify::Verdict verdict =
          verify::check(verify::Target({.threads = options.threads}), each.problem);
      if (!verdict.failure.empty() || !(difference <= 1000 * tolerance)) {
        throw std::runtime_error(report.str() + "; recipe " + recipe + "\n" + verdict.failure);
      }
      std::cerr << report.str() << ", and AnyFFT from the reference by " << verdict.error << '\n';
    }
    if (options.threads > 1) timers[i] = with_threads_to_itself(timers[i]);
  }
  table.add(each, best_seconds(timers, options.rounds), commit_seconds, recipe);
}

// As in a program that keeps meeting new lengths, in no order.
void time_first_plans() {
  constexpr int lengths = 1998, coprime_step = 733;
  for (const kind each : {kind::forward, kind::real_forward}) {
    for (const precision real : verify::precisions) {
      std::vector<double> seconds;
      for (int i = 0; i < lengths; ++i) {
        const problem request = dense(real, each, {2 + i * coprime_step % lengths});
        seconds.push_back(host_timer([&] { const plan made(request); })(1));
      }
      std::ranges::sort(seconds);
      std::cout << (each == kind::forward ? "c2c," : "r2c,") << (real == precision::f32 ? "f32" : "f64")
                << ": the median first plan takes " << seconds[lengths / 2] * 1e6 << " microseconds\n";
    }
  }
}

void run(const Options& options) {
  if (options.first_plans) return time_first_plans();
  setenv("MKL_NUM_THREADS", std::to_string(options.threads).c_str(), 1);
  if (options.threads == 1) setenv("MKL_THREADING_LAYER", "SEQUENTIAL", 0);
  setenv("KMP_BLOCKTIME", "1", 0);  // Milliseconds that idle OpenMP threads spin.
  tabulate(options, measure<float>, measure<double>);
}

}  // namespace
}  // namespace anyfft::bench

int main(int argc, char** argv) {
  return anyfft::bench::run_suite(
      argc, argv, {ANYFFT_CASES "/cpu.csv", {"fftw", "mkl"}, {10, 1000000}, anyfft::bench::cpu_sweep},
      anyfft::bench::run);
}
