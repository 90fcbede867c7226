// A GPU engine beside cuFFT and a device copy.
#include <algorithm>
#include <anyfft/plan.hpp>
#include <cmath>
#include <future>
#include <iostream>
#include <optional>
#include <span>

#include "gpu_engine.hpp"
#include "suite.hpp"
#include "verify/cuda.hpp"
#include "verify/peers.hpp"
#include "verify/problems.hpp"

namespace anyfft::bench {
namespace {

using verify::cu, verify::device_timer;
using Memory = std::shared_ptr<std::byte>;

// The arrays of every case, as large as the largest.
struct Arrays {
  explicit Arrays(std::size_t bytes)
      : in(verify::device_memory(bytes)),
        out(verify::device_memory(bytes)),
        ours(verify::cuda_object("cuMemAllocHost_v2", "cuMemFreeHost", bytes)),
        theirs(verify::cuda_object("cuMemAllocHost_v2", "cuMemFreeHost", bytes)) {}

  [[nodiscard]] std::byte* output(const Case& each) const { return (each.in_place() ? in : out).get(); }

  Memory in, out;       // On the device.
  Memory ours, theirs;  // Results, on the host.
  Memory stream = gpu_engine().stream;
};

// A prime number of random values, repeated. Bins are those of random reals, since libraries differ on
// others.
template <class Real>
void fill_input(const Case& each, const Arrays& arrays) {
  static const std::vector<Real> values = [] {
    std::vector<Real> made(4000037);
    verify::Random random(1);
    for (Real& value : made) value = static_cast<Real>(random.real());
    return made;
  }();
  const bool bins = each.problem.kind == kind::real_backward;
  std::byte* const to = bins ? arrays.output(each) : arrays.in.get();
  const std::size_t bytes = each.bytes(bins), block = values.size() * sizeof(Real);
  for (std::size_t done = 0; done < bytes; done += block) {
    cu("cuMemcpyAsync", to + done, done == 0 ? static_cast<const void*>(values.data()) : to,
       std::min(block, bytes - done), arrays.stream.get());
  }
  if (bins)
    gpu_engine().execute(plan(verify::forward_problem(each.problem), gpu_engine().options), to,
                         arrays.in.get());
}

template <class Real>
double relative_difference(const Arrays& arrays, std::size_t count) {
  constexpr std::size_t parts = 8;
  const auto* const a = reinterpret_cast<const Real*>(arrays.ours.get());
  const auto* const b = reinterpret_cast<const Real*>(arrays.theirs.get());
  std::vector<std::future<std::pair<double, double>>> sums;
  sums.reserve(parts);
  for (std::size_t part = 0; part < parts; ++part) {
    sums.push_back(std::async(std::launch::async, [=] {
      double error = 0, size = 0;
      for (std::size_t i = count * part / parts; i < count * (part + 1) / parts; ++i) {
        const double expected = b[i], difference = a[i] - expected;
        error += difference * difference;
        size += expected * expected;
      }
      return std::pair(error, size);
    }));
  }
  double error = 0, size = 0;
  for (auto& sum : sums) {
    const auto [part_error, part_size] = sum.get();
    error += part_error;
    size += part_size;
  }
  return std::sqrt(error / size);
}

// Returns the seconds that it takes to make the same plan again.
template <class Real>
double measure(const Options& options, const Case& each, const Arrays& arrays, Table& table) {
  void *const in = arrays.in.get(), *const out = arrays.output(each), *const stream = arrays.stream.get();
  clear_plan_cache();
  std::optional<plan> made;
  const Timer commit = host_timer([&] { made = plan(each.problem, gpu_engine().options); });
  const double commit_seconds = commit(1), again_seconds = commit(1);
  const plan ours = made.value();
  std::vector<Timer> timers{device_timer(stream, [=] { gpu_engine().execute(ours, in, out); }),
                            verify::cufft_timer(each.problem, in, out, stream)};

  for (std::size_t i = 0; i < timers.size(); ++i) {
    fill_input<Real>(each, arrays);
    if (!each.in_place()) cu("cuMemsetD8Async", out, std::uint8_t{0xff}, each.bytes(true), stream);  // NaN.
    timers[i](0);
    auto* const result = reinterpret_cast<Real*>((i == 0 ? arrays.ours : arrays.theirs).get());
    cu("cuMemcpy", result, out, each.bytes(true));
    each.zero_gaps(std::span(result, each.bytes(true) / sizeof(Real)));
  }
  // Wide enough for two libraries' errors, and far below any mistake.
  const double tolerance = 8 * verify::error_bound(each.problem.precision, verify::lengths_of(each.problem));
  if (!(relative_difference<Real>(arrays, each.bytes(true) / sizeof(Real)) <= tolerance)) {
    throw std::runtime_error(each.text + ": the results of AnyFFT and cuFFT differ; recipe " + ours.recipe());
  }

  const std::size_t bytes = std::min(each.bytes(false), each.bytes(true));
  timers.push_back(device_timer(
      stream, [=, to = arrays.out.get()] { cu("cuMemcpyDtoDAsync_v2", to, in, bytes, stream); }));
  table.add(each, best_seconds(timers, options.rounds), commit_seconds, ours.recipe());
  return again_seconds;
}

void run(const Options& options) {
  std::string name(256, '\0');
  cu("cuDeviceGetName", name.data(), static_cast<int>(name.size()), 0);
  std::cout << name.c_str() << '\n';
  std::size_t bytes = 1;
  for (const Case& each : options.cases) bytes = std::max({bytes, each.bytes(false), each.bytes(true)});
  const Arrays arrays(bytes);

  Table table(options, {"copy"});
  std::vector<double> again;
  again.reserve(options.cases.size());
  for (const Case& each : options.cases) {
    again.push_back((each.problem.precision == precision::f32
                         ? measure<float>
                         : measure<double>)(options, each, arrays, table));
  }
  table.print_means();
  std::ranges::sort(again);
  std::cout << "Median commit when repeated: " << again.at(again.size() / 2) * 1e6 << " microseconds\n";
}

}  // namespace
}  // namespace anyfft::bench

int main(int argc, char** argv) {
  return anyfft::bench::run_suite(
      argc, argv, {ANYFFT_CASES "/gpu.csv", {"cufft"}, {100, 200000}, anyfft::bench::gpu_sweep, 512 << 20},
      anyfft::bench::run);
}
