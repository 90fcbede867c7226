#include "fronts/mkl/descriptor/layout.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace anyfft::detail::descriptor {
namespace {

using enum oneapi::mkl::dft::config_param;

struct Pair {
  Param in, out;
};

Pair in_order(Direction direction, Param forward_domain, Param backward_domain) {
  return direction == Direction::forward ? Pair{forward_domain, backward_domain}
                                         : Pair{backward_domain, forward_domain};
}

// Where both sides are the same elements, one parameter serves for both: the input's, unless only the other
// domain's was set.
Pair shared(const Configuration& configuration, Pair pair, bool follows_direction) {
  const bool other = !follows_direction && !configuration.was_set(pair.in) && configuration.was_set(pair.out);
  return other ? Pair{pair.out, pair.out} : Pair{pair.in, pair.in};
}

// Whether the offset and the first `axes` strides of `side` are `ratio` times those of `other`.
bool in_ratio(const Configuration& configuration, const Strides& side, const Strides& other, int ratio,
              std::size_t axes) {
  for (std::size_t i = 0; i <= axes; ++i) {
    const bool used = i == 0 || configuration.lengths()[i - 1] > 1;
    if (used && (side[i] % ratio != 0 || side[i] / ratio != other[i])) return false;
  }
  return true;
}

Pair stride_parameters(const Configuration& configuration, Direction direction, bool one_layout) {
  const bool follows_direction = configuration.strides_follow_direction();
  Pair pair =
      follows_direction ? Pair{INPUT_STRIDES, OUTPUT_STRIDES} : in_order(direction, FWD_STRIDES, BWD_STRIDES);
  if (one_layout) {
    if (!follows_direction && configuration.was_set(pair.in) && configuration.was_set(pair.out) &&
        !in_ratio(configuration, configuration.strides(pair.in), configuration.strides(pair.out), 1,
                  configuration.lengths().size())) {
      refuse(BWD_STRIDES,
             "differs from FWD_STRIDES, but with PLACEMENT = INPLACE both describe the same elements");
    }
    pair = shared(configuration, pair, follows_direction);
  }
  for (const Param each : {pair.in, pair.out}) {
    if (configuration.strides_were_mixed() && !configuration.was_set(each)) {
      refuse(each, "is not set: use either FWD_STRIDES and BWD_STRIDES, or INPUT_STRIDES and OUTPUT_STRIDES");
    }
  }
  return pair;
}

Pair distance_parameters(const Configuration& configuration, Direction direction, bool one_layout) {
  const bool follows_direction = configuration.distances_follow_direction();
  Pair pair = follows_direction ? Pair{input_distance, output_distance}
                                : in_order(direction, FWD_DISTANCE, BWD_DISTANCE);
  if (configuration.count() <= 1) return pair;
  if (one_layout) {
    if (!follows_direction && configuration.was_set(pair.in) && configuration.was_set(pair.out) &&
        configuration.integer(pair.in) != configuration.integer(pair.out)) {
      refuse(BWD_DISTANCE,
             "differs from FWD_DISTANCE, but with PLACEMENT = INPLACE both describe the same elements");
    }
    pair = shared(configuration, pair, follows_direction);
  }
  for (const Param each : {pair.in, pair.out}) {
    if (!configuration.was_set(each) && configuration.integer(each) == 0) {
      refuse(each, "is not set, but NUMBER_OF_TRANSFORMS is " + std::to_string(configuration.count()));
    }
  }
  return pair;
}

// Contiguous rows that do not start together mean that the program forgot to pad them, and so has allocated
// too little. Other layouts are taken at their word.
void check_rows_coincide(const Configuration& configuration, const Side& reals, const Side& bins) {
  const std::size_t rank = configuration.lengths().size();
  if (reals.strides[rank] != 1 || bins.strides[rank] != 1) return;
  const auto complain = [&](Param real_side, Param complex_side) {
    refuse(real_side, "counts reals and must be twice " + std::string(name(complex_side)) +
                          ", which counts complex numbers: with PLACEMENT = INPLACE each row of " +
                          std::to_string(configuration.lengths().back()) + " reals needs room for " +
                          std::to_string(configuration.lengths().back() / 2 * 2 + 2));
  };
  if (!in_ratio(configuration, reals.strides, bins.strides, 2, rank - 1))
    complain(reals.strides_from, bins.strides_from);
  if (configuration.count() > 1 && (reals.distance % 2 != 0 || reals.distance / 2 != bins.distance)) {
    complain(reals.distance_from, bins.distance_from);
  }
}

}  // namespace

