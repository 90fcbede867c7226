// Results of the native distributed API.
#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

#include "mpi/dice.hpp"
#include "mpi/native.hpp"

namespace anyfft::verify {
namespace {

constexpr std::array kinds{kind::forward, kind::backward, kind::real_forward, kind::real_backward};

Lengths shape_of(const mpi::problem& problem, bool output) {
  Lengths shape = problem.lengths;
  if (problem.kind == (output ? kind::real_forward : kind::real_backward))
    shape.back() = shape.back() / 2 + 1;
  return shape;
}

mpi::box slab(const Lengths& shape, std::size_t axis) {
  std::vector<int> grid(shape.size(), 1);
  grid[axis] = ranks();
  return mpi::block(shape, grid, rank());
}

testing::AssertionResult works_within(const mpi::problem& problem, const inner::Limits& limits,
                                      bool late = false) {
  const auto device = late && target().options().engine == engine::cpu
                          ? std::make_shared<LateDevice>()
                          : inner::make_device(target().options(), ranks());
  return works_on(device, target(), problem, limits);
}

class Shapes : public Dice {
 public:
  using Dice::Dice;

  // A grid of bricks, or what repeated cuts leave, in any order of the ranks and with any order of strides.
  mpi::box box(const Lengths& shape) {
    std::vector<mpi::box> boxes{{Lengths(shape.size()), shape}};
    if ((*this)(0, 1) == 0) {
      std::vector<int> grid(shape.size(), 1);
      for (int left = ranks(), factor = 2; left > 1; left % factor == 0 ? left /= factor : ++factor) {
        if (left % factor == 0) grid[(*this)(0, std::ssize(shape) - 1)] *= factor;
      }
      boxes.clear();
      for (int each = 0; each < ranks(); ++each) boxes.push_back(mpi::block(shape, grid, each));
    }
    while (std::ssize(boxes) < ranks()) {
      const int which = (*this)(0, std::ssize(boxes) - 1), axis = (*this)(0, std::ssize(shape) - 1);
      mpi::box rest = boxes[which];
      boxes[which].upper[axis] = rest.lower[axis] = (*this)(rest.lower[axis], rest.upper[axis]);
      boxes.push_back(rest);
    }
    std::ranges::shuffle(boxes, generator);
    mpi::box own = boxes[rank()];
    std::vector<std::size_t> order(shape.size());
    std::iota(order.rbegin(), order.rend(), 0);
    const int layout = (*this)(0, 3);
    if (layout < 2) return own;
    if (layout == 3) std::ranges::shuffle(order, generator);
    own.strides.resize(shape.size());
    std::int64_t stride = (*this)(0, 3) == 0 ? 2 : 1;
    for (const std::size_t axis : order) {
      own.strides[axis] = stride;
      stride *= std::max<std::int64_t>(own.upper[axis] - own.lower[axis], 1) + (*this)(0, 2);
    }
    return own;
  }

  // Any lengths, if none are given.
  mpi::problem problem(const Lengths& lengths = {}) {
    mpi::problem result{.precision = (*this)(0, 1) == 0 ? precision::f32 : precision::f64,
                        .kind = kinds.at((*this)(0, 3)),
                        .lengths = (*this)(0, 2) == 0
                                       ? Lengths{(*this)(8, 70), (*this)(8, 70)}
                                       : Lengths{(*this)(5, 20), (*this)(5, 20), (*this)(5, 20)},
                        .count = (*this)(0, 2) == 0 ? (*this)(2, 5) : 1,
                        .placement = (*this)(0, 1) == 0 ? placement::in_place : placement::out_of_place,
                        .scale = (*this)(0, 1) == 0 ? 1 : -0.375};
    if ((*this)(0, 7) == 0) result.lengths[(*this)(0, std::ssize(result.lengths) - 1)] = (*this)(1, 2);
    if (!lengths.empty()) result.lengths = lengths;
    return with_boxes(result);
  }

  mpi::problem with_boxes(mpi::problem problem) {
    for (const bool output : {false, true}) {
      Lengths shape = shape_of(problem, output);
      if (problem.count > 1 && (*this)(0, 1) == 0) shape.insert(shape.begin(), problem.count);
      (output ? problem.out : problem.in) = box(shape);
    }
    problem.transposed_in = (*this)(0, 3) == 0;
    problem.transposed_out = (*this)(0, 3) == 0;
    return problem;
  }

  // Of about a thousand points.
  Lengths lengths(int dimensions) {
    const auto side = static_cast<int>(std::pow(1000, 1.0 / dimensions));
    Lengths result(dimensions);
    for (std::int64_t& length : result) length = (*this)(side / 2, 2 * side);
    return result;
  }

