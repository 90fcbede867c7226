#pragma once

#include "core/engine.hpp"
#include "core/problem.hpp"
#include "verify/check.hpp"

namespace anyfft::verify {

// What the native front would hand to an engine, for a block that starts at `memory`.
inline detail::Operands operands_of(const detail::Problem& problem, const Call& call, std::byte* memory) {
  const auto real_bytes = static_cast<std::ptrdiff_t>(problem.real_bytes());
  std::byte* const in = memory + problem.in_offset * real_bytes;
  std::byte* const out = memory + problem.out_offset * real_bytes;
  return {in + call.in, in + (problem.split ? call.in_imag : call.in + real_bytes), out + call.out,
          out + (problem.split ? call.out_imag : call.out + real_bytes)};
}

}  // namespace anyfft::verify
