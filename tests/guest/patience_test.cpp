// How long idle threads stay awake, on a clock that the tests move.
#include "cpu/patience.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

#include "os/openmp.hpp"
#include "support/environment.hpp"

namespace anyfft::detail::cpu {
namespace {

using namespace std::chrono_literals;

// How long a worker stays awake after the last of some jobs that are `gap` apart.
Clock::duration awake_after(Patience& patience, Clock::time_point& now, Clock::duration gap) {
  for (int job = 0; job < 3; ++job) {
    patience.begin_job(now += gap);
    patience.end_job(now += 1ms);
  }
  Clock::duration awake{};
  while (patience.stays_awake(now, now + awake)) awake += 10us;
  return awake;
}

TEST(Patience, FollowsTheGapsBetweenJobs) {
  Patience patience(std::nullopt);
  Clock::time_point now(1h);
  EXPECT_EQ(awake_after(patience, now, 1us), 100us);
  EXPECT_EQ(awake_after(patience, now, 700us), 1400us);
  EXPECT_EQ(awake_after(patience, now, 1us), 1400us);  // A loop may have both short gaps and long ones.
  EXPECT_EQ(awake_after(patience, now, 10ms), 100us);
}

TEST(Patience, LastsThroughAJob) {
  Patience patience(std::nullopt);
  const Clock::time_point now(1h);
  patience.begin_job(now);
  EXPECT_TRUE(patience.stays_awake(now, now + 1900us));
  EXPECT_FALSE(patience.stays_awake(now, now + 2ms));
}

Clock::duration awake_with(const char* variable, const char* value) {
  for (const char* each : {"OMP_WAIT_POLICY", "KMP_BLOCKTIME", "GOMP_SPINCOUNT"})
    verify::set_variable(each, nullptr);
  verify::set_variable(variable, value);
  Patience patience(os::openmp::waiting_time());
  verify::set_variable(variable, nullptr);
  Clock::time_point now(1h);
  return awake_after(patience, now, 10ms);
}

TEST(Patience, IsWhatTheProgramAsksOfOpenMp) {
  EXPECT_EQ(awake_with("OMP_WAIT_POLICY", " Passive"), 0us);
  EXPECT_EQ(awake_with("OMP_WAIT_POLICY", "ACTIVE"), 2ms);
  EXPECT_EQ(awake_with("OMP_WAIT_POLICY", "sometimes"), 100us);
  EXPECT_EQ(awake_with("KMP_BLOCKTIME", "1"), 1ms);
  EXPECT_EQ(awake_with("KMP_BLOCKTIME", "295us"), 300us);
  EXPECT_EQ(awake_with("KMP_BLOCKTIME", "infinite"), 2ms);
  EXPECT_EQ(awake_with("KMP_BLOCKTIME", "-1"), 100us);
  EXPECT_EQ(awake_with("GOMP_SPINCOUNT", "30k"), 300us);
  EXPECT_EQ(awake_with("GOMP_SPINCOUNT", "99T"), 2ms);
}

}  // namespace
}  // namespace anyfft::detail::cpu
