// anyfft bench: the time of one call, and that of other libraries on the same arrays.
#include <cmath>
#include <cstring>
#include <iomanip>
#include <thread>

#include "each_shape.hpp"
#include "sycl.hpp"
#include "verify/cuda.hpp"
#include "verify/peers.hpp"
#include "verify/problems.hpp"
#include "verify/reference.hpp"
#include "verify/shapes.hpp"

namespace anyfft::cli {
namespace {

using verify::Timer;

constexpr int rounds = 15;
constexpr std::size_t page_bytes = 4096;

// The input and the output, in the engine's memory.
class Arrays {
 public:
  Arrays(const problem& problem, const options& options) : problem_(problem), options_(options) {
    // The output starts half a page on, so that stores do not alias the loads that follow them.
    const std::size_t gap = problem.placement == placement::in_place
                                ? 0
                                : (bytes(false) / page_bytes + 1) * page_bytes + page_bytes / 2;
    const std::size_t all = std::max(bytes(false), gap + bytes(true)) + page_bytes;
    if (on_gpu()) stream_ = verify::cuda_stream();
    memory_ = on_gpu() ? verify::device_memory(all)
              : on_queue()
                  ? sycl_queue().allocate(all)
                  : std::shared_ptr<std::byte>(new std::byte[all](), std::default_delete<std::byte[]>());
    in = memory_.get() + -reinterpret_cast<std::uintptr_t>(memory_.get()) % page_bytes;
    out = static_cast<std::byte*>(in) + gap;
  }

  [[nodiscard]] bool on_gpu() const { return options_.engine == engine::cuda; }
  [[nodiscard]] bool on_queue() const { return options_.engine == engine::sycl; }
  [[nodiscard]] void* stream() const { return stream_.get(); }

  // Bins are those of random reals, since libraries differ on any others.
  template <class Real>
  void fill() const {
    std::vector<Real> reals(bytes(takes_bins()) / sizeof(Real));
    verify::Random random(1);
    for (Real& value : reals) value = static_cast<Real>(random.real());
    copy(takes_bins() ? out : in, reals.data(), bytes(takes_bins()));
    if (takes_bins()) turn_output_into_bins();
  }

  // Rows of reals may have gaps, in which a library may leave anything. So they are seen through their bins.
  template <class Real>
  [[nodiscard]] std::vector<Real> result() const {
    if (takes_bins()) turn_output_into_bins();
    std::vector<Real> reals(bytes(!takes_bins()) / sizeof(Real));
    copy(reals.data(), takes_bins() ? in : out, bytes(!takes_bins()));
    return reals;
  }

  void *in, *out;

 private:
  [[nodiscard]] std::size_t bytes(bool output) const { return verify::side_bytes(problem_, output); }
  [[nodiscard]] bool takes_bins() const { return problem_.kind == kind::real_backward; }

  void turn_output_into_bins() const {
    plan(verify::forward_problem(problem_), options_).execute(out, in, {stream()});
  }

  void copy(void* to, const void* from, std::size_t count) const {
    if (on_gpu()) {
      verify::cu("cuMemcpyAsync", to, from, count, stream());
      verify::cu("cuStreamSynchronize", stream());
    } else if (on_queue()) {
      sycl_queue().copy(to, from, count);
    } else {
      std::memcpy(to, from, count);
    }
  }

