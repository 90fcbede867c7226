// Seeded random DFTI call sequences give the same statuses and values as in Intel's library, but for the
// differences that docs/migration.md lists. --gtest_random_seed=N gives other sequences.
#include <gtest/gtest.h>

#include "differential/twins.hpp"

namespace anyfft::verify {
namespace {

void set_layout(Twins& twins, const problem& problem) {
  Twins::Strides in{problem.in_offset}, out{problem.out_offset};
  for (const axis& each : problem.axes) {
    in.push_back(each.in_stride);
    out.push_back(each.out_stride);
  }
  twins.set(DFTI_PLACEMENT, problem.placement == placement::in_place ? DFTI_INPLACE : DFTI_NOT_INPLACE);
  twins.set_strides(DFTI_INPUT_STRIDES, in);
  twins.set_strides(DFTI_OUTPUT_STRIDES, out);
  for (const axis& batch : problem.batch) {
    twins.set(DFTI_NUMBER_OF_TRANSFORMS, batch.length);
    twins.set(DFTI_INPUT_DISTANCE, batch.in_stride);
    twins.set(DFTI_OUTPUT_DISTANCE, batch.out_stride);
  }
}

void set_format(Twins& twins, DFTI_CONFIG_VALUE format) {
  twins.set(DFTI_CONJUGATE_EVEN_STORAGE,
            format == DFTI_CCE_FORMAT ? DFTI_COMPLEX_COMPLEX : DFTI_COMPLEX_REAL);
  twins.set(DFTI_PACKED_FORMAT, format);
}

DFTI_CONFIG_VALUE random_precision(Random& random) { return random.pick({DFTI_SINGLE, DFTI_DOUBLE}); }

void set_a_choice(Random& random, Twins& twins, std::size_t rank) {
  const auto parameter =
      random.pick({DFTI_COMPLEX_STORAGE, DFTI_REAL_STORAGE, DFTI_CONJUGATE_EVEN_STORAGE, DFTI_PLACEMENT,
                   DFTI_WORKSPACE, DFTI_ORDERING, DFTI_TRANSPOSE, DFTI_PACKED_FORMAT, DFTI_DESTROY_INPUT});
  if (rank == 2 && (parameter == DFTI_PACKED_FORMAT || parameter == DFTI_CONJUGATE_EVEN_STORAGE))
    return;  // Only ours has them.
  twins.set(parameter, static_cast<int>(random.between(DFTI_COMPLEX_COMPLEX - 1, DFTI_CCE_FORMAT + 1)));
}

void make_a_call(Random& random, Twins& twins, DFTI_CONFIG_VALUE domain, const Lengths& lengths) {
  switch (random.between(0, 13)) {
    case 0:
    case 1:
      set_a_choice(random, twins, lengths.size());
      break;
    case 2:
      twins.set(DFTI_PLACEMENT, random.pick({DFTI_INPLACE, DFTI_NOT_INPLACE, DFTI_NOT_INPLACE}));
      break;
    case 3:
      twins.set(random.pick({DFTI_FORWARD_SCALE, DFTI_BACKWARD_SCALE}), random.pick({1.0, 0.1, -3.0, 0.0}));
      break;
    case 4:
      twins.set(random.pick({DFTI_NUMBER_OF_TRANSFORMS, DFTI_NUMBER_OF_USER_THREADS, DFTI_THREAD_LIMIT}),
                random.between(-1, 3));
      break;
    case 5:
      twins.set(random.pick({DFTI_INPUT_DISTANCE, DFTI_OUTPUT_DISTANCE}),
                random.pick<MKL_LONG>({0, 1, 7, 400, -400, 800}));
      break;
    case 6: {
      Twins::Strides strides(random.one_in(20) ? 0 : lengths.size() + 1);
      for (MKL_LONG& stride : strides) stride = random.pick({0, 1, 1, 1, 2, -1, 8, 16, -16, 128});
      twins.set_strides(random.pick({DFTI_INPUT_STRIDES, DFTI_OUTPUT_STRIDES}), strides);
      break;
    }
    case 7:
      set_layout(twins, dense(precision::f64, kinds.at(random.between(0, 1) + (domain == DFTI_REAL ? 2 : 0)),
                              lengths, random.between(1, 3), placements.at(random.between(0, 1))));
      break;
    case 8:  // Read-only or unknown.
      twins.set(random.pick<int>({DFTI_FORWARD_DOMAIN, DFTI_DIMENSION, DFTI_PRECISION, DFTI_COMMIT_STATUS,
                                  DFTI_VERSION, 6, 16, 24, 25, 29, 99}),
                1L);
      break;
    case 9:
      if (lengths.size() == 1)
        set_format(twins,
                   random.pick({DFTI_CCE_FORMAT, DFTI_CCS_FORMAT, DFTI_PACK_FORMAT, DFTI_PERM_FORMAT}));
      twins.set(DFTI_DESCRIPTOR_NAME, random.pick({"", "short", "longer than it may be"}));
      break;
    case 10:
      for (int parameter = 0; parameter <= 30; ++parameter) {
        if (parameter != DFTI_VERSION && parameter != DFTI_THREAD_LIMIT) twins.compare_value(parameter);
      }
      break;
    case 11:
      twins.compute(random.one_in(2));
      break;
    default:
      if (!twins.commit()) break;
      if (random.one_in(4)) twins.replace_by_copies();
      twins.compute(random.one_in(2));
  }
}

void compute(Trial& trial, const problem& problem) {
  const bool backward = problem.kind == kind::backward || problem.kind == kind::real_backward;
  Twins twins(trial, problem.precision == precision::f32 ? DFTI_SINGLE : DFTI_DOUBLE,
              is_real(problem, backward) ? DFTI_REAL : DFTI_COMPLEX, lengths_of(problem));
  set_layout(twins, problem);
  twins.set(backward ? DFTI_BACKWARD_SCALE : DFTI_FORWARD_SCALE, problem.scale);
  if (problem.storage == storage::split) twins.set(DFTI_COMPLEX_STORAGE, DFTI_REAL_REAL);
  if (twins.commit()) twins.compute(backward);
}

void compute_a_layout(Trial& trial, Random& random) {
  problem problem =
      random.one_in(2) ? random_regular_problem(random, 5000) : random_irregular_problem(random, 2000);
  if (problem.batch.size() > 1) problem.batch.resize(1);
  problem.precision = random.pick({precision::f32, precision::f64});
  compute(trial, problem);
}

void compute_a_packed_format(Trial& trial, Random& random) {
  const std::int64_t n = random.log_uniform(1, 3000), count = random.between(1, 5);
  const placement placement = placements.at(random.between(0, 1));
  const auto stride = [&] { return random.pick({1, 1, 2, -1}); };
  Twins twins(trial, random_precision(random), DFTI_REAL, {n});
  set_format(twins, random.pick({DFTI_CCS_FORMAT, DFTI_PACK_FORMAT, DFTI_PERM_FORMAT}));
  set_layout(twins, {.axes = {{n, stride(), stride()}},
                     .batch = {{count, 2 * n + 4, 2 * n + (placement == placement::in_place ? 4 : 7)}},
                     .in_offset = random.between(0, 2),
                     .out_offset = random.between(0, 2),
                     .placement = placement});
  if (twins.commit()) twins.compute(random.one_in(2));
}

void expect_agreement(int count, int least_compared, const std::function<void(Trial&, Random&)>& attempt) {
  const Tally tally = run_trials({.random = Random(GTEST_FLAG_GET(random_seed))}, count,
                                 [&](Trial& trial) { attempt(trial, trial.random); });
  EXPECT_EQ(tally.failed, 0);
  EXPECT_GE(tally.agreed + tally.overruled, least_compared);
  // The reference reads a descriptor as these tests do. Only Intel's results show that this is the right way.
  EXPECT_LE(tally.overruled, tally.agreed / 10);
  testing::Test::RecordProperty("agreed", tally.agreed);
  testing::Test::RecordProperty("overruled", tally.overruled);
}

TEST(Differential, AreTwoLibraries) { EXPECT_STRNE(ours().error_message(1), intels().error_message(1)); }

TEST(Differential, Creation) {
  expect_agreement(2000, 200, [](Trial& trial, Random& random) {
    Lengths lengths(random.between(0, 8));
    const int least =
        lengths.size() == 1 ? -2 : 0;  // Of several lengths, Intel's library accepts negative ones.
    for (std::int64_t& length : lengths) length = random.between(random.one_in(5) ? least : 1, 3);
    Twins twins(trial, random_precision(random),
                random.pick({DFTI_COMPLEX, DFTI_COMPLEX, DFTI_REAL, DFTI_SINGLE}), lengths);
    twins.compare_value(DFTI_LENGTHS);
    twins.set(DFTI_PLACEMENT, DFTI_NOT_INPLACE);
    if (twins.commit()) twins.compute(false);
  });
}

TEST(Differential, CallSequences) {
  expect_agreement(5000, 5000, [](Trial& trial, Random& random) {
    Lengths lengths(random.pick({1, 1, 1, 2, 2, 3}));
    for (std::int64_t& length : lengths) length = random.between(1, 8);
    const DFTI_CONFIG_VALUE domain = random.pick({DFTI_COMPLEX, DFTI_REAL});
    Twins twins(trial, random_precision(random), domain, lengths);
    for (int i = 0; i < 20; ++i) make_a_call(random, twins, domain, lengths);
  });
}

TEST(Differential, Layouts) { expect_agreement(2000, 1000, compute_a_layout); }

TEST(Differential, PackedFormats) { expect_agreement(1000, 1000, compute_a_packed_format); }

// Which of them Intel's library gets wrong depends on the processor.
TEST(Differential, KnownFaultsOfIntels) {
  const auto with_offset = [](problem problem, std::int64_t offset) {
    problem.in_offset = offset;
    return problem;
  };
  problem spaced_rows = dense(precision::f64, kind::real_backward, {287, 16});
  spaced_rows.axes[0].out_stride = 17;
  for (const problem& problem : {with_offset(dense(precision::f32, kind::forward, {8}, 3), 16),
                                 with_offset(dense(precision::f64, kind::forward, {230}, 18), 2),
                                 dense(precision::f64, kind::forward, {146}), spaced_rows}) {
    const Tally tally = run_trials({}, 1, [&](Trial& trial) { compute(trial, problem); });
    EXPECT_EQ(tally.failed, 0);
    EXPECT_EQ(tally.agreed + tally.overruled, 1);
  }
}

// The tests of the tests: one of the two libraries computes with a fault.
Tally tally_with(const DftiLibrary* Trial::* which, DftiLibrary::Compute* fault, int count) {
  Trial first;
  DftiLibrary faulty = *(first.*which);
  faulty.forward = faulty.backward = fault;
  first.*which = &faulty;
  return run_trials(first, count, [](Trial& trial) {
    (trial.random.one_in(2) ? compute_a_layout : compute_a_packed_format)(trial, trial.random);
  });
}

MKL_LONG compute_nothing(DFTI_DESCRIPTOR_HANDLE /*handle*/, void* /*data*/, ...) { return DFTI_NO_ERROR; }

MKL_LONG write_without_end(DFTI_DESCRIPTOR_HANDLE /*handle*/, void* data, ...) {
  for (auto* byte = static_cast<volatile char*>(data);; ++byte) *byte = 1;
}

TEST(Reference, OverrulesWrongResultsOfIntels) {
  testing::internal::CaptureStderr();
  const Tally tally = tally_with(&Trial::intel_library, compute_nothing, 100);
  const std::string printed = testing::internal::GetCapturedStderr();
  EXPECT_EQ(tally.failed, 0) << printed;
  EXPECT_GE(tally.overruled, 50);
}

TEST(Reference, DecidesAloneWhereIntelsLibraryCrashes) {
  const Tally tally = tally_with(&Trial::intel_library, write_without_end, 8);
  EXPECT_EQ(tally.failed + tally.agreed, 0);
  EXPECT_GE(tally.overruled, 4);
}

TEST(Reference, ExcusesNoFaultOfOurs) {
  for (auto* const fault : {compute_nothing, write_without_end}) {
    testing::internal::CaptureStderr();
    const Tally tally = tally_with(&Trial::our_library, fault, 8);
    EXPECT_NE(testing::internal::GetCapturedStderr(), "");
    EXPECT_GT(tally.failed, 0);
    EXPECT_EQ(tally.overruled, 0);
  }
}

}  // namespace
}  // namespace anyfft::verify
