#include "verify/problems.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

namespace anyfft::verify {
namespace {

// Indices into side_axes(), from the slowest axis in memory to the fastest.
using Order = std::vector<std::size_t>;

axis& axis_at(problem& problem, std::size_t i) {
  return i < problem.batch.size() ? problem.batch[i] : problem.axes[i - problem.batch.size()];
}

bool has_real_side(const problem& problem) { return is_real(problem, false) || is_real(problem, true); }

Order row_major(const problem& problem) {
  Order order(problem.batch.size() + problem.axes.size());
  std::iota(order.begin(), order.end(), 0);
  return order;
}

template <class T>
void shuffle(Random& random, std::vector<T>& items) {
  for (std::int64_t i = std::ssize(items) - 1; i > 0; --i) std::swap(items[i], items[random.between(0, i)]);
}

struct Style {
  int gap_one_in = 0;   // 0 is never.
  bool spread = false;  // Neighbours along the fastest axis are not adjacent.
  bool signs = false;
};

void lay_out(Random& random, problem& problem, bool output, const Order& order, const Style& style) {
  const std::vector<axis> axes = side_axes(problem, output);
  std::int64_t size = style.spread ? random.between(2, 3) : 1, offset = 0;
  for (auto i = order.rbegin(); i != order.rend(); ++i) {
    const bool negative = style.signs && random.one_in(3);
    if (negative) offset += (axes[*i].length - 1) * size;
    (output ? axis_at(problem, *i).out_stride : axis_at(problem, *i).in_stride) = negative ? -size : size;
    size *= axes[*i].length;
    if (style.gap_one_in != 0 && random.one_in(style.gap_one_in)) {
      size = random.one_in(3) && size > 8 ? (size + 15) / 16 * 16 : size + random.between(1, 3);
    }
  }
  (output ? problem.out_offset : problem.in_offset) = offset + (random.one_in(3) ? random.between(-3, 9) : 0);
}

// Lays out the complex side, and puts the other in the same memory. Reals take the strides of their bins,
// but for dense rows, which are padded.
void lay_out_shared(Random& random, problem& problem, const Order& order, const Style& style) {
  const bool output = !is_real(problem, true);
  lay_out(random, problem, output, order, style);
  const std::int64_t unit = has_real_side(problem) ? 2 : 1;
  const auto follow = [&](std::int64_t& in, std::int64_t& out, std::int64_t factor) {
    (output ? in : out) = factor * (output ? out : in);
  };
  follow(problem.in_offset, problem.out_offset, unit);
  for (const std::size_t i : order) {
    axis& each = axis_at(problem, i);
    const bool row = &each == &problem.axes.back();
    follow(each.in_stride, each.out_stride,
           row && order.back() == i && !style.spread && !style.signs ? 1 : unit);
  }
  const axis& row = problem.axes.back();
  if (unit == 2 && std::abs(row.in_stride) != std::abs(row.out_stride)) {
    // Twice as many reals as bins do not fit a strided row, so they get a layout of their own.
    lay_out(random, problem, !output, order, style);
  }
}

std::int64_t random_length(Random& random, std::int64_t limit) {
  if (random.one_in(3)) return random.between(1, limit);
  const std::int64_t goal = random.log_uniform(1, limit);
  if (random.one_in(4)) return goal;
  const bool power_of_two = random.one_in(3);
  std::int64_t length = 1;
  for (int tries = 0; tries < 24; ++tries) {
    const int factor = power_of_two ? 2 : random.pick({2, 2, 2, 2, 3, 3, 3, 5, 5, 7, 11, 13});
    if (length * factor <= std::min(limit, 2 * goal)) length *= factor;
  }
  return length;
}

problem random_without_axes(Random& random) {
  problem result{.precision = precisions[random.between(0, 1)], .kind = kinds[random.between(0, 3)]};
  if (random.one_in(3)) result.placement = placement::in_place;
  if (random.one_in(5) && !(has_real_side(result) && result.placement == placement::in_place)) {
    result.storage = storage::split;
  }
  if (random.one_in(3)) result.scale = random.pick({0.5, -1.0, 1.0 / 3, 1e-3, 1234.5});
  return result;
}

}  // namespace

std::int64_t Random::log_uniform(std::int64_t low, std::int64_t high) {
  const double ratio = static_cast<double>(high + 1) / static_cast<double>(low);
  return std::min(high,
                  static_cast<std::int64_t>(static_cast<double>(low) * std::pow(ratio, std::abs(real()))));
}

std::vector<axis> side_axes(const problem& problem, bool output) {
  std::vector<axis> axes = problem.batch;
  axes.insert(axes.end(), problem.axes.begin(), problem.axes.end());
  if (is_real(problem, !output) && !is_real(problem, output)) axes.back().length = axes.back().length / 2 + 1;
  return axes;
}

std::vector<std::int64_t> element_places(const problem& problem, bool output) {
  const std::int64_t unit = is_real(problem, output) || problem.storage == storage::split ? 1 : 2;
  std::vector<std::int64_t> places{unit * (output ? problem.out_offset : problem.in_offset)};
  for (const axis& each : side_axes(problem, output)) {
    const std::int64_t stride = output ? each.out_stride : each.in_stride;
    std::vector<std::int64_t> finer;
    finer.reserve(places.size() * each.length);
    for (const std::int64_t place : places) {
      for (std::int64_t k = 0; k < each.length; ++k) finer.push_back(place + k * stride * unit);
    }
    places.swap(finer);
  }
  return places;
}

std::string describe(const problem& problem) {
  constexpr std::array kind_names{"forward", "backward", "real_forward", "real_backward", "real_to_real"};
  std::ostringstream text;
  text << "{precision::" << (problem.precision == precision::f32 ? "f32" : "f64")
       << ", kind::" << kind_names.at(static_cast<int>(problem.kind));
  for (const auto* axes : {&problem.axes, &problem.batch}) {
    text << ", {";
    for (const axis& each : *axes) {
      text << (&each == axes->data() ? "{" : ", {") << each.length << ", " << each.in_stride << ", "
           << each.out_stride << "}";
    }
    text << "}";
  }
  text << ", " << problem.in_offset << ", " << problem.out_offset
       << ", placement::" << (problem.placement == placement::in_place ? "in_place" : "out_of_place")
       << ", storage::" << (problem.storage == storage::split ? "split" : "interleaved") << ", "
       << problem.scale << ", {";
  for (const r2r_kind& each : problem.r2r_kinds) {
    text << (&each == problem.r2r_kinds.data() ? "" : ", ")
         << "r2r_kind::" << r2r_names.at(static_cast<int>(each));
  }
  text << "}, " << std::boolalpha << problem.orthonormal << "}";
  return text.str();
}

problem interleaved(precision precision, kind kind, std::int64_t length, std::int64_t count) {
  return {precision, kind, {{length, count, count}}, {{count, 1, 1}}};
}

problem random_regular_problem(Random& random, std::int64_t max_points) {
  problem result = random_without_axes(random);
  std::int64_t room = max_points;
  const auto take = [&](std::int64_t length) {
    room /= length;
    return axis{length};
  };
  const int rank = random.pick({1, 1, 1, 2, 2, 3});
  const std::int64_t longest = rank == 1 ? 700 : rank == 2 ? 300 : 64;
  for (int i = 0; i < rank; ++i) result.axes.push_back(take(random_length(random, std::min(room, longest))));
  shuffle(random, result.axes);
  for (int i = random.pick({0, 1, 1, 1, 1, 2}); i > 0; --i) {
    result.batch.push_back(take(random.between(1, std::min<std::int64_t>(room, 100))));
  }

  // Moves the last batch axis inside the transformed ones.
  const auto random_order = [&] {
    Order order = row_major(result);
    if (!result.batch.empty() && random.one_in(result.batch.size() == 1 ? 3 : 2)) {
      const auto last_batch = order.begin() + std::ssize(result.batch) - 1;
      std::rotate(last_batch, last_batch + 1, order.end());
    }
    return order;
  };
  const Order order = random_order();
  const Style style{.gap_one_in = random.pick({0, 0, 1, 2})};
  if (result.placement == placement::in_place) {
    lay_out_shared(random, result, order, style);
  } else {
    lay_out(random, result, false, order, style);
    lay_out(random, result, true, random.one_in(4) ? random_order() : order, style);
  }
  return result;
}

problem random_irregular_problem(Random& random, std::int64_t max_points) {
  problem result = random_without_axes(random);
  const std::int64_t rank = random.one_in(2) ? random.between(1, 2) : random.between(1, max_rank);
  std::vector<axis> axes(rank + random.between(0, 3));
  std::int64_t room = max_points, left = std::ssize(axes);
  for (axis& each : axes) {
    const double fair_share = std::pow(static_cast<double>(room), 1 / static_cast<double>(left--));
    each.length = random_length(
        random, std::min<std::int64_t>(room, std::llround(fair_share) * random.between(1, 4) + 1));
    room /= each.length;
  }
  shuffle(random, axes);
  result.axes.assign(axes.begin(), axes.begin() + rank);
  result.batch.assign(axes.begin() + rank, axes.end());

  const auto random_order = [&] {
    Order order = row_major(result);
    if (!random.one_in(3)) shuffle(random, order);
    return order;
  };
  const auto random_style = [&] { return Style{random.pick({0, 3}), random.one_in(4), random.one_in(2)}; };
  const bool shared = result.placement == placement::in_place && random.one_in(2);
  for (const bool output : {false, true}) {
    const Order order = random_order();
    if (shared) {
      lay_out_shared(random, result, order, random_style());
      return result;
    }
    lay_out(random, result, output, order, random_style());
  }
  if (random.one_in(4)) {
    axis& aliased = axis_at(result, random.between(0, std::ssize(axes) - 1));
    aliased.in_stride = random.one_in(2) ? 0 : aliased.in_stride / 2;
  }
  return result;
}

problem random_r2r_problem(Random& random, std::int64_t max_points) {
  problem result;
  do {  // The strides of a complex problem serve for reals too.
    result = (random.one_in(2) ? random_regular_problem : random_irregular_problem)(random, max_points);
  } while (has_real_side(result));
  result.kind = kind::real_to_real;
  result.storage = storage::interleaved;
  result.orthonormal = random.one_in(3);
  for (const axis& each : result.axes) {
    const r2r_kind drawn = r2r_kinds[random.between(0, std::ssize(r2r_kinds) - 1)];
    result.r2r_kinds.push_back(drawn == r2r_kind::dct1 && each.length == 1 ? r2r_kind::dst1 : drawn);
  }
  return result;
}

}  // namespace anyfft::verify
