// In the comments, x is a line of the input and y one of the output, both of n reals; z are the points that
// the transform takes, and Z those that it gives.
#include "core/real_to_real.hpp"

#include <cmath>
#include <numbers>
#include <optional>
#include <utility>

namespace anyfft::detail {
namespace {

using Segments = std::vector<Segment>;

// Any kind: gather, multiply, transform, multiply, scatter.
struct Scheme {
  Segments gathered;
  std::optional<Multiply> before;
  anyfft::kind kind;
  std::int64_t length;
  std::optional<Multiply> after;
  Segments scattered;
};

Segments in_order(std::int64_t n) { return {{Part::real, 0, n, 0, 1}}; }

// The real parts of the bins rise from position 0, and `imag_count` imaginary parts fall from the end.
Segments halfcomplex(std::int64_t n, std::int64_t imag_count, double imag_factor) {
  return {{Part::real, 0, n / 2 + 1, 0, 1}, {Part::imag, 1, imag_count, n - 1, -1, imag_factor}};
}

Segments halfcomplex(std::int64_t n) { return halfcomplex(n, (n - 1) / 2, 1); }

// Makhoul 1980: the even positions rising, then the odd ones falling.
Segments evens_then_odds(std::int64_t n, double odd_factor = 1) {
  return {{Part::real, 0, (n + 1) / 2, 0, 2},
          {Part::real, (n + 1) / 2, n / 2, n / 2 * 2 - 1, -2, odd_factor}};
}

// For an even n, point p pairs position 2p with position n - 1 - 2p.
Segments evens_with_odds(std::int64_t n, double odd_factor) {
  return {{Part::real, 0, n / 2, 0, 2}, {Part::imag, 0, n / 2, n - 1, -2, odd_factor}};
}

Scheme r2hc(std::int64_t n) { return {in_order(n), {}, kind::real_forward, n, {}, halfcomplex(n)}; }
Scheme hc2r(std::int64_t n) { return {halfcomplex(n), {}, kind::real_backward, n, {}, in_order(n)}; }

// y[k] + i y[n - k] = (1 + i) Z[k].
Scheme dht(std::int64_t n) {
  return {in_order(n), {}, kind::real_forward, n, Multiply{.factor = {1, 1}}, halfcomplex(n)};
}

// z is x and its mirror image, which share both ends.
Scheme dct1(std::int64_t n) {
  const Segments mirrored{{Part::real, 0, n, 0, 1}, {Part::real, n, n - 2, n - 2, -1}};
  return {mirrored, {}, kind::real_forward, 2 * (n - 1), {}, in_order(n)};
}

// z is 0, x, 0, and the mirror image of -x.
Scheme dst1(std::int64_t n) {
  const Segments mirrored{{Part::real, 1, n, 0, 1}, {Part::real, n + 2, n, n - 1, -1, -1}};
  return {mirrored, {}, kind::real_forward, 2 * (n + 1), {}, {{Part::imag, 1, n, 0, 1, -1}}};
}

// y[k] - i y[n - k] = 2 exp(-pi i k / 2n) Z[k].
Scheme dct2(std::int64_t n) {
  const Multiply turn{.factor = 2, .order = 4 * n, .power_step = 1};
  return {evens_then_odds(n), {}, kind::real_forward, n, turn, halfcomplex(n, (n - 1) / 2, -1)};
}

// The same in reverse: z[k] = exp(pi i k / 2n) (x[k] - i x[n - k]).
Scheme dct3(std::int64_t n) {
  const Multiply turn{.order = 4 * n, .power_step = -1};
  return {halfcomplex(n, n / 2, -1), turn, kind::real_backward, n, {}, evens_then_odds(n)};
}

// The angle between x[2j] and y[k] is pi (4j + 1)(2k + 1) / 4n. That is a transform's own, and a part each
// that depends on j and on k alone. The odd positions continue the even ones, with the opposite sign.
Scheme dct4(std::int64_t n) {
  if (n % 2 == 0) {
    const Multiply before{.order = 8 * n, .first_power = 1, .power_step = 4};
    const Multiply after{.factor = 2, .order = 2 * n, .power_step = 1};
    return {evens_with_odds(n, 1), before, kind::forward, n / 2, after, evens_with_odds(n, -1)};
  }
  const Multiply before{.order = 2 * n, .power_step = 1};
  const Multiply after{.factor = 2, .order = 8 * n, .first_power = 1, .power_step = 2};
  return {evens_then_odds(n, -1), before, kind::forward, n, after, in_order(n)};
}

// The segments must have even position steps.
void negate_odd_positions(Segments& segments) {
  for (Segment& each : segments) each.factor *= each.first_position % 2 != 0 ? -1 : 1;
}

void reverse_positions(Segments& segments, std::int64_t n) {
  for (Segment& each : segments) {
    each.first_position = n - 1 - each.first_position;
    each.position_step = -each.position_step;
  }
}

// A sine transform of type II or IV is the cosine transform of alternating signs, reversed. Type III is the
// transpose of type II.
Scheme sine_from(Scheme cosine, bool transposed, std::int64_t n) {
  negate_odd_positions(transposed ? cosine.scattered : cosine.gathered);
  reverse_positions(transposed ? cosine.gathered : cosine.scattered, n);
  return cosine;
}

Scheme scheme_of(r2r_kind kind, std::int64_t n) {
  switch (kind) {
    case r2r_kind::r2hc:
      return r2hc(n);
    case r2r_kind::hc2r:
      return hc2r(n);
    case r2r_kind::dht:
      return dht(n);
    case r2r_kind::dct1:
      return dct1(n);
    case r2r_kind::dct2:
      return dct2(n);
    case r2r_kind::dct3:
      return dct3(n);
    case r2r_kind::dct4:
      return dct4(n);
    case r2r_kind::dst1:
      return dst1(n);
    case r2r_kind::dst2:
      return sine_from(dct2(n), false, n);
    case r2r_kind::dst3:
      return sine_from(dct3(n), true, n);
    case r2r_kind::dst4:
      break;
  }
  return sine_from(dct4(n), false, n);
}

// Multiplies one position by `factor`. It must be at an end of each segment that has it.
void weigh(Segments& segments, std::int64_t position, double factor) {
  Segments cut;
  for (Segment& each : segments) {
    const bool first = each.first_position == position;
    const bool last = each.first_position + (each.count - 1) * each.position_step == position;
    if (each.count == 0 || !(first || last)) continue;
    cut.push_back(
        {each.part, each.first_point + (first ? 0 : each.count - 1), 1, position, 1, each.factor * factor});
    --each.count;
    if (!first) continue;
    ++each.first_point;
    each.first_position += each.position_step;
  }
  segments.insert(segments.end(), cut.begin(), cut.end());
}

// A position that is its own mirror image counts once where the others count twice, so it takes a root of 2.
void make_orthonormal(Scheme& scheme, r2r_kind kind, std::int64_t n) {
  const auto weigh_input = [&](std::int64_t position) {
    weigh(scheme.gathered, position, std::numbers::sqrt2);
  };
  const auto weigh_output = [&](std::int64_t position) {
    weigh(scheme.scattered, position, std::numbers::sqrt2 / 2);
  };
  const bool dct1 = kind == r2r_kind::dct1;
  if (dct1 || kind == r2r_kind::dct3 || kind == r2r_kind::hc2r) weigh_input(0);
  if (dct1 || kind == r2r_kind::dct2 || kind == r2r_kind::r2hc) weigh_output(0);
  if (dct1 || kind == r2r_kind::dst3) weigh_input(n - 1);
  if (dct1 || kind == r2r_kind::dst2) weigh_output(n - 1);
  if (n % 2 == 0 && kind == r2r_kind::hc2r) weigh_input(n / 2);
  if (n % 2 == 0 && kind == r2r_kind::r2hc) weigh_output(n / 2);

  // What the weighted transform multiplies a sum of squares by.
  double gain = 2 * static_cast<double>(n);
  if (dct1 || kind == r2r_kind::dst1) gain = static_cast<double>(scheme.length);
  if (kind == r2r_kind::dht) gain /= 2;
  if (kind == r2r_kind::r2hc) gain /= 4;
  for (Segment& each : scheme.scattered) each.factor /= std::sqrt(gain);
}

Segments without_empty(Segments segments) {
  std::erase_if(segments, [](const Segment& each) { return each.count == 0; });
  return segments;
}

}  // namespace

void lower_real_to_real(r2r_kind kind, bool orthonormal, std::size_t dimension, Step& step) {
  const std::int64_t n = step.lengths[dimension];
  Scheme scheme = scheme_of(kind, n);
  if (orthonormal) make_orthonormal(scheme, kind, n);
  step.loads.emplace_back(Gather{without_empty(std::move(scheme.gathered))});
  if (scheme.before) step.loads.emplace_back(*scheme.before);
  step.transform = Transform{scheme.kind, dimension, scheme.length};
  if (scheme.after) step.stores.emplace_back(*scheme.after);
  step.stores.emplace_back(Scatter{without_empty(std::move(scheme.scattered))});
}

}  // namespace anyfft::detail
