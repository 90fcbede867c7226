// The command line and the cases that it selects.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <optional>
#include <regex>

#include "suite.hpp"

namespace anyfft::bench {

int run_suite(int argc, char** argv, const Suite& suite, const std::function<void(const Options&)>& run) try {
  Options options{.cases = {}, .peers = suite.peers, .csv = {}, .wisdom = ANYFFT_WISDOM};
  std::vector<std::string> texts;
  std::string list = suite.csv, filter;
  int random_count = 0;
  std::uint64_t seed = 1;
  std::optional<std::uint64_t> sweep_seed;
  Range range = suite.random_range;

  CLI::App app("Times AnyFFT beside other libraries, and checks every result.");
  app.option_defaults()->always_capture_default();
  const CLI::Range positive(1, std::numeric_limits<int>::max());
  app.add_option(
      "cases", texts,
      "Instead of the list: c2c,f32,1000 or r2c,f64,64x48,10,inplace or c2r,f32,75,99,interleaved");
  app.add_option("--list", list, "A CSV file of cases");
  app.add_option("-f,--filter", filter,
                 "Only the cases whose CSV row has a match for this regular expression");
  app.add_option("--random", random_count, "Instead of the list: this many random lengths")->check(positive);
  app.add_option("--seed", seed, "Of the random lengths");
  app.add_option("--range", range, "The least and greatest random length")->check(positive);
  app.add_option("--sweep", sweep_seed, "Instead of the list: everyday shapes, drawn from this seed");
  app.add_option("--peers", options.peers, "The libraries to compare with")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(suite.peers));
  app.add_option("--rounds", options.rounds, "Each time is the best of this many rounds")->check(positive);
  app.add_flag("--recipes", options.recipes, "Print AnyFFT's recipes");
  app.add_option("--csv", options.csv, "Write the results to this file too");
  if (std::ranges::count(suite.peers, "mkl") != 0) {
    app.add_option("--threads", options.threads, "For every library")->check(positive);
    app.add_flag("--one-shot", options.one_shot, "Time DFTI's create, commit, compute and free, beside MKL's")
        ->excludes("--peers");
    app.add_flag("--through-fftw", options.through_fftw, "Call AnyFFT through FFTW's interface, not DFTI")
        ->excludes("--one-shot", "--threads");
    app.add_flag("--first-plans", options.first_plans,
                 "Instead of the list: plan every length below 2,000 once");
    app.add_option("--mkl", options.mkl, "The library that exports Intel's Dfti functions");
    app.add_option("--wisdom", options.wisdom, "Where FFTW's plans are kept: the start of the files' paths");
  }
  CLI11_PARSE(app, argc, argv);
  if (options.one_shot) options.peers = {"mkl"};
  if (range.first > range.second)
    throw std::invalid_argument("--range: the least length is above the greatest");

  const auto append = [&](const std::vector<Case>& more) {
    options.cases.insert(options.cases.end(), more.begin(), more.end());
  };
  for (const std::string& text : texts) options.cases.push_back(parse_case("given", text));
  append(random_lengths(seed, random_count, range, suite.random_bytes));
  if (sweep_seed) append(everyday_shapes(*sweep_seed, suite.sweep));
  if (options.cases.empty()) options.cases = read_cases(list);
  if (options.cases.empty()) throw std::invalid_argument("--list: found no cases in " + list);
  const std::regex pattern(filter);
  std::erase_if(options.cases,
                [&](const Case& each) { return !std::regex_search(each.group + "," + each.text, pattern); });
  if (options.cases.empty()) throw std::invalid_argument("--filter: no case matches " + filter);
  run(options);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

}  // namespace anyfft::bench
