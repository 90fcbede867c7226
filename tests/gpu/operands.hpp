#pragma once

#include "core/convolution.hpp"
#include "core/engine.hpp"
#include "core/job.hpp"
#include "core/stft.hpp"
#include "gpu/plan/convolution_cost.hpp"
#include "verify/jobs.hpp"

namespace anyfft::verify {

// What the native front would hand to an engine, for a block that starts at `memory`.
inline detail::Operands operands_of(const detail::Problem& problem, const Call& call, std::byte* memory) {
  const detail::Job plain, &job = problem.job != nullptr ? *problem.job : plain;
  const std::ptrdiff_t in_bytes = detail::stored_bytes(problem.precision, job.load.type),
                       out_bytes = detail::stored_bytes(problem.precision, job.store.type);
  std::byte* const in = memory + problem.in_offset * in_bytes;
  std::byte* const out = memory + problem.out_offset * out_bytes;
  return {in + call.in, in + (problem.split ? call.in_imag : call.in + in_bytes), out + call.out,
          out + (problem.split ? call.out_imag : call.out + out_bytes)};
}

// And the problem that it would hand over.
inline detail::Problem problem_of(const AnyJob& job) {
  if (const auto* const found = std::get_if<convolution>(&job))
    return detail::validated(*found, detail::gpu::convolution_cost);
  if (const auto* const found = std::get_if<stft>(&job)) return detail::validated(*found);
  return detail::validated(std::get<problem>(job));
}

}  // namespace anyfft::verify
