#include "cpu/limits.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <cstdlib>
#include <string>

#include "cpu/memory.hpp"

namespace anyfft::detail::cpu {
namespace {

// No CPU's addresses have more than 57 bits. That leaves the planner's sums of sizes room in 64.
void check_span(const Problem& problem) {
  const std::int64_t max_reals = (std::int64_t{1} << 57) / static_cast<Bytes>(problem.real_bytes());
  std::int64_t in = 0, out = 0;
  for (const auto* axes : {&problem.axes, &problem.batch}) {
    for (const Axis& axis : *axes) {
      in += (axis.length - 1) * std::abs(axis.in_stride);
      out += (axis.length - 1) * std::abs(axis.out_stride);
    }
    if (std::max(in, out) > max_reals) {
      throw error(errc::out_of_memory, axes == &problem.axes ? "axes" : "batch",
                  "the lengths and strides span more memory than any host can address");
    }
  }
}

[[noreturn]] void refuse_length(std::int64_t length) {
  throw error(errc::out_of_memory, "axes",
              "a length of " + std::to_string(length) + " needs more memory than the host has");
}

// A smooth length's tables are small, but nobody sweeps data of a hundred times the memory.
void check_lengths(const Problem& problem) {
  for (const Axis& axis : problem.axes) {
    if (!host_holds(static_cast<double>(axis.length) / 64 * static_cast<double>(problem.real_bytes())))
      refuse_length(axis.length);
  }
}

// A lower bound on the tables and scratch of a line.
Bytes least_bytes(const LineRecipe& line) {
  if (line.parts.empty()) return 0;
  const LineRecipe& part = line.parts[0];
  const Bytes size = line.kernels->complex_bytes;
  switch (line.method) {
    case Method::rader:  // The filter, two buffers and two orders.
      return part.length * (3 * size + 8);
    case Method::real_bluestein:
    case Method::bluestein:  // The filter, two buffers and the chirp.
      return (3 * part.length + line.length) * size;
    case Method::real_factored:
    case Method::factored:
      return least_bytes(part) + (line.length - part.length) * size;
    default:
      return least_bytes(part);
  }
}

}  // namespace

void check_sizes(const Problem& problem) {
  check_span(problem);
  check_lengths(problem);
}

void check_lines(const Problem& problem, const Recipe& recipe, bool external_scratch) {
  const Bytes buffers = recipe.is_fused() ? 2 * recipe.line.length * recipe.line.kernels->real_bytes() : 0;
  const Bytes least = least_bytes(recipe.line) + buffers;
  if (!host_holds(static_cast<double>(least))) refuse_length(recipe.axis.length);
  if (!external_scratch) check_room_for_data(problem, least);
  for (const Recipe& part : recipe.parts) check_lines(problem, part, external_scratch);
}

// With little scratch the data's size is not ours to judge: it may be a mapped file.
void check_room_for_data(const Problem& problem, Bytes own_bytes) {
  const auto own = static_cast<double>(own_bytes);
  const double data = static_cast<double>(element_count(problem.axes) * element_count(problem.batch)) *
                      static_cast<double>(problem.real_bytes() * (is_complex(problem.kind) ? 2 : 1));
  if (!host_holds(4 * own) && !host_holds(own + data)) {
    throw error(errc::out_of_memory, "axes",
                "the host has too little memory for the data and " + std::to_string(own_bytes) +
                    " bytes of tables and scratch");
  }
}

}  // namespace anyfft::detail::cpu
