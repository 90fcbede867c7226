// What the benchmark programs share: options, timing and the table of results.
#pragma once

#include <cstdint>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

#include "cases.hpp"
#include "verify/timing.hpp"

namespace anyfft::bench {

using verify::best_seconds, verify::host_timer, verify::Timer;

inline constexpr Sweep cpu_sweep{.count = 400, .batched_percent = 65, .batch_points = {2000, 500000}};
inline constexpr Sweep gpu_sweep{.count = 200, .batched_percent = 90, .batch_points = {1 << 20, 30000000}};

// What differs between the programs.
struct Suite {
  std::string csv;                 // The default list of cases.
  std::vector<std::string> peers;  // Those that --peers may name.
  Range random_range;              // Of random lengths, by default.
  Sweep sweep;
  std::int64_t random_bytes = 0;  // The input size that sets a random length's batch; 0 is one transform.
};

struct Options {
  std::vector<Case> cases;
  std::vector<std::string> peers;
  int threads = 1;
  int rounds = 15;
  bool recipes = false;
  bool one_shot = false;      // Each call creates, commits, computes and frees a DFTI descriptor.
  bool through_fftw = false;  // AnyFFT is called through FFTW's interface.
  bool first_plans = false;   // In place of the cases.
  std::string csv;            // Where to write the results.
  std::string mkl = "libmkl_rt.so.2";
  std::string wisdom;
};

// Parses the command line and calls `run`. Returns main's status, after printing help or an error.
int run_suite(int argc, char** argv, const Suite& suite, const std::function<void(const Options&)>& run);

// Prints each row as it comes. A speed is a time divided by AnyFFT's, so above 1 AnyFFT is faster.
class Table {
 public:
  // `others` are timed beside the peers but do not compete, as a copy of the same bytes.
  explicit Table(const Options& options, std::vector<std::string> others = {});

  // `seconds` are AnyFFT's, the peers' and the others', in that order.
  void add(const Case& each, const std::vector<double>& seconds, double commit_seconds,
           const std::string& recipe);
  // Geometric means of the speeds, by group and overall.
  void print_means() const;

 private:
  struct Row {
    std::string group;
    std::vector<double> speeds;  // Against each column, and then the fastest peer.
    double commit_seconds;
  };

  const Options& options_;
  std::vector<std::string> columns_;
  std::vector<Row> rows_;
  std::ofstream csv_;
};

// Fills and prints a table, with the function for each case's precision.
using Measure = void(const Options& options, const Case& each, Table& table);
void tabulate(const Options& options, Measure* f32, Measure* f64);

}  // namespace anyfft::bench