  const problem& problem_;
  const options& options_;
  std::shared_ptr<std::byte> stream_, memory_;
};

// The host's clock sees the calls and one wait for the last of them.
template <class Call>
Timer queue_timer(const Call& call) {
  return [call](std::int64_t calls) {
    return verify::host_timer([&] {
      for (std::int64_t i = 0; i < calls; ++i) call();
      sycl_queue().wait();
    })(1);
  };
}

struct Peer {
  const char* name;
  std::function<Timer()> make_timer;
};

std::vector<Peer> peers_on(const Arrays& arrays, const problem& problem, int threads) {
  if (arrays.on_queue()) return {};
  if (arrays.on_gpu()) {
    return {{"cuFFT", [&] { return verify::cufft_timer(problem, arrays.in, arrays.out, arrays.stream()); }}};
  }
  return {{"FFTW", [&, threads] { return verify::fftw_timer(problem, arrays.in, arrays.out, threads, ""); }},
          {"MKL", [&, threads] { return verify::mkl_timer(problem, arrays.in, arrays.out, threads); }}};
}

// The relative difference of each timer's result from the first's.
template <class Real>
std::vector<double> differences(const std::vector<Timer>& timers, const Arrays& arrays) {
  std::vector<Real> first;
  std::vector<double> found;
  for (const Timer& timer : timers) {
    arrays.fill<Real>();
    timer(arrays.on_gpu() ? 0 : 1);  // A device's timer starts with a call that it does not time.
    const std::vector<Real> result = arrays.result<Real>();
    if (first.empty()) first = result;
    verify::ErrorSum sum;
    for (std::size_t i = 0; i < result.size(); ++i) sum.add(result[i], first[i]);
    found.push_back(sum.relative());
  }
  return found;
}

// Libraries take turns, unless one's idle threads would spin beside the next.
std::vector<double> seconds_of(const std::vector<Timer>& timers, bool have_threads) {
  if (!have_threads || timers.size() == 1) return verify::best_seconds(timers, rounds);
  std::vector<double> seconds;
  for (const Timer& timer : timers) {
    std::this_thread::sleep_for(std::chrono::milliseconds(250));  // Intel's OpenMP spins for 200.
    seconds.push_back(verify::best_seconds({timer}, rounds)[0]);
  }
  return seconds;
}

void report_time(const plan& plan, double seconds, double bytes, Report& report) {
  const problem& problem = plan.problem();
  const double points = points_of(problem.axes);
  const double flops =
      (problem.kind == kind::forward ? 5 : 2.5) * points * std::log2(points) * points_of(problem.batch);
  report.json.update({{"recipe", plan.recipe()},
                      {"seconds", seconds},
                      {"flops_per_second", flops / seconds},
                      {"bytes_per_second", bytes / seconds}});
  report.text << std::fixed << std::right << std::setw(12) << seconds * 1e6 << " us" << std::setprecision(1)
              << std::setw(10) << flops / seconds / 1e9 << " Gflop/s" << std::setw(9) << bytes / seconds / 1e9
              << " GB/s";
}

void report_peers(Report& report) {
  for (const Json& peer : report.json["peers"]) {
    report.text << "\n  " << std::left << std::setw(6) << peer["name"].get<std::string>();
    if (peer.contains("reason")) {
      report.text << "was not timed: " << peer["reason"].get<std::string>();
      continue;
    }
    report.text << std::right << std::fixed << std::setprecision(3) << std::setw(12)
                << peer["seconds"].get<double>() * 1e6 << " us: AnyFFT is " << std::setprecision(2)
                << peer["speed"].get<double>() << " times as fast, and the results differ by "
                << std::scientific << std::setprecision(0) << peer["difference"].get<double>();
  }
}

template <class Real>
void bench_shape(const problem& problem, const options& options, bool compares, Report& report) {
  const double bytes = static_cast<double>(verify::side_bytes(problem, false)) +
                       static_cast<double>(verify::side_bytes(problem, true));
  require_memory(bytes * (compares ? 2 : 1.5));
  const plan plan(problem, options);
  const Arrays arrays(problem, options);
  const auto call = [&] { plan.execute(arrays.in, arrays.out, {arrays.stream()}); };
  std::vector<Timer> timers{arrays.on_gpu()     ? verify::device_timer(arrays.stream(), call)
                            : arrays.on_queue() ? queue_timer(call)
                                                : verify::host_timer(call)};
  const int threads = options.threads != 0 ? options.threads : static_cast<int>(host().threads);
  Json peers = Json::array();
  for (const Peer& peer : compares ? peers_on(arrays, problem, threads) : std::vector<Peer>()) {
    peers.push_back({{"name", peer.name}});
    try {
      timers.push_back(peer.make_timer());
    } catch (const verify::NoPeer& absence) {
      peers.back()["reason"] = absence.what();
    }
  }

  const std::vector<double> apart = compares ? differences<Real>(timers, arrays) : std::vector<double>();
  arrays.fill<Real>();
  const std::vector<double> seconds = seconds_of(timers, !arrays.on_gpu() && threads > 1);
  report_time(plan, seconds[0], bytes, report);
  if (!compares) return;
  if (arrays.on_gpu()) report.text << " on the GPU";
  std::size_t i = 0;
  for (Json& peer : peers) {
    if (peer.contains("reason")) continue;
    ++i;
    peer.update({{"seconds", seconds[i]}, {"speed", seconds[i] / seconds[0]}, {"difference", apart[i]}});
  }
  report.json["peers"] = peers;
  report_peers(report);
}

bool has_gpu_and_cufft() try {
  verify::require_cufft();
  const plan trial(dense(precision::f32, kind::forward, {2}), {.engine = engine::cuda});
  return true;
} catch (const std::runtime_error&) {
  return false;
}

}  // namespace

int bench(const Arguments& arguments) {
  std::vector engines{arguments.options.engine};
  if (arguments.compare && !arguments.names_engine && has_gpu_and_cufft()) engines.push_back(engine::cuda);
  return for_each_shape(
      arguments, engines, [&](const problem& problem, const options& options, Report& report) {
        (problem.precision == precision::f32 ? bench_shape<float> : bench_shape<double>)(problem, options,
                                                                                         arguments.compare,
                                                                                         report);
      });
}

}  // namespace anyfft::cli
