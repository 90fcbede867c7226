#include "cases.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>

#include "verify/problems.hpp"

namespace anyfft::bench {
namespace {

// The nearest length at or below this one that has no prime factor above `largest_factor`.
std::int64_t smooth_length(std::int64_t length, int largest_factor) {
  for (;; --length) {
    std::int64_t rest = length;
    for (int factor = 2; factor <= largest_factor; ++factor) {
      while (rest % factor == 0) rest /= factor;
    }
    if (rest == 1) return length;
  }
}

Case everyday_shape(verify::Random& random, const Sweep& sweep) {
  const auto percent = [&] { return random.between(0, 99); };
  const std::int64_t rank_draw = percent();
  const int rank = rank_draw < 55 ? 1 : rank_draw < 79 ? 2 : 3;
  const std::int64_t longest = std::array{100000, 1024, 128}.at(rank - 1);

  const std::int64_t factors_draw = percent();
  std::string lengths;
  std::int64_t points = 1;
  for (int i = 0; i < rank; ++i) {
    std::int64_t length = random.log_uniform(4, longest);
    if (factors_draw < 25) {
      length = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(length * 7 / 5)));
    } else if (factors_draw < 80) {
      length = smooth_length(length, 7);
    }
    lengths += (i == 0 ? "" : "x") + std::to_string(length);
    points *= length;
  }

  const std::int64_t batch_points = random.log_uniform(sweep.batch_points.first, sweep.batch_points.second);
  const std::int64_t batch =
      percent() < sweep.batched_percent ? std::max(batch_points / points, std::int64_t{1}) : 1;
  const std::string kind = std::array{"c2c", "r2c", "c2r"}.at(random.between(0, 2));
  const char* const precision = percent() < 50 ? ",f32," : ",f64,";
  const char* layout = percent() < 38 ? ",inplace" : ",packed";
  if (rank == 1 && batch > 1 && percent() < 30) layout = ",interleaved";
  return parse_case(std::to_string(rank) + "d-" + kind,
                    kind + precision + lengths + "," + std::to_string(batch) + layout);
}

}  // namespace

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

// Log-uniform, and half of them moved down to the nearest length with prime factors up to 13.
std::vector<Case> random_lengths(std::uint64_t seed, int count, Range lengths, std::int64_t bytes) {
  verify::Random random(seed);
  std::vector<Case> cases;
  for (int i = 0; i < count; ++i) {
    const bool real = i % 2 != 0, single = i / 2 % 2 == 0, smooth = (i / 4 + i) % 2 == 0;
    const std::int64_t drawn = random.log_uniform(lengths.first, lengths.second);
    const std::int64_t length = smooth ? smooth_length(drawn, 13) : drawn;
    const std::int64_t batch =
        std::max<std::int64_t>(1, bytes / (length * (real ? 4 : 8) * (single ? 1 : 2)));
    cases.push_back(parse_case(smooth ? "smooth" : "any",
                               std::string(real ? "r2c," : "c2c,") + (single ? "f32," : "f64,") +
                                   std::to_string(length) + "," + std::to_string(batch)));
  }
  return cases;
}

std::vector<Case> everyday_shapes(std::uint64_t seed, const Sweep& sweep) {
  verify::Random random(seed);
  std::vector<Case> cases(sweep.count);
  std::ranges::generate(cases, [&] { return everyday_shape(random, sweep); });
  return cases;
}

}  // namespace anyfft::bench
