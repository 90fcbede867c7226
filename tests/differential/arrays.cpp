#include "differential/arrays.hpp"

#include <algorithm>

#include "support/packed_slots.hpp"

namespace anyfft::verify {
namespace {

// In complex numbers.
std::int64_t reach(const problem& problem) {
  std::int64_t sum = std::abs(problem.in_offset) + std::abs(problem.out_offset) + 1;
  for (const axis& each : side_axes(problem, problem.kind == kind::real_backward)) {
    sum += (std::abs(each.length) + 2) * std::max(std::abs(each.in_stride), std::abs(each.out_stride));
  }
  return sum;
}

// Counted from the side's pointer.
std::vector<Part> packed_parts(problem problem, DFTI_CONFIG_VALUE format, bool output) {
  const std::int64_t n = problem.axes.at(0).length;
  const std::vector<Slot> slots = slots_of(format, n);
  problem.kind = kind::real_to_real;
  problem.axes[0].length = std::ssize(slots);
  std::vector<Part> parts;
  for (const std::int64_t place : element_places(problem, output)) {
    const Slot slot = slots[parts.size() % slots.size()];
    parts.push_back({place, parts.size() / slots.size() * (n / 2 + 1) + slot.bin, slot.imag});
  }
  std::ranges::stable_sort(parts, {}, &Part::element);
  return parts;
}

std::vector<Part> unpacked_parts(const problem& problem, bool output) {
  const std::int64_t to_imag =
      problem.storage == storage::split ? pointer_place(problem, 1) - pointer_place(problem, 0) : 1;
  std::vector<Part> parts;
  for (std::size_t element = 0; const std::int64_t place : element_places(problem, output)) {
    parts.push_back({place, element, false});
    if (!is_real(problem, output)) parts.push_back({place + to_imag, element, true});
    ++element;
  }
  return parts;
}

}  // namespace

std::int64_t block_size(const problem& problem) { return 16 * reach(problem); }

std::int64_t pointer_place(const problem& problem, int array) { return (4 * array + 2) * reach(problem); }

Side::Side(const problem& problem, DFTI_CONFIG_VALUE format, bool output)
    : parts(format == DFTI_CCE_FORMAT || is_real(problem, output) ? unpacked_parts(problem, output)
                                                                  : packed_parts(problem, format, output)) {
  const int input_arrays = problem.storage == storage::split ? 2 : 1;
  const std::int64_t pointer =
      pointer_place(problem, output && problem.placement == placement::out_of_place ? input_arrays : 0);
  for (Part& part : parts) part.place += pointer;
}

}  // namespace anyfft::verify
