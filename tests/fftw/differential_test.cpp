// Our libraries beside FFTW itself.
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <limits>
#include <set>
#include <sstream>

#include "trials.hpp"

namespace {

template <class Real>
void compare(const Trial& trial, const Library& ours, const Library& real, std::mt19937& random) {
  const std::vector<std::ptrdiff_t> inputs = trial.in.places(), outputs = trial.out.places();
  std::vector<Real> before(trial.memory_reals, 1e9);
  std::uniform_real_distribution<Real> uniform(-1, 1);
  for (const std::ptrdiff_t place : inputs) before[place] = uniform(random);

  const bool on_new_arrays = random() % 2 == 0;
  const auto result_of = [&](const Trial& call, const Library& library, std::vector<Real> memory) {
    std::vector<Real> other(on_new_arrays ? memory.size() : 0);
    fftw_plan plan = call.plan(library, (on_new_arrays ? other : memory).data(), sizeof(Real));
    if (plan == nullptr) return std::vector<Real>();
    on_new_arrays ? call.execute_on(library, plan, memory.data(), sizeof(Real)) : IN(library, execute)(plan);
    IN(library, destroy_plan)(plan);
    return memory;
  };
  const Trial reference = trial.as_fftw_takes_it();
  const std::vector<std::ptrdiff_t> their_inputs = reference.in.places(),
                                    their_outputs = reference.out.places();
  std::vector<Real> their_memory(before.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) their_memory[their_inputs[i]] = before[inputs[i]];

  std::vector<Real> actual = result_of(trial, ours, before);
  const std::vector<Real> expected = result_of(reference, real, their_memory);
  ASSERT_FALSE(actual.empty()) << "our plan is null";
  ASSERT_FALSE(expected.empty()) << "FFTW's plan is null";

  double size = 1;
  for (const int length : trial.n) size *= std::sqrt(length);
  for (const std::ptrdiff_t place : their_outputs) size = std::max<double>(size, std::abs(expected[place]));
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    ASSERT_NEAR(actual[outputs[i]], expected[their_outputs[i]],
                16 * std::numeric_limits<Real>::epsilon() * size)
        << "real " << i;
  }

  for (const std::ptrdiff_t place : outputs) actual[place] = before[place];
  if (trial.in_place) {
    for (const std::ptrdiff_t place : inputs) actual[place] = before[place];
  }
  EXPECT_TRUE(actual == before) << "more than the output was written";
}

TEST(BesideFftw, RandomPlansAgree) {
  const std::array ours{Library(OUR_FOLDER, false), Library(OUR_FOLDER, true)};
  const std::array real{Library(REAL_FOLDER, false), Library(REAL_FOLDER, true)};
  ASSERT_STREQ(ours[1].find<const char>("version"), "fftw-3.3.11-anyfft");
  ASSERT_STRNE(real[1].find<const char>("version"), "fftw-3.3.11-anyfft");

  std::mt19937 random(GTEST_FLAG_GET(random_seed));
  std::set<std::string> planners;
  for (int compared = 0; compared < 2000 && !HasFailure(); ++compared) {
    const Trial trial = random_trial(random);
    const bool single = compared % 2 == 1;
    const std::string prefix = single ? "fftwf_" : "fftw_";
    SCOPED_TRACE(prefix + trial.description());
    (single ? compare<float> : compare<double>)(trial, ours.at(single), real.at(single), random);
    planners.insert(prefix + trial.planner());
  }
  EXPECT_EQ(planners.size(), 2 * 34);
}

class SharedWisdom : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    IN(ours, forget_wisdom)();
    IN(real, forget_wisdom)();
    ASSERT_TRUE(plans(real, 24, FFTW_MEASURE));
    ASSERT_EQ(IN(real, export_wisdom_to_filename)(path.c_str()), 1);
    original = contents();
  }
  void TearDown() override { std::filesystem::remove(path); }

  static bool plans(const Library& library, int n, unsigned flags) {
    alignas(64) fftw_complex data[64] = {};
    fftw_plan plan = IN(library, plan_dft_1d)(n, data, data, FFTW_FORWARD, flags);
    IN(library, destroy_plan)(plan);
    return plan != nullptr;
  }

  [[nodiscard]] bool file_gives(const Library& library, int n) const {
    IN(library, forget_wisdom)();
    return IN(library, import_wisdom_from_filename)(path.c_str()) == 1 && plans(library, n, FFTW_WISDOM_ONLY);
  }

  [[nodiscard]] std::string contents() const {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
  }

  const Library ours{OUR_FOLDER, GetParam()}, real{REAL_FOLDER, GetParam()};
  const std::string path = testing::TempDir() + "anyfft-shared-wisdom-" + std::to_string(getpid());
  std::string original;
};

TEST_P(SharedWisdom, SurvivesAnImportAndAnExportOverTheFile) {
  ASSERT_TRUE(file_gives(ours, 24));
  ASSERT_TRUE(plans(ours, 30, FFTW_MEASURE));
  FILE* const file = std::fopen(path.c_str(), "w");
  IN(ours, export_wisdom_to_file)(file);
  ASSERT_EQ(std::fclose(file), 0);
  EXPECT_TRUE(contents().starts_with(original));
  EXPECT_TRUE(file_gives(real, 24));
  EXPECT_FALSE(file_gives(real, 30));
}

TEST_P(SharedWisdom, SurvivesAnExportWithNoImport) {
  ASSERT_TRUE(plans(ours, 30, FFTW_MEASURE));
  ASSERT_EQ(IN(ours, export_wisdom_to_filename)(path.c_str()), 1);
  EXPECT_TRUE(contents().starts_with(original));
  EXPECT_GT(contents().size(), original.size());
  EXPECT_TRUE(file_gives(real, 24));
}

TEST_P(SharedWisdom, TwoImportsAddUp) {
  IN(real, forget_wisdom)();
  ASSERT_TRUE(plans(real, 20, FFTW_MEASURE));
  ASSERT_EQ(IN(real, export_wisdom_to_filename)(path.c_str()), 1);
  ASSERT_EQ(IN(ours, import_wisdom_from_string)(original.c_str()), 1);
  ASSERT_EQ(IN(ours, import_wisdom_from_filename)(path.c_str()), 1);
  std::filesystem::remove(path);
  ASSERT_EQ(IN(ours, export_wisdom_to_filename)(path.c_str()), 1);
  EXPECT_TRUE(file_gives(real, 20));
  EXPECT_TRUE(file_gives(real, 24));
}

INSTANTIATE_TEST_SUITE_P(DoubleAndFloat, SharedWisdom, testing::Bool());

}  // namespace
