// Operations that do several of a step's loads or stores in one loop.
#pragma once

#include <optional>

#include "cpu/operations/operation.hpp"

namespace anyfft::detail::cpu {

// A side of a real-to-real step: a Gather and then perhaps a Multiply, or perhaps a Multiply and then a
// Scatter.
struct RealSide {
  // Empty for any other lists.
  static std::optional<RealSide> of(const std::vector<Load>& loads);
  static std::optional<RealSide> of(const std::vector<Store>& stores);

  std::vector<Segment> segments;
  Multiply multiply;
  bool is_store;
};

// Between a line of reals and the complex transform of `half` points that stands in for a real one of twice
// as many. It also untangles their bins.
bool can_pair(const RealSide& side, std::int64_t half);
std::unique_ptr<Operation> make_pairing(const RealSide& side, const OperationSetting& half, Tables& tables);

// For points that each have a part at an even position, rising, and one at an odd position, falling. Null for
// any others.
std::unique_ptr<Operation> make_crossing(const RealSide& side, const OperationSetting& setting,
                                         Tables& tables);

}  // namespace anyfft::detail::cpu
