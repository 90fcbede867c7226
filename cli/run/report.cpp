#include "report.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <iomanip>
#include <sstream>
#include <string>
#include <system_error>
#include <vector>

#include "verify/problems.hpp"

namespace anyfft::cli {
namespace {

struct Line {
  std::string shape, placement;
  std::uint64_t plans = 0, planning_nanoseconds = 0, calls = 0, call_nanoseconds = 0;

  void add(const run::Row& row) {
    plans += row.plans.count;
    planning_nanoseconds += row.plans.nanoseconds;
    calls += row.calls.count;
    call_nanoseconds += row.calls.nanoseconds;
  }
};

std::string kind_text(const run::Shape& shape) {
  if (shape.kind == ANYFFT_REAL_FORWARD) return "r2c";
  if (shape.kind == ANYFFT_REAL_BACKWARD) return "c2r";
  if (shape.kind != ANYFFT_REAL_TO_REAL) return "c2c";
  std::string text;
  for (int i = 0; i < shape.rank; ++i)
    text.append(i == 0 ? "" : "x").append(verify::r2r_names.at(shape.r2r_kinds.at(i)));
  return text;
}

// As the other subcommands take it.
std::string shape_text(const run::Shape& shape) {
  std::string text = kind_text(shape) + (shape.precision == ANYFFT_F32 ? ",f32" : ",f64");
  for (int i = 0; i < shape.rank; ++i) text += (i == 0 ? ',' : 'x') + std::to_string(shape.lengths.at(i));
  return text + ',' + std::to_string(shape.batch);
}

std::vector<Line> lines_of(const run::Tally& tally) {
  std::vector<Line> lines;
  Line total{"total", ""};
  const auto add = [&](const run::Row& row, const std::string& shape, const char* placement) {
    lines.push_back({shape, placement});
    lines.back().add(row);
    total.add(row);
  };
  const auto is_used = [](const run::Row& row) { return row.plans.count + row.calls.count != 0; };
  for (const run::Row& row : tally.rows) {
    if (is_used(row)) add(row, shape_text(row.shape), row.shape.placement == ANYFFT_IN_PLACE ? "yes" : "no");
  }
  std::ranges::sort(lines, std::greater{},
                    [](const Line& line) { return line.planning_nanoseconds + line.call_nanoseconds; });
  if (is_used(tally.others)) add(tally.others, "others", "");
  if (!lines.empty()) lines.push_back(total);
  return lines;
}

double milliseconds(std::uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1e6; }

}  // namespace

const run::Tally& share_tally() {
  // A file with no name leaves nothing behind. It must not take the place of a closed standard stream.
  const int first = memfd_create("anyfft-tally", MFD_CLOEXEC);
  const int file = fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(first);
  void* const memory = ftruncate(file, sizeof(run::Tally)) == 0
                           ? mmap(nullptr, sizeof(run::Tally), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                           : MAP_FAILED;
  if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "anyfft: --report");
  auto& tally = *static_cast<run::Tally*>(memory);
  tally.mark = run::Tally::expected_mark;
  const std::string path = "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(file);
  setenv(run::tally_variable, path.c_str(), 1);
  return tally;
}

void print_report(const run::Tally& tally, std::ostream& out) {
  const std::vector<Line> lines = lines_of(tally);
  if (lines.empty()) {
    out << "anyfft: no transform reached AnyFFT\n";
    return;
  }
  int width = 0;
  for (const Line& line : lines) width = std::max(width, static_cast<int>(line.shape.size()));
  std::ostringstream text;  // Written at once, as other ranks of a job may be reporting too.
  text << "anyfft: the program's transforms\n" << std::fixed << std::setprecision(3);
  const auto print = [&](const std::string& shape, const auto&... columns) {
    text << std::left << std::setw(width) << shape << std::right;
    ((text << ' ' << std::setw(12) << columns), ...) << '\n';
  };
  print("shape", "in place", "plans", "planning ms", "calls", "calls ms");
  for (const Line& line : lines) {
    print(line.shape, line.placement, line.plans, milliseconds(line.planning_nanoseconds), line.calls,
          milliseconds(line.call_nanoseconds));
  }
  out << text.view();
}

}  // namespace anyfft::cli
