// Mistakes and failures on one rank, which must throw on all.
#include "mpi/native.hpp"

namespace anyfft::verify {
namespace {

// The last rank alone makes the mistake, and every rank must throw.
testing::AssertionResult all_refuse(std::string_view parameter,
                                    const std::function<void(mpi::problem&)>& mistake,
                                    errc code = errc::invalid_argument) {
  mpi::problem problem = usual({14, 14, 8});
  if (is_last_rank()) mistake(problem);
  return refuses(parameter, [&] { mpi::plan(MPI_COMM_WORLD, problem, target().options()); }, code);
}

TEST(Misuse, BadProblems) {
  EXPECT_TRUE(all_refuse("lengths", [](auto& problem) { problem.lengths[1] = 0; }));
  EXPECT_TRUE(all_refuse("lengths", [](auto& problem) { problem.lengths = Lengths(8, 2); }));
  EXPECT_TRUE(all_refuse("count", [](auto& problem) { problem.count = 0; }));
  EXPECT_TRUE(all_refuse("scale", [](auto& problem) { problem.scale = NAN; }));
  EXPECT_TRUE(all_refuse("in.lower", [](auto& problem) { problem.in = {}; }));
  EXPECT_TRUE(all_refuse("in", [](auto& problem) { ++problem.in.upper[0]; }));
  EXPECT_TRUE(all_refuse("out", [](auto& problem) { --problem.out.upper[1]; }));  // A hole.
  EXPECT_TRUE(all_refuse("out.strides", [](auto& problem) { problem.out.strides = {8, 8, 1}; }));
  EXPECT_TRUE(all_refuse("out.strides", [](auto& problem) { problem.out.strides = {INT64_MAX, 8, 1}; }));
  EXPECT_TRUE(refuses("comm", [] { mpi::plan(MPI_COMM_NULL, usual({8, 8})); }));
  EXPECT_TRUE(refuses(
      "threads", [] { mpi::plan(MPI_COMM_WORLD, usual({8, 8}), {.threads = is_last_rank() ? -1 : 1}); }));
  EXPECT_TRUE(all_refuse("in.upper", [](auto& problem) { problem.in.upper.pop_back(); }));
  EXPECT_TRUE(all_refuse("in.strides", [](auto& problem) { problem.in.strides = {1}; }));
  EXPECT_TRUE(all_refuse("r2r_kinds", [](auto& problem) { problem.kind = kind::real_to_real; }));
  EXPECT_TRUE(all_refuse("r2r_kinds", [](auto& problem) { problem.r2r_kinds = {r2r_kind::dct2}; }));
  EXPECT_TRUE(all_refuse("only_moves", [](auto& problem) { problem.only_moves = true, problem.scale = 2; }));
}

// The others are waiting in the plan's constructor, so a helper that threw would leave them there.
TEST(Misuse, BadArgumentsOfSlabs) {
  for (const Lengths& lengths :
       {Lengths{8, 0}, Lengths{-8, 8}, Lengths{}, Lengths(9, 1), Lengths{INT64_MAX, INT64_MAX}}) {
    for (const kind kind : {kind::forward, kind::real_backward})
      EXPECT_TRUE(all_refuse("lengths", [&](auto& problem) { problem = usual(lengths, kind); }));
  }
  EXPECT_TRUE(all_refuse("kind", [](auto& problem) { problem = usual({8, 8}, kind{9}); }));
  EXPECT_TRUE(
      all_refuse("placement", [](auto& problem) { problem = usual({8, 8}, kind::forward, placement{9}); }));
  EXPECT_TRUE(all_refuse("precision", [](auto& problem) {
    problem = mpi::slabs(MPI_COMM_WORLD, precision{9}, kind::forward, {8, 8});
  }));
}

TEST(Misuse, BadArgumentsOfBlock) {
  EXPECT_TRUE(all_refuse("shape", [](auto& problem) { problem.in = mpi::block({14, 0, 8}, {1, 1, 1}, 0); }));
  EXPECT_TRUE(all_refuse("grid", [](auto& problem) { problem.in = mpi::block({14, 14, 8}, {0, 1, 1}, 0); }));
  EXPECT_TRUE(all_refuse("grid", [](auto& problem) { problem.out = mpi::block({14, 14, 8}, {1, 1}, 0); }));
  EXPECT_TRUE(
      all_refuse("rank", [](auto& problem) { problem.out = mpi::block({14, 14, 8}, {1, 1, 1}, -1); }));
  const mpi::box bad = mpi::block({8, 8}, {0, 1}, 0);
  EXPECT_EQ(bad.lower.size(), 2);
  EXPECT_EQ(bad.lower, bad.upper);  // So a program allocates nothing for it, and visits no element.
}

TEST(Misuse, BadArrays) {
  const mpi::plan plan(MPI_COMM_WORLD, usual({14, 14}));
  std::vector<Complex> first(196), second(196);
  const auto call = [&](const detail::Output& mistake) {
    return [&] { plan.execute(first.data(), is_last_rank() ? mistake : second.data()); };
  };
  EXPECT_TRUE(refuses("out", call(static_cast<Complex*>(nullptr))));
  EXPECT_TRUE(refuses("out", call(reinterpret_cast<double*>(second.data()))));
  EXPECT_TRUE(refuses("placement", call(first.data() + 1)));
  EXPECT_TRUE(refuses("placement", [&] { plan.execute(first.data()); }));
  EXPECT_NO_THROW(call(second.data())());
}

TEST(Misuse, LengthsBeyondMemory) {
  for (const Lengths& lengths : {Lengths{2, std::int64_t{1} << 50}, Lengths{1 << 18, 1 << 18, 1 << 18}}) {
    EXPECT_TRUE(refuses(
        "lengths", [&] { mpi::plan(MPI_COMM_WORLD, usual(lengths), target().options()); },
        errc::out_of_memory));
  }
}

// With such short rows, it needs scratch even on one rank.
TEST(Misuse, OneRankOutOfMemory) {
  const auto starving = starve_last_rank();
  EXPECT_TRUE(refuses(
      "lengths",
      [] { mpi::plan(MPI_COMM_WORLD, usual({4096, 2048, 16}, kind::real_backward), {.threads = 1}); },
      errc::out_of_memory));
}

// Each allocation of a commit fails in its turn. On more than two ranks that is slow, so a sample does.
TEST(Misuse, OneAllocationFails) {
  const mpi::problem problem = usual({7, 7});
  const auto throws_after = [&](std::int64_t allocations, std::int64_t& left) {
    bool threw = false;
    fail_allocation(is_last_rank() ? allocations : -1);
    try {
      const mpi::plan plan(MPI_COMM_WORLD, problem, {.threads = 1});
    } catch (const error&) {
      threw = true;
    }
    left = fail_allocation(-1);
    return threw;
  };
  constexpr std::int64_t plenty = 1'000'000, each_end = 12;
  std::int64_t left = 0;
  for (int round = 0; round < 2; ++round)
    EXPECT_FALSE(throws_after(plenty, left));  // Local plans are cached.
  const auto total = static_cast<std::int64_t>(sum_over_ranks(is_last_rank() ? plenty - left : 0));
  const std::int64_t step = ranks() <= 2 ? 1 : total / each_end;
  int survived = 0;
  for (std::int64_t at = 0; at < total; at += at < each_end || at + step >= total ? 1 : step) {
    const bool threw = throws_after(at, left);
    EXPECT_EQ(sum_over_ranks(threw ? 1 : 0), threw ? ranks() : 0) << "allocation " << at << " of " << total;
    if (threw) continue;
    ++survived;
    EXPECT_FALSE(throws_after(plenty, left));  // Fills the cache again.
  }
  // Only that of the scratch is tried again, after the cache has given way.
  EXPECT_TRUE(survived == 1 || (survived == 0 && step > 1)) << survived;
}

TEST(Misuse, OneDeviceFails) {
  const auto device = std::make_shared<LateDevice>();
  InnerPlan plan(device, usual({14, 14, 8}, kind::forward, placement::in_place),
                 {.chunk_bytes = 256, .good_message_bytes = 0});
  std::vector<Complex> data(1568);
  for (bool* fault : {&device->fails, &device->refuses_a_copy}) {
    if (fault != &device->fails && ranks() == 1) continue;  // One rank copies nothing.
    *fault = is_last_rank();
    EXPECT_TRUE(refuses("device", [&] { plan.run(data.data(), data.data()); }, errc::device_failure));
    EXPECT_FALSE(device->has_work());
    EXPECT_NO_THROW(plan.run(data.data(), data.data()));
  }
}

TEST(SeveralRanks, Disagree) {
  EXPECT_TRUE(all_refuse("precision", [](auto& problem) { problem.precision = precision::f32; }));
  EXPECT_TRUE(all_refuse("kind", [](auto& problem) { problem.kind = kind::backward; }));
  EXPECT_TRUE(all_refuse("lengths", [](auto& problem) { problem = usual({14, 14, 9}); }));
  EXPECT_TRUE(all_refuse("lengths", [](auto& problem) { problem = usual({14, 8}); }));
  EXPECT_TRUE(all_refuse("count", [](auto& problem) { problem.count = 2; }));
  EXPECT_TRUE(all_refuse("placement", [](auto& problem) { problem.placement = placement::in_place; }));
  EXPECT_TRUE(all_refuse("scale", [](auto& problem) { problem.scale = 2; }));
  EXPECT_TRUE(all_refuse("only_moves", [](auto& problem) { problem.only_moves = true; }));
  mpi::problem cosines = usual({14, 14}, kind::real_to_real);
  cosines.r2r_kinds = {r2r_kind::dct2, is_last_rank() ? r2r_kind::dct3 : r2r_kind::dct2};
  EXPECT_TRUE(refuses("r2r_kinds", [&] { mpi::plan(MPI_COMM_WORLD, cosines); }));
  EXPECT_TRUE(all_refuse("in", [](auto& problem) { --problem.in.lower[0]; }));
  // An overlap and a hole of the same size.
  EXPECT_TRUE(all_refuse("in", [](auto& problem) { --problem.in.lower[0], --problem.in.upper[0]; }));
}

TEST(SeveralRanks, HearOfAnMpiError) {
  InnerPlan plan(inner::make_device({}, ranks()), usual({14, 14}), {.shared_bytes = 0});
  std::vector<Complex> in(196), out(196);
  if (is_last_rank()) spoil_next_send();
  for (int call = 0; call < 2; ++call)
    EXPECT_TRUE(refuses("comm", [&] { plan.run(in.data(), out.data()); }, errc::device_failure));
  EXPECT_TRUE(works(usual({64, 64})));
}

}  // namespace
}  // namespace anyfft::verify
