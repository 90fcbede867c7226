// What the benchmark programs share: cases, options, timing and the table of results.
#pragma once

#include <anyfft/problem.hpp>
#include <chrono>
#include <cstdint>
#include <fstream>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace anyfft::bench {

// A row of a suite's CSV file. Every case is out of place and unscaled.
struct Case {
  std::string group;
  std::string text;  // "c2c,f32,256x256,1,packed"
  anyfft::problem problem;

  // The arrays have no gaps.
  [[nodiscard]] std::size_t bytes(bool output) const;
};

// What differs between the programs.
struct Suite {
  std::string csv;                                     // The default list of cases.
  std::vector<std::string> peers;                      // Those that --peers may name.
  std::pair<std::int64_t, std::int64_t> random_range;  // Of random lengths, by default.
  std::int64_t random_bytes = 0;  // The input size that sets a random length's batch; 0 is one transform.
};

struct Options {
  std::vector<Case> cases;
  std::vector<std::string> peers;
  int threads = 1;
  int rounds = 15;
  bool recipes = false;
  bool one_shot = false;  // Each call creates, commits, computes and frees a DFTI descriptor.
  std::string csv;        // Where to write the results.
  std::string mkl = "libmkl_rt.so.2";
  std::string wisdom;
};

// Parses the command line and calls `run`. Returns main's status, after printing help or an error.
int run_suite(int argc, char** argv, const Suite& suite, const std::function<void(const Options&)>& run);

// Makes `calls` calls, and returns the seconds that they took in all.
using Timer = std::function<double(std::int64_t calls)>;

// For a call that returns when its work is done.
template <class Call>
Timer host_timer(const Call& call) {
  return [call](std::int64_t calls) {
    const auto start = std::chrono::steady_clock::now();
    for (std::int64_t i = 0; i < calls; ++i) call();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
}

// The seconds of one call of each timer: the best of `rounds` alternated rounds, or of 3 if the calls take
// over 50 ms.
std::vector<double> best_seconds(const std::vector<Timer>& timers, int rounds);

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

}  // namespace anyfft::bench
