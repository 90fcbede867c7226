// What a configuration means for one direction: which strides and distance each side has.
#pragma once

#include <anyfft/detail/footprint.hpp>
#include <anyfft/error.hpp>
#include <anyfft/problem.hpp>
#include <cstdint>

#include "fronts/mkl/descriptor/configuration.hpp"

namespace anyfft::detail::descriptor {

enum class Direction { forward, backward };

struct Side {
  Strides strides;
  std::int64_t distance;
  Param strides_from, distance_from;
};

struct Layout {
  Direction direction;
  Side in, out;
  bool in_place;
};

// `in_place` may contradict PLACEMENT, for a call whose two containers are the same memory.
// Throws if the settings are incomplete or contradict each other.
Layout resolve_layout(const Configuration& configuration, Direction direction, bool in_place);

// For the unpacked formats.
problem to_problem(const Configuration& configuration, const Layout& layout);

// The native API's complaint about that problem, in the descriptor's words.
error reworded(const error& native, const Layout& layout);

}  // namespace anyfft::detail::descriptor
