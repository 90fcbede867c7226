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

// Returns whether results were compared.
bool make_a_call(Random& random, Twins& twins, DFTI_CONFIG_VALUE domain, const Lengths& lengths) {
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
      return twins.compute(random.one_in(2));
    default:
      if (!twins.commit()) break;
      if (random.one_in(4)) twins.replace_by_copies();
      return twins.compute(random.one_in(2));
  }
  return false;
}

// Runs `count` trials, each of which says how many results it compared.
void expect_agreement(int count, int least_compared, const std::function<int(Random&)>& trial) {
  Random random(GTEST_FLAG_GET(random_seed));
  int compared = 0, failures = 0;
  for (int i = 0; i < count && failures < 5; ++i) {
    try {
      compared += trial(random);
    } catch (const std::runtime_error& difference) {
      ADD_FAILURE() << difference.what();
      ++failures;
    }
  }
  EXPECT_GE(compared, least_compared);
  testing::Test::RecordProperty("compared", compared);
}

TEST(Differential, AreTwoLibraries) { EXPECT_STRNE(ours().error_message(1), intels().error_message(1)); }

TEST(BesideIntel, WeHonourItsThreadCount) {
  const auto threads_in_use = [] {
    DFTI_DESCRIPTOR_HANDLE handle = nullptr;
    MKL_LONG threads = 0;
    ours().create(&handle, DFTI_SINGLE, DFTI_COMPLEX, {512, 512});
    ours().commit(handle);
    ours().find<DftiLibrary::Access>("DftiGetValue")(handle, DFTI_THREAD_LIMIT, &threads);
    ours().free(&handle);
    return threads;
  };
  EXPECT_EQ(intels().find<int()>("MKL_Get_Max_Threads")(), threads_in_use());
  auto* const set_threads = intels().find<int(int)>("MKL_Set_Num_Threads_Local");
  set_threads(1);
  EXPECT_EQ(threads_in_use(), 1);
  set_threads(0);
}

TEST(Differential, Creation) {
  expect_agreement(2000, 200, [](Random& random) {
    Lengths lengths(random.between(0, 8));
    const int least =
        lengths.size() == 1 ? -2 : 0;  // Of several lengths, Intel's library accepts negative ones.
    for (std::int64_t& length : lengths) length = random.between(random.one_in(5) ? least : 1, 3);
    Twins twins(random_precision(random), random.pick({DFTI_COMPLEX, DFTI_COMPLEX, DFTI_REAL, DFTI_SINGLE}),
                lengths);
    twins.compare_value(DFTI_LENGTHS);
    twins.set(DFTI_PLACEMENT, DFTI_NOT_INPLACE);
    return twins.commit() && twins.compute(false) ? 1 : 0;
  });
}

TEST(Differential, CallSequences) {
  expect_agreement(5000, 5000, [](Random& random) {
    Lengths lengths(random.pick({1, 1, 1, 2, 2, 3}));
    for (std::int64_t& length : lengths) length = random.between(1, 8);
    const DFTI_CONFIG_VALUE domain = random.pick({DFTI_COMPLEX, DFTI_REAL});
    Twins twins(random_precision(random), domain, lengths);
    int compared = 0;
    for (int i = 0; i < 20; ++i) compared += make_a_call(random, twins, domain, lengths) ? 1 : 0;
    return compared;
  });
}

TEST(Differential, Layouts) {
  expect_agreement(2000, 1000, [](Random& random) {
    problem problem =
        random.one_in(2) ? random_regular_problem(random, 5000) : random_irregular_problem(random, 2000);
    if (problem.batch.size() > 1) problem.batch.resize(1);
    const bool backward = problem.kind == kind::backward || problem.kind == kind::real_backward;
    Twins twins(random_precision(random), is_real(problem, backward) ? DFTI_REAL : DFTI_COMPLEX,
                lengths_of(problem));
    set_layout(twins, problem);
    twins.set(backward ? DFTI_BACKWARD_SCALE : DFTI_FORWARD_SCALE, problem.scale);
    if (problem.storage == storage::split) twins.set(DFTI_COMPLEX_STORAGE, DFTI_REAL_REAL);
    return twins.commit() && twins.compute(backward) ? 1 : 0;
  });
}

TEST(Differential, PackedFormats) {
  expect_agreement(1000, 1000, [](Random& random) {
    const std::int64_t n = random.log_uniform(1, 3000), count = random.between(1, 5);
    const placement placement = placements.at(random.between(0, 1));
    const auto stride = [&] { return random.pick({1, 1, 2, -1}); };
    Twins twins(random_precision(random), DFTI_REAL, {n});
    set_format(twins, random.pick({DFTI_CCS_FORMAT, DFTI_PACK_FORMAT, DFTI_PERM_FORMAT}));
    set_layout(twins, {.axes = {{n, stride(), stride()}},
                       .batch = {{count, 2 * n + 4, 2 * n + (placement == placement::in_place ? 4 : 7)}},
                       .in_offset = random.between(0, 2),
                       .out_offset = random.between(0, 2),
                       .placement = placement});
    return twins.commit() && twins.compute(random.one_in(2)) ? 1 : 0;
  });
}

}  // namespace
}  // namespace anyfft::verify