Layout resolve_layout(const Configuration& configuration, Direction direction, bool in_place) {
  const bool packed = configuration.format() != Choice::CCE_FORMAT;
  const bool one_layout = configuration.in_place() && (packed || !configuration.is_real());
  const Pair strides = stride_parameters(configuration, direction, one_layout);
  const Pair distances = distance_parameters(configuration, direction, one_layout);
  const auto side = [&](Param strides_from, Param distance_from) {
    // A packed spectrum counts reals, so the default that counts complex numbers does not suit it.
    const bool like_reals = packed && strides_from == BWD_STRIDES && !configuration.was_set(BWD_STRIDES);
    return Side{configuration.strides(like_reals ? FWD_STRIDES : strides_from),
                configuration.integer(distance_from), strides_from, distance_from};
  };
  const Layout layout{direction, side(strides.in, distances.in), side(strides.out, distances.out), in_place};
  if (configuration.in_place() && !one_layout) {
    const bool forward = direction == Direction::forward;
    check_rows_coincide(configuration, forward ? layout.in : layout.out, forward ? layout.out : layout.in);
  }
  return layout;
}

problem to_problem(const Configuration& configuration, const Layout& layout) {
  const bool forward = layout.direction == Direction::forward;
  problem result{.precision = configuration.precision(),
                 .kind = configuration.is_real() ? (forward ? kind::real_forward : kind::real_backward)
                                                 : (forward ? kind::forward : kind::backward),
                 .in_offset = layout.in.strides[0],
                 .out_offset = layout.out.strides[0],
                 .placement = layout.in_place ? placement::in_place : placement::out_of_place,
                 .storage = configuration.is_split() ? storage::split : storage::interleaved,
                 .scale = configuration.scale(forward ? FORWARD_SCALE : BACKWARD_SCALE)};
  const auto lengths = configuration.lengths();
  result.axes.reserve(lengths.size());
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    result.axes.push_back({lengths[i], layout.in.strides[i + 1], layout.out.strides[i + 1]});
  }
  if (configuration.count() != 1) {
    result.batch.push_back({configuration.count(), layout.in.distance, layout.out.distance});
  }
  return result;
}

error reworded(const error& native, const Layout& layout) {
  const std::string_view parameter = native.parameter();
  const bool batch = parameter.starts_with("batch") || parameter == "count";
  const Side& side = parameter.find("out_") != std::string_view::npos ? layout.out : layout.in;
  std::string subject(parameter);
  if (parameter.ends_with("_offset")) {
    subject = std::string(name(side.strides_from)) + "[0]";
  } else if (parameter.ends_with("_stride") && batch) {
    subject = name(side.distance_from);
  } else if (parameter.ends_with("_stride")) {
    const int axis = parameter[parameter.find('[') + 1] - '0';
    subject = std::string(name(side.strides_from)) + "[" + std::to_string(axis + 1) + "]";
  } else if (batch || parameter.starts_with("axes")) {
    subject = name(batch ? NUMBER_OF_TRANSFORMS : LENGTHS);
  } else if (parameter == "scale") {
    subject = name(layout.direction == Direction::forward ? FORWARD_SCALE : BACKWARD_SCALE);
  } else if (parameter == "precision") {
    subject = name(PRECISION);
  } else if (parameter == "storage") {
    subject = name(COMPLEX_STORAGE);
  } else if (parameter == "placement") {
    subject = name(PLACEMENT);
  }
  return {native.code(), subject, native.reason()};
}

}  // namespace anyfft::detail::descriptor
