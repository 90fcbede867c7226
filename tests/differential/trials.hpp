// Runs seeded trials of our DFTI library beside Intel's, and outlives a crash of Intel's.
#pragma once

#include <functional>

#include "support/dfti_library.hpp"
#include "verify/problems.hpp"

namespace anyfft::verify {

const DftiLibrary& ours();
const DftiLibrary& intels();

struct Tally {
  int agreed = 0;     // Results that were the same in both libraries.
  int overruled = 0;  // Results that were not, where the reference showed ours to be right.
  int failed = 0;     // Trials that threw, or that crashed elsewhere than in a transform of Intel's.
};

struct Trial {
  const DftiLibrary *our_library = &ours(), *intel_library = &intels();
  Random random{0};
  Tally tally{};  // Of this trial and the earlier ones.
  bool intel_is_computing = false;
  bool intel_crashed = false;  // In the first attempt at this trial, so the second does without its results.
};

// Each trial starts from the state that the one before left. They run in a child process, which prints the
// std::runtime_error of a trial that fails.
Tally run_trials(const Trial& first, int count, const std::function<void(Trial&)>& attempt);

}  // namespace anyfft::verify
