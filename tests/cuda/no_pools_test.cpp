// The CUDA engine on the device of mock_driver.hpp, which has no memory pools.
#include <gtest/gtest.h>

#include <anyfft/anyfft.hpp>
#include <optional>
#include <vector>

#include "cuda/mock_driver.hpp"

namespace anyfft {
namespace {

// Two passes, with the bins in scratch between them.
problem with_scratch() { return dense(precision::f32, kind::real_backward, {600, 1000}); }

class NoPools : public testing::Test {
 protected:
  void TearDown() override {
    plan_.reset();
    clear_plan_cache();
    EXPECT_EQ(mock::device().allocated_bytes, 0);
  }

  struct Call {
    std::size_t first, last;  // Launches.
    const void* scratch;

    [[nodiscard]] bool follows(const Call& other) const {
      return mock::device().launches.at(first).after.contains(other.last);
    }
  };

  Call call_on(mock::Stream& stream) {
    if (!plan_) plan_.emplace(with_scratch(), options{.engine = engine::cuda});
    const std::vector<mock::Launch>& launches = mock::device().launches;
    const std::size_t first = launches.size();
    plan_->execute(bins_.data(), reals_.data(), {.stream = &stream});
    EXPECT_EQ(launches.at(first).out, launches.back().in);
    EXPECT_TRUE(mock::is_allocated(launches.back().in));
    return {first, launches.size() - 1, launches.back().in};
  }

 private:
  std::optional<plan> plan_;
  std::vector<std::complex<float>> bins_ = std::vector<std::complex<float>>(600 * 501);
  std::vector<float> reals_ = std::vector<float>(600 * 1000);
};

TEST_F(NoPools, CallsOnTwoStreamsTakeTheScratchInTurn) {
  mock::Stream one, other;
  const Call first = call_on(one);
  const std::size_t allocated = mock::device().allocated_bytes;
  const Call second = call_on(other), third = call_on(one);
  EXPECT_TRUE(second.follows(first));
  EXPECT_TRUE(third.follows(second));
  EXPECT_EQ(mock::device().allocated_bytes, allocated);
}

TEST_F(NoPools, EachCaptureHasItsOwnScratch) {
  mock::Stream plain, captured{1}, branch{1}, later{2};
  const Call before = call_on(plain), first = call_on(captured), second = call_on(branch);
  const Call other = call_on(later), after = call_on(plain);
  EXPECT_EQ((std::set{before.scratch, first.scratch, other.scratch}).size(), 3);
  EXPECT_EQ(second.scratch, first.scratch);
  EXPECT_TRUE(second.follows(first));
  EXPECT_EQ(after.scratch, before.scratch);
}

TEST_F(NoPools, APlanSaysWhenItsScratchDoesNotFit) {
  problem large = with_scratch();
  large.batch = {{10, 600 * 501, 600 * 1000}};
  const std::size_t capacity = std::exchange(mock::device().capacity_bytes, 1 << 16);
  try {
    ADD_FAILURE() << "It made " << plan(large, {.engine = engine::cuda}).recipe();
  } catch (const error& refusal) {
    EXPECT_EQ(refusal.code(), errc::out_of_memory) << refusal.what();
    EXPECT_EQ(refusal.parameter(), "device");
  }
  mock::device().capacity_bytes = capacity;
}

}  // namespace
}  // namespace anyfft
