// What every engine must do. An engine's test program links anyfft_conformance and defines target().
#pragma once

#include "support/expect.hpp"
#include "verify/problems.hpp"

namespace anyfft::verify {

const Target& target();

inline testing::AssertionResult is_right(const problem& problem, const Settings& settings = {}) {
  if (!target().takes(problem.precision))
    return refuses("precision", [&] { const plan refused(problem, target().options()); }, errc::unsupported);
  return passes(check(target(), problem, settings));
}

// Calls visit(precision, kind) for all eight, and stops at a fatal failure.
template <class Visit>
void for_each_transform(const Visit& visit) {
  for (const precision precision : precisions) {
    for (const kind kind : kinds) {
      if (!testing::Test::HasFatalFailure()) visit(precision, kind);
    }
  }
}

// Executes on reals that hold the input at the start and the output from `out`, which is 0 in place.
template <class Real>
void execute_on_target(const problem& problem, std::vector<Real>& reals, std::int64_t out) {
  const plan plan(problem, target().options());
  target().lend(std::as_writable_bytes(std::span(reals)), [&](std::byte* memory, void* stream) {
    plan.execute(static_cast<void*>(memory), static_cast<void*>(memory + out * sizeof(Real)), {stream});
  });
}

}  // namespace anyfft::verify