  // Small arrays then take the paths of large ones: many chunks, planes that do not fit, messages by peer.
  inner::Limits low_limits() {
    return {.chunk_bytes = 64 << (*this)(0, 6),
            .good_message_bytes = 16 << (*this)(0, 5),
            .least_message_bytes = 4 << (*this)(0, 6),
            .piece_bytes = (*this)(200, 2000),
            .slot_memory_bytes = 1024 << (*this)(0, 8),
            .shared_bytes = 0,
            .slack_bytes = (*this)(0, 1) << 20,
            .engine_copy_bytes = (*this)(0, 2) << 10};
  }
};

// Each test compiles its own kernels on a GPU, so they are many and short.
class Seeded : public testing::TestWithParam<int> {
 protected:
  Shapes dice{GetParam() + 100 * ranks() + 10000 * GTEST_FLAG_GET(random_seed)};
};
INSTANTIATE_TEST_SUITE_P(Random, Seeded, testing::Range(0, 40));

TEST_P(Seeded, Tilings) { EXPECT_TRUE(works(dice.problem())); }

TEST_P(Seeded, TilingsWithLowLimits) {
  const inner::Limits limits = dice.low_limits();
  EXPECT_TRUE(works_within(dice.problem(), limits, GetParam() % 2 == 0));
}

class FewSeeded : public Seeded {};
INSTANTIATE_TEST_SUITE_P(Random, FewSeeded, testing::Range(0, 24));

// There are fewer lines than ranks, or few more, and most are longer than a chunk.
TEST_P(FewSeeded, LongLines) {
  Lengths lengths(dice(2, 3), 1);
  lengths[dice(0, 1)] = dice(1, 3);
  lengths[dice(0, std::ssize(lengths) - 1)] =
      std::array{1021, 1024, 1155, 2 * 509, 37 * 29, dice(300, 1200)}.at(dice(0, 5));
  const inner::Limits limits = dice.low_limits();
  EXPECT_TRUE(works_within(dice.problem(lengths), limits, GetParam() % 2 == 0));
}

// Half of the problems of each family below go in messages, and half as the plan chooses.
testing::AssertionResult works_somehow(const mpi::problem& problem, Shapes& dice) {
  return dice(0, 1) == 0 ? works(problem) : works_within(problem, dice.low_limits());
}

TEST_P(FewSeeded, ManyDimensions) {
  EXPECT_TRUE(works_somehow(dice.problem(dice.lengths(4 + GetParam() % 4)), dice));
}

TEST_P(FewSeeded, OneDimension) {
  mpi::problem problem = dice.problem(GetParam() % 8 == 7 ? Lengths{dice(40, 60)} : dice.lengths(1));
  if (GetParam() % 3 != 0) problem.kind = kinds.at(dice(0, 1));
  EXPECT_TRUE(works_somehow(dice.with_boxes(problem), dice));
}

TEST_P(FewSeeded, RealToReal) {
  mpi::problem problem = dice.problem(dice.lengths(dice(1, 4)));
  problem.kind = kind::real_to_real;
  if (problem.lengths.size() > 2 && dice(0, 2) == 0) problem.lengths[dice(0, 2)] = 1;
  for (const std::int64_t length : problem.lengths) {
    const auto each = static_cast<r2r_kind>(dice(0, static_cast<int>(r2r_kind::dst4)));
    problem.r2r_kinds.push_back(each == r2r_kind::dct1 && length == 1 ? r2r_kind::dct2 : each);
  }
  EXPECT_TRUE(works_somehow(dice.with_boxes(problem), dice));
}

TEST_P(FewSeeded, OnlyMoves) {
  mpi::problem problem = dice.problem(dice.lengths(dice(1, 4)));
  problem.kind = dice(0, 1) == 0 ? kind::forward : kind::real_to_real;
  problem.scale = 1;
  problem.only_moves = true;
  EXPECT_TRUE(works_somehow(dice.with_boxes(problem), dice));
}

TEST(Slabs, Transposed) {
  mpi::problem problem = usual({14, 21, 4}, kind::real_forward);
  problem.transposed_out = true;
  EXPECT_EQ(mpi::plan(MPI_COMM_WORLD, problem, target().options()).problem().out.strides,
            (Lengths{3, 42, 1}));
  EXPECT_TRUE(works(problem));
}

TEST(SeveralRanks, ShareTheWorkOfOneLine) {
  const mpi::problem line = usual({96 * 128});
  EXPECT_TRUE(mpi::plan(MPI_COMM_WORLD, line).recipe().find("columns of 96") != std::string::npos);
  EXPECT_TRUE(works(line));
}

TEST(SeveralRanks, ShareMemoryUnlessOneDeclines) {
  const auto shares = [](const char* choice) {
    const Variable variable("ANYFFT_MPI_SHARED_MEMORY", is_last_rank() ? choice : "");
    return mpi::plan(MPI_COMM_WORLD, usual({16, 16})).recipe().find("shared array") != std::string::npos;
  };
  EXPECT_TRUE(shares(""));
  EXPECT_FALSE(shares("0"));
  EXPECT_TRUE(refuses("ANYFFT_MPI_SHARED_MEMORY", [&] { shares("no"); }));
}

TEST(Slabs, UsualOnes) {
  for (const kind kind : kinds) {
    for (const placement placement : {placement::in_place, placement::out_of_place}) {
      EXPECT_TRUE(works(usual({17, 15, 18}, kind, placement)));
      EXPECT_TRUE(works(mpi::slabs(MPI_COMM_WORLD, precision::f32, kind, {66, 65}, placement)));
    }
  }
}

TEST(Slabs, OnEveryPairOfAxes) {
  for (const Lengths& lengths : {Lengths{15, 16, 19}, Lengths{67, 62}}) {
    for (std::size_t pair = 0; pair < lengths.size() * lengths.size(); ++pair) {
      for (const kind kind : kinds) {
        mpi::problem problem =
            usual(lengths, kind, pair % 2 == 0 ? placement::in_place : placement::out_of_place);
        problem.in = slab(shape_of(problem, false), pair / lengths.size());
        problem.out = slab(shape_of(problem, true), pair % lengths.size());
        EXPECT_TRUE(works(problem));
      }
    }
  }
}

TEST(Cases, AwkwardSides) {
  mpi::problem batch = usual({448, 352}, kind::real_forward);
  batch.count = 2;
  for (const mpi::problem& problem : {usual({6, 5, 4}), usual({6, 5, 4}, kind::real_forward), batch,
                                      usual({157, 157}), usual({157, 6, 5}, kind::real_backward)}) {
    EXPECT_TRUE(works(problem));
    const mpi::plan plan(MPI_COMM_WORLD, problem, target().options());
    const Lengths shape = shape_of(problem, true);
    const std::int64_t elements =
        std::accumulate(shape.begin(), shape.end(), problem.count, std::multiplies{});
    EXPECT_EQ(sum_over_ranks(plan.out_bytes()), elements * (problem.kind == kind::real_backward ? 8 : 16));
  }
  for (const std::int64_t side : {5, 6, 157}) {
    const mpi::box own = slab({side}, 0);
    EXPECT_EQ(own.lower[0], rank() == 0 ? 0 : mpi::block({side}, {ranks()}, rank() - 1).upper[0]);
    EXPECT_EQ(own.upper[0] - own.lower[0], side / ranks() + (rank() < side % ranks() ? 1 : 0));
  }
}

TEST(Cases, TwoCubed) {
  const mpi::plan plan(MPI_COMM_WORLD, usual({2, 2, 2}, kind::forward, placement::in_place),
                       target().options());
  const mpi::box &in = plan.problem().in, &out = plan.problem().out;
  std::vector<Complex> data(8);
  for (std::int64_t i = 0; i < 4 * (in.upper[0] - in.lower[0]); ++i)
    data[i] = static_cast<double>(4 * in.lower[0] + i);
  target().lend(std::as_writable_bytes(std::span(data)), [&](std::byte* memory, void* stream) {
    plan.execute(reinterpret_cast<Complex*>(memory), {.stream = stream});
  });
  constexpr std::array bins{28., -4., -8., 0., -16., 0., 0., 0.};
  for (std::int64_t i = 0, local = 0; i < 8; ++i) {
    if (i / 2 % 2 < out.lower[1] || i / 2 % 2 >= out.upper[1]) continue;
    EXPECT_EQ(data[local++], bins.at(i));
  }
}

TEST(Messages, GoInPieces) {
  longest_send();
  EXPECT_TRUE(works_within(usual({16, 16, 16}), {.piece_bytes = 100, .shared_bytes = 0}));
  EXPECT_EQ(longest_send(), ranks() > 1 ? 100 : 0);
}

// On two ranks, with 14 GB between them. They swap two whole transforms: in chunks, and then in one message.
TEST(Messages, DISABLED_OverTwoGibibytes) {
  const Lengths lengths{1024, 1024, 260};
  const std::int64_t size = lengths[0] * lengths[1] * lengths[2];
  const auto transform = [&](int index) { return mpi::block({2, 1024, 1024, 260}, {2, 1, 1, 1}, index); };
  const mpi::problem problem{precision::f32,    kind::forward,        lengths, 2,
                             transform(rank()), transform(rank() ^ 1)};
  ASSERT_EQ(ranks(), 2);
  std::vector<std::complex<float>> in(size), out(size);
  in[(3 * lengths[1] + 2) * lengths[2] + 1] = static_cast<float>(1 + rank());
  const auto device = inner::make_device({}, ranks());
  for (const bool whole : {false, true}) {
    longest_send();
    std::memset(static_cast<void*>(out.data()), 0, size * sizeof out[0]);
    InnerPlan(
        device, problem,
        whole ? inner::Limits{.chunk_bytes = 8 * size, .slot_memory_bytes = 1000 * size} : inner::Limits{})
        .run(in.data(), out.data());
    EXPECT_EQ(longest_send() == 1 << 30, whole);
    ErrorSum error;
    for (std::int64_t i = size - 1; i >= 0; i -= 997) {
      error.add(out[i], (2.0L - rank()) * root(i / 260 / 1024 * 3 % 1024, 1024) *
                            root(i / 260 * 2 % 1024, 1024) * root(i % 260, 260));
    }
    EXPECT_LE(error.relative(), error_bound(precision::f32, lengths));
  }
}

// With the real limits: two impulses in one line of a prime length, of which each rank holds a part.
TEST(SeveralRanks, ShareALongLine) {
  constexpr std::int64_t length = 1048573, first = 1, second = length - 234567;
  const mpi::box own = slab({1, length}, 1);
  const mpi::plan plan(MPI_COMM_WORLD,
                       {precision::f32, kind::forward, {1, length}, 1, own, own, placement::in_place},
                       target().options());
  std::vector<std::complex<float>> data(own.upper[1] - own.lower[1]);
  for (const std::int64_t at : {first, second}) {
    if (own.lower[1] <= at && at < own.upper[1]) data[at - own.lower[1]] = 1;
  }
  target().lend(std::as_writable_bytes(std::span(data)), [&](std::byte* memory, void* stream) {
    plan.execute(static_cast<void*>(memory), {.stream = stream});
  });
  ErrorSum error;
  for (std::int64_t k = own.lower[1]; k < own.upper[1]; k += 97)
    error.add(data[k - own.lower[1]], root(k * first, length) + root(k * second % length, length));
  EXPECT_LE(error.relative(), error_bound(precision::f32, {length}));
}

TEST(Plan, TakesExternalScratch) {
  const mpi::plan plan(MPI_COMM_WORLD, usual({16, 16, 16}, kind::real_backward), {.external_scratch = true});
  std::vector<double> scratch(plan.scratch_bytes() / 8 + 1, 7);
  EXPECT_TRUE(computes(plan.problem(), plan.in_bytes(), plan.out_bytes(), [&](const Call& call) {
    void *const in = &call.block[call.in], *const out = &call.block[call.out];
    EXPECT_TRUE(refuses(
        "scratch", [&] { plan.execute(in, out, {.scratch = is_last_rank() ? nullptr : scratch.data()}); }));
    plan.execute(in, out, {.scratch = scratch.data()});
  }));
  EXPECT_EQ(scratch.back(), 7);
}

TEST(Plan, GivesTheSameBitsAtAnyThreadCount) {
  EXPECT_EQ(inner::make_host_device(1, ranks())->chunk_bytes(),
            inner::make_host_device(2, ranks())->chunk_bytes());
  for (const Lengths& lengths : {Lengths{48, 40, 90}, {1000, 250}, {30, 7000}, {9000, 24}}) {
    const auto result = [&](int threads) {
      const mpi::plan plan(MPI_COMM_WORLD, usual(lengths, kind::real_forward), {.threads = threads});
      std::vector<double> in(plan.in_bytes() / sizeof(double));
      std::vector<Complex> out(plan.out_bytes() / sizeof(Complex));
      std::ranges::generate(in,
                            [generator = std::mt19937(rank())]() mutable { return generator() * 0x1p-32; });
      plan.execute(in.data(), out.data());
      return out;
    };
    EXPECT_TRUE(result(1) == result(2)) << lengths[0];
  }
}

TEST(Plan, KeepsToItsCommunicatorAndOutlivesMpi) {
  int mail = 0, arrived = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&mail, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
  EXPECT_TRUE(works(usual({64, 64})));
  MPI_Test(&request, &arrived, MPI_STATUS_IGNORE);
  EXPECT_EQ(arrived, 0);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  const mpi::plan plan(MPI_COMM_WORLD, usual({64, 64}, kind::forward, placement::in_place),
                       target().options());
  after_finalize([plan] {
    EXPECT_TRUE(refuses("comm", [&] { plan.execute(std::vector<Complex>(4096).data()); }));
    EXPECT_TRUE(refuses("comm", [] { usual({64, 64}); }));
  });
}

}  // namespace
}  // namespace anyfft::verify
