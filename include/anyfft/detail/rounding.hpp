// Integer division that rounds up, for libanyfft and the libraries over it. Not for programs.
#pragma once

#include <cstdint>

namespace anyfft::detail {

constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }
constexpr std::int64_t round_up(std::int64_t a, std::int64_t multiple) {
  return ceil_div(a, multiple) * multiple;
}

}  // namespace anyfft::detail
