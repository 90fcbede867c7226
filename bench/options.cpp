// The command line and the cases that it selects.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <regex>

#include "suite.hpp"
#include "verify/problems.hpp"

namespace anyfft::bench {
namespace {

Case parse_case(const std::string& group, const std::string& text) {
  const verify::Shape shape = verify::parse_shape(text);
  return {group, shape.text, shape.problem};
}

std::vector<Case> read_cases(const std::string& path) {
  std::ifstream file(path);
  std::string group, text;
  std::getline(file, text);  // The heading.
  std::vector<Case> cases;
  while (std::getline(file >> std::ws, group, ',') && std::getline(file, text))
    cases.push_back(parse_case(group, text));
  return cases;
}

bool has_only_factors_to_13(std::int64_t n) {
  for (int p = 2; p <= 13; ++p) {
    while (n % p == 0) n /= p;
  }
  return n == 1;
}

// Log-uniform, and half of them moved down to the nearest length with prime factors up to 13.
Case random_case(int i, std::int64_t length, std::int64_t bytes) {
  const bool real = i % 2 != 0, single = i / 2 % 2 == 0, smooth = (i / 4 + i) % 2 == 0;
  while (smooth && !has_only_factors_to_13(length)) --length;
  const std::int64_t batch = std::max<std::int64_t>(1, bytes / (length * (real ? 4 : 8) * (single ? 1 : 2)));
  return parse_case(smooth ? "smooth" : "any", std::string(real ? "r2c," : "c2c,") +
                                                   (single ? "f32," : "f64,") + std::to_string(length) + "," +
                                                   std::to_string(batch));
}

}  // namespace

int run_suite(int argc, char** argv, const Suite& suite, const std::function<void(const Options&)>& run) try {
  Options options{.cases = {}, .peers = suite.peers, .csv = {}, .wisdom = ANYFFT_WISDOM};
  std::vector<std::string> texts;
  std::string list = suite.csv, filter;
  int random_count = 0;
  std::uint64_t seed = 1;
  auto range = suite.random_range;

  CLI::App app("Times AnyFFT beside other libraries, and checks every result.");
  app.option_defaults()->always_capture_default();
  const CLI::Range positive(1, std::numeric_limits<int>::max());
  app.add_option("cases", texts,
                 "Instead of the list: c2c,f32,1000 or r2c,f64,64x48,10 or c2r,f32,75,99,interleaved");
  app.add_option("--list", list, "A CSV file of cases");
  app.add_option("-f,--filter", filter,
                 "Only the cases whose CSV row has a match for this regular expression");
  app.add_option("--random", random_count, "Instead of the list: this many random lengths")->check(positive);
  app.add_option("--seed", seed, "Of the random lengths");
  app.add_option("--range", range, "The least and greatest random length")->check(positive);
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
    app.add_option("--mkl", options.mkl, "The library that exports Intel's Dfti functions");
    app.add_option("--wisdom", options.wisdom, "Where FFTW's plans are kept: the start of the files' paths");
  }
  CLI11_PARSE(app, argc, argv);
  if (options.one_shot) options.peers = {"mkl"};
  if (range.first > range.second)
    throw std::invalid_argument("--range: the least length is above the greatest");

  for (const std::string& text : texts) options.cases.push_back(parse_case("given", text));
  verify::Random random(seed);
  for (int i = 0; i < random_count; ++i) {
    options.cases.push_back(
        random_case(i, random.log_uniform(range.first, range.second), suite.random_bytes));
  }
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
