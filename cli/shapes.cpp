// anyfft plan, verify and bench: the subcommands that take shapes.
#include "verify/shapes.hpp"

#include <unistd.h>

#include <cmath>
#include <iomanip>
#include <optional>
#include <sstream>

#include "commands.hpp"
#include "json.hpp"
#include "verify/cuda.hpp"
#include "verify/problems.hpp"

namespace anyfft::cli {
namespace {

// One shape's result, in both forms.
struct Report {
  Json json;
  std::ostringstream text;
};

using Command = void (*)(const problem& problem, const options& options, Report& report);

// Every shape is parsed before any is run. One that fails does not stop the rest.
int for_each_shape(const Arguments& arguments, Command command) {
  std::vector<verify::Shape> shapes;
  std::size_t width = 0;
  for (const std::string& text : arguments.shapes) {
    shapes.push_back(
        verify::parse_shape(text, arguments.in_place ? placement::in_place : placement::out_of_place));
    shapes.back().problem.orthonormal = arguments.orthonormal;
    width = std::max(width, shapes.back().text.size());
  }
  const bool terminal = isatty(STDERR_FILENO) != 0;
  Json results = Json::array();
  int status = 0;
  for (const verify::Shape& shape : shapes) {
    std::cerr << '[' << results.size() + 1 << '/' << shapes.size() << "] " << shape.text
              << (terminal ? "" : "\n");
    Report report{{{"shape", shape.text}, {"engine", name(arguments.options.engine)}}, {}};
    report.text << std::setprecision(3);
    try {
      command(shape.problem, arguments.options, report);
    } catch (const std::exception& error) {
      report.json["failure"] = error.what();
      report.text << "FAILED: " << error.what();
      status = failed;
    }
    if (terminal) std::cerr << "\r\33[K";
    if (!arguments.json) {
      std::cout << std::left << std::setw(static_cast<int>(width + 2)) << shape.text << report.text.view()
                << '\n'
                << std::flush;
    }
    results.push_back(report.json);
  }
  if (arguments.json) print(results);
  return status;
}

// A recipe lists its passes. The CPU engine joins them with arrows and the GPU planner with commas.
int passes_of(const plan& plan) {
  const char joint = plan.engine() == engine::cpu ? '>' : ',';
  int passes = 1, depth = 0;
  for (const char each : plan.recipe()) {
    depth += each == '(' ? 1 : each == ')' ? -1 : 0;
    if (depth == 0 && each == ';') break;
    if (depth == 0 && each == joint) ++passes;
  }
  return passes;
}

void show_plan(const problem& problem, const options& options, Report& report) {
  std::optional<plan> made;
  const double seconds = verify::host_timer([&] { made.emplace(problem, options); })(1);
  const int passes = passes_of(*made);
  report.json.update({{"recipe", made->recipe()},
                      {"passes", passes},
                      {"scratch_bytes", made->scratch_bytes()},
                      {"commit_seconds", seconds}});
  report.text << passes << (passes == 1 ? " pass, " : " passes, ") << made->scratch_bytes()
              << " bytes of scratch, planned in " << std::fixed << seconds * 1e3 << " ms\n  "
              << made->recipe();
}

double points_of(const std::vector<axis>& axes) {
  double points = 1;
  for (const axis& each : axes) points *= static_cast<double>(each.length);
  return points;
}

// Memory is granted before it is touched, so a shortage would otherwise end the process with no message.
void require_memory(double bytes) {
  if (bytes <= static_cast<double>(host().memory_bytes)) return;
  throw std::runtime_error("this needs about " + std::to_string(std::llround(bytes / 1e9)) +
                           " GB of host memory, which the machine does not have");
}

std::unique_ptr<verify::Target> target_for(const options& options) {
  if (options.engine == engine::cuda) return std::make_unique<verify::Gpu>();
  return std::make_unique<verify::Target>(options);
}

// As measured. The reference takes a convolution for prime factors above 61.
double checker_bytes(const problem& problem) {
  double bytes = 250 * points_of(problem.axes) * points_of(problem.batch);
  for (std::int64_t length : verify::logical_lengths(problem)) {
    if (problem.kind == kind::real_to_real) bytes += 1000 * static_cast<double>(length);
    for (int factor = 2; factor <= 61; ++factor) {
      while (length % factor == 0) length /= factor;
    }
    bytes += 750 * static_cast<double>(length);
  }
  return bytes;
}

void verify_shape(const problem& problem, const options& options, Report& report) {
  require_memory(checker_bytes(problem));
  report.json["recipe"] = plan(problem, options).recipe();
  std::vector problems{problem};
  if (problem.kind == kind::forward) problems.emplace_back(problem).kind = kind::backward;
  verify::Verdict worst;
  for (const anyfft::problem& each : problems) {
    const verify::Verdict verdict = verify::check(*target_for(options), each);
    if (!verdict.failure.empty()) throw std::runtime_error(verdict.failure);
    if (verdict.error >= worst.error) worst = verdict;
  }
  report.json.update({{"error", worst.error}, {"bound", worst.bound}});
  report.text << "ok: the error is " << worst.error << ", within " << worst.bound;
}

template <class Real>
double seconds_of(const plan& plan, const options& options) {
  constexpr int rounds = 15;
  constexpr std::size_t page_bytes = 4096;
  // The output starts half a page on, so that stores do not alias the loads that follow them.
  const std::size_t in_bytes = verify::side_bytes(plan.problem(), false);
  const std::size_t out = plan.problem().placement == placement::in_place
                              ? 0
                              : (in_bytes / page_bytes + 1) * page_bytes + page_bytes / 2;
  const std::size_t bytes = std::max(in_bytes, out + verify::side_bytes(plan.problem(), true));
  std::vector<Real> reals((bytes + page_bytes) / sizeof(Real));
  verify::Random random(1);
  for (Real& value : reals) value = static_cast<Real>(random.real());
  const std::size_t padding = -reinterpret_cast<std::uintptr_t>(reals.data()) % page_bytes;

  double seconds = 0;
  const auto time = [&](std::byte* memory, void* stream) {
    const auto call = [&] {
      plan.execute(static_cast<void*>(memory), static_cast<void*>(memory + out), {stream});
    };
    const bool on_gpu = options.engine == engine::cuda;
    seconds = verify::best_seconds({on_gpu ? verify::device_timer(stream, call) : verify::host_timer(call)},
                                   rounds)[0];
  };
  target_for(options)->lend(std::as_writable_bytes(std::span(reals)).subspan(padding, bytes), time);
  return seconds;
}

void bench_shape(const problem& problem, const options& options, Report& report) {
  const double bytes = static_cast<double>(verify::side_bytes(problem, false)) +
                       static_cast<double>(verify::side_bytes(problem, true));
  require_memory(problem.placement == placement::in_place ? bytes / 2 : bytes);
  const plan plan(problem, options);
  const double seconds =
      (problem.precision == precision::f32 ? seconds_of<float> : seconds_of<double>)(plan, options);
  const double points = points_of(problem.axes);
  const double flops =
      (problem.kind == kind::forward ? 5 : 2.5) * points * std::log2(points) * points_of(problem.batch);
  report.json.update({{"recipe", plan.recipe()},
                      {"seconds", seconds},
                      {"flops_per_second", flops / seconds},
                      {"bytes_per_second", bytes / seconds}});
  report.text << std::fixed << std::setw(12) << seconds * 1e6 << " us" << std::setprecision(1)
              << std::setw(10) << flops / seconds / 1e9 << " Gflop/s" << std::setw(9) << bytes / seconds / 1e9
              << " GB/s";
}

}  // namespace

int show_plans(const Arguments& arguments) { return for_each_shape(arguments, show_plan); }
int verify(const Arguments& arguments) { return for_each_shape(arguments, verify_shape); }
int bench(const Arguments& arguments) { return for_each_shape(arguments, bench_shape); }

}  // namespace anyfft::cli
