// The checker and the native API's errors as GoogleTest results, for EXPECT_TRUE.
#pragma once

#include <gtest/gtest.h>

#include <anyfft/error.hpp>
#include <string_view>

#include "verify/check.hpp"

namespace anyfft::verify {

inline testing::AssertionResult passes(const Verdict& verdict) {
  return verdict.failure.empty() ? testing::AssertionSuccess()
                                 : testing::AssertionFailure() << verdict.failure;
}

template <class Action>
testing::AssertionResult refuses(std::string_view parameter, const Action& action,
                                 errc code = errc::invalid_argument) {
  try {
    action();
  } catch (const error& refusal) {
    if (refusal.parameter() == parameter && refusal.code() == code) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "threw errc " << static_cast<int>(refusal.code()) << ", " << refusal.what();
  }
  return testing::AssertionFailure() << "did not throw";
}

}  // namespace anyfft::verify
