// The stand-in for FFTW's MPI library, beside the real one.
#include <array>
#include <numeric>

#include "mpi/dice.hpp"
#include "mpi/fftw_libraries.hpp"
#include "mpi/harness.hpp"

namespace anyfft::verify {
namespace {

using Size = std::ptrdiff_t;
using Sizes = std::vector<Size>;

enum Family { dft, r2c, c2r, r2r, transpose };

// What a query returns, and the counts and starts that it writes.
using LocalSize = std::array<Size, 5>;

// Each call takes the simplest of FFTW's functions that can make it.
struct Trial {
  explicit Trial(int seed) {
    Dice dice(seed);
    family = static_cast<Family>(dice(0, 5) % 5);
    n.resize(family == transpose ? 2 : dice(family == r2c || family == c2r ? 2 : 1, dice(0, 3) == 0 ? 5 : 3));
    for (Size& length : n) length = dice(1, std::array{300, 24, 12, 7, 5}.at(n.size() - 1));
    // FFTW's complex planner drops dimensions of length 1, and then contradicts its queries or crashes.
    for (std::size_t i = 0; i < 2 && i < n.size() && family == dft; ++i) n[i] = std::max<Size>(n[i], 2);
    for (const Size length : n) kinds.push_back(static_cast<fftw_r2r_kind>(dice(length == 1 ? 4 : 0, 10)));
    howmany = n.size() == 1 && family == r2r ? dice(ranks(), 8) : dice(0, 2) == 0 ? dice(2, 6) : 1;
    sign = family == c2r || (family == dft && dice(0, 1) == 0) ? FFTW_BACKWARD : FFTW_FORWARD;
    single = dice(0, 2) == 0;
    in_place = dice(0, 1) == 0;
    if (n.size() == 1) return;
    if (family != r2c && dice(0, 2) == 0) flags |= FFTW_MPI_TRANSPOSED_IN;
    if (family != c2r && dice(0, 2) == 0) flags |= FFTW_MPI_TRANSPOSED_OUT;
    // FFTW's queries cannot tell of a transposed side that one block holds.
    for (std::size_t i = 0; i < 2 && dice(0, 3) == 0; ++i) {
      const Size length = stored()[i], least = (length + ranks() - 1) / ranks();
      if (least < length) blocks.at(i) = dice(least, length - 1);
    }
  }

  [[nodiscard]] Sizes stored() const {
    Sizes shape = n;
    if (family == r2c || family == c2r) shape.back() = shape.back() / 2 + 1;
    return shape;
  }
  [[nodiscard]] std::size_t cut_dimension(bool output) const {
    const unsigned flag = output ? FFTW_MPI_TRANSPOSED_OUT : FFTW_MPI_TRANSPOSED_IN;
    return (family == transpose ? output : (flags & flag) != 0) ? 1 : 0;
  }
  [[nodiscard]] bool is_basic() const { return howmany == 1 && blocks == decltype(blocks){}; }

  [[nodiscard]] LocalSize local_size(const FftwLibrary& library) const {
    const Sizes s = stored();
    const int rank = static_cast<int>(s.size());
    Size a = 0, b = 0, c = 0, d = 0, room = 0;
    if (rank == 1) {
      room = is_basic() ? CALL(mpi_local_size_1d)(s[0], comm, sign, flags, &a, &b, &c, &d)
                        : CALL(mpi_local_size_many_1d)(s[0], howmany, comm, sign, flags, &a, &b, &c, &d);
    } else if (cut_dimension(false) + cut_dimension(true) == 0) {
      room = !is_basic() ? CALL(mpi_local_size_many)(rank, s.data(), howmany, blocks[0], comm, &a, &b)
             : rank == 2 ? CALL(mpi_local_size_2d)(s[0], s[1], comm, &a, &b)
             : rank == 3 ? CALL(mpi_local_size_3d)(s[0], s[1], s[2], comm, &a, &b)
                         : CALL(mpi_local_size)(rank, s.data(), comm, &a, &b);
    } else {
      room = !is_basic() ? CALL(mpi_local_size_many_transposed)(rank, s.data(), howmany, blocks[0], blocks[1],
                                                                comm, &a, &b, &c, &d)
             : rank == 2 ? CALL(mpi_local_size_2d_transposed)(s[0], s[1], comm, &a, &b, &c, &d)
             : rank == 3 ? CALL(mpi_local_size_3d_transposed)(s[0], s[1], s[2], comm, &a, &b, &c, &d)
                         : CALL(mpi_local_size_transposed)(rank, s.data(), comm, &a, &b, &c, &d);
    }
    return {room, a, b, c, d};
  }

  [[nodiscard]] fftw_plan plan(const FftwLibrary& library, double* in, double* out) const {
    const int rank = static_cast<int>(n.size());
    const Size iblock = blocks.at(cut_dimension(false)), oblock = blocks.at(cut_dimension(true));
    const unsigned all_flags = flags | FFTW_ESTIMATE;
    auto *const complex_in = reinterpret_cast<fftw_complex*>(in), *const complex_out =
                                                                      reinterpret_cast<fftw_complex*>(out);
    const auto by_level = [&](auto two, auto three, auto any, auto many, auto... rest) {
      return !is_basic() ? many(rank, n.data(), howmany, iblock, oblock, rest..., all_flags)
             : rank == 2 ? two(n[0], n[1], rest..., all_flags)
             : rank == 3 ? three(n[0], n[1], n[2], rest..., all_flags)
                         : any(rank, n.data(), rest..., all_flags);
    };
#define LEVELS(name) \
  CALL(mpi_plan_##name##_2d), CALL(mpi_plan_##name##_3d), CALL(mpi_plan_##name), CALL(mpi_plan_many_##name)
    switch (family) {
      case dft:
        if (rank == 1 && is_basic())
          return CALL(mpi_plan_dft_1d)(n[0], complex_in, complex_out, comm, sign, all_flags);
        return by_level(LEVELS(dft), complex_in, complex_out, comm, sign);
      case r2c:
        return by_level(LEVELS(dft_r2c), in, complex_out, comm);
      case c2r:
        return by_level(LEVELS(dft_c2r), complex_in, out, comm);
      case r2r:
        return !is_basic() ? CALL(mpi_plan_many_r2r)(rank, n.data(), howmany, iblock, oblock, in, out, comm,
                                                     kinds.data(), all_flags)
               : rank == 2 ? CALL(mpi_plan_r2r_2d)(n[0], n[1], in, out, comm, kinds[0], kinds[1], all_flags)
               : rank == 3 ? CALL(mpi_plan_r2r_3d)(n[0], n[1], n[2], in, out, comm, kinds[0], kinds[1],
                                                   kinds[2], all_flags)
                           : CALL(mpi_plan_r2r)(rank, n.data(), in, out, comm, kinds.data(), all_flags);
      default:
        return is_basic() ? CALL(mpi_plan_transpose)(n[0], n[1], in, out, comm, all_flags)
                          : CALL(mpi_plan_many_transpose)(n[0], n[1], howmany, iblock, oblock, in, out, comm,
                                                          all_flags);
    }
  }

  // The reals of this rank's output, without the padding of rows. Nothing if there is no plan.
  template <class Real>
  [[nodiscard]] std::optional<std::vector<double>> result(const FftwLibrary& library,
                                                          const LocalSize& size) const {
    // If one rank holds everything, FFTW can take the others beyond the room that it asked for.
    const Size guard =
        library.is_ours ? 16 : std::accumulate(n.begin(), n.end(), 4 * howmany, std::multiplies{});
    const Size parts = family == r2r || family == transpose ? 1 : 2, room = size[0] * parts;
    std::vector<Real> input(room + guard, 7);
    std::generate_n(input.begin(), room,
                    [dice = Dice(rank())]() mutable { return static_cast<Real>(dice(-999, 999)); });
    std::vector<Real> in = input, apart = input, &out = in_place ? in : apart;
    const fftw_plan made =
        plan(library, reinterpret_cast<double*>(in.data()), reinterpret_cast<double*>(out.data()));
    if (made == nullptr) return std::nullopt;
    CALL(execute)(made);
    CALL(destroy_plan)(made);
    EXPECT_TRUE(!library.is_ours || in_place || in == input);
    EXPECT_TRUE(!library.is_ours || std::count(out.end() - guard, out.end(), 7) == guard);

    Sizes own = stored();
    own[cut_dimension(true)] = size.at(n.size() == 1 || cut_dimension(true) == 1 ? 3 : 1);
    const Size reals = std::accumulate(own.begin(), own.end(), parts * howmany, std::multiplies{});
    std::vector<double> values;
    for (Size i = 0; i < reals; ++i) {
      if (family != c2r || i / howmany % (2 * own.back()) < n.back()) values.push_back(out[i]);
    }
    return values;
  }

  MPI_Comm comm = MPI_COMM_WORLD;
  Family family;
  Sizes n;
  std::vector<fftw_r2r_kind> kinds;
  Size howmany;
  std::array<Size, 2> blocks{};  // Of dimensions 0 and 1.
  int sign;
  unsigned flags = 0;
  bool single, in_place;
};

TEST(Fftw, AgreesOnRandomPlans) {
  constexpr int trials = 300;
  int compared = 0, with_empty_ranks = 0;
  for (int seed = 0; seed < trials; ++seed) {
    const Trial trial(seed + 1000 * ranks() + 100000 * GTEST_FLAG_GET(random_seed));
    SCOPED_TRACE(testing::Message() << "seed " << seed << ", family " << trial.family << ", "
                                    << testing::PrintToString(trial.n) << " times " << trial.howmany
                                    << ", flags " << (trial.flags >> 27) << ", blocks "
                                    << testing::PrintToString(trial.blocks));
    const FftwLibrary ours{true, trial.single}, fftw{false, trial.single};
    const LocalSize size = trial.local_size(fftw);
    EXPECT_EQ(trial.local_size(ours), size);
    const auto result = [&](const FftwLibrary& library) {
      return trial.single ? trial.result<float>(library, size) : trial.result<double>(library, size);
    };
    const auto actual = result(ours), expected = result(fftw);
    EXPECT_TRUE(actual.has_value());
    if (!actual || !expected) continue;
    double error = 0, total = 0;
    for (std::size_t i = 0; i < expected->size(); ++i) {
      error += std::pow((*actual)[i] - (*expected)[i], 2);
      total += std::pow((*expected)[i], 2);
    }
    error = sum_over_ranks(error);
    const double tolerance = trial.family == transpose ? 0 : trial.single ? 1e-6 : 2e-15;
    EXPECT_LE(std::sqrt(error), tolerance * std::sqrt(sum_over_ranks(total)));
    ++compared;
    if (sum_over_ranks(expected->empty() ? 1 : 0) != 0) ++with_empty_ranks;
  }
  EXPECT_GE(compared, trials * 9 / 10);
  EXPECT_GE(with_empty_ranks, 5 * (ranks() - 1));
}

TEST(Fftw, AgreesOnTheSizesOfLines) {
  Trial trial(0);
  trial.family = dft;
  trial.blocks = {};
  for (Size length = 1; length < 150; ++length) {
    for (unsigned form = 0; form < 16; ++form) {
      trial.n = {length};
      trial.flags = form % 4 * FFTW_MPI_SCRAMBLED_IN;
      trial.sign = form / 4 % 2 == 0 ? FFTW_FORWARD : FFTW_BACKWARD;
      trial.howmany = form < 8 ? 1 : 4;
      EXPECT_EQ(trial.local_size({true, false}), trial.local_size({false, false}))
          << length << ", form " << form;
    }
  }
}

struct Array {
  explicit Array(Size size) : values(size) {}
  // NOLINTNEXTLINE(*-explicit-*): to be passed as FFTW's arrays are.
  operator fftw_complex*() { return reinterpret_cast<fftw_complex*>(values.data()); }

  std::vector<std::complex<double>> values;
};

TEST(Fftw, UndoesAScrambledLine) {
  constexpr Size length = 6 * 35;
  Size count = 0, start = 0, unread = 0;
  Array data(std::max(fftw_mpi_local_size_1d(length, MPI_COMM_WORLD, FFTW_FORWARD, FFTW_MPI_SCRAMBLED_OUT,
                                             &count, &start, &unread, &unread),
                      fftw_mpi_local_size_1d(length, MPI_COMM_WORLD, FFTW_BACKWARD, FFTW_MPI_SCRAMBLED_IN,
                                             &unread, &unread, &unread, &unread)));
  std::iota(data.values.begin(), data.values.end(), start);
  for (const int sign : {FFTW_FORWARD, FFTW_BACKWARD}) {
    const fftw_plan plan =
        fftw_mpi_plan_dft_1d(length, data, data, MPI_COMM_WORLD, sign,
                             sign == FFTW_FORWARD ? FFTW_MPI_SCRAMBLED_OUT : FFTW_MPI_SCRAMBLED_IN);
    fftw_execute(plan);
    fftw_destroy_plan(plan);
  }
  for (Size i = 0; i < count; ++i) EXPECT_LT(std::abs(data.values[i] - 1.0 * length * (start + i)), 1e-9);
}

TEST(Fftw, TakesEachCallsPlacement) {
  Size rows = 0, first = 0;
  const Size room = fftw_mpi_local_size_2d(7, 6, MPI_COMM_WORLD, &rows, &first);
  Array in(room), out(room);
  for (const bool planned_in_place : {false, true}) {
    const fftw_plan plan =
        fftw_mpi_plan_dft_2d(7, 6, in, planned_in_place ? in : out, MPI_COMM_WORLD, FFTW_FORWARD, 0);
    for (const bool in_place : {is_last_rank(), !is_last_rank()}) {
      std::ranges::fill(in.values, 0);
      if (rank() == 0) in.values[0] = 3;
      Array& result = in_place ? in : out;
      rows != 0 ? fftw_mpi_execute_dft(plan, in, result) : fftw_mpi_execute_dft(plan, nullptr, nullptr);
      for (Size i = 0; i < rows * 6; ++i) EXPECT_LT(std::abs(result.values[i] - 3.0), 1e-14);
    }
    fftw_destroy_plan(plan);
  }
}

struct Arguments {
  int rank = 2;
  std::array<Size, 2> n{20, 30};
  Size howmany = 1, block = 0;
  int sign = FFTW_FORWARD;
  unsigned flags = FFTW_ESTIMATE;
};

// How many ranks get a plan if the last one alone changes its arguments.
int planners(const std::function<void(Arguments&)>& change, Arguments arguments = {}) {
  if (is_last_rank()) change(arguments);
  const auto& [rank, n, howmany, block, sign, flags] = arguments;
  Size count = 0, start = 0;
  EXPECT_GE(fftw_mpi_local_size_many(rank, n.data(), howmany, block, MPI_COMM_WORLD, &count, &start), 0);
  const fftw_plan plan = fftw_mpi_plan_many_dft(rank, n.data(), howmany, block, block, nullptr, nullptr,
                                                MPI_COMM_WORLD, sign, flags);
  if (plan != nullptr && howmany == 0) fftw_execute(plan);
  fftw_destroy_plan(plan);
  return static_cast<int>(sum_over_ranks(plan != nullptr ? 1 : 0));
}

TEST(Fftw, RefusesOnEveryRank) {
  EXPECT_EQ(planners([](auto&) {}), ranks());
  EXPECT_EQ(planners([](auto&) {}, {.howmany = 0}), ranks());
  EXPECT_EQ(planners([](auto& each) { each.rank = 0; }), 0);
  EXPECT_EQ(planners([](auto& each) { each.n[1] = 0; }), 0);
  EXPECT_EQ(planners([](auto& each) { each.n = {PTRDIFF_MAX, PTRDIFF_MAX}; }), 0);
  EXPECT_EQ(planners([](auto& each) { each.howmany = -1; }), 0);
  EXPECT_EQ(planners([](auto& each) { each.block = 1; }), 0);
  EXPECT_EQ(planners([](auto& each) { each.flags = FFTW_PATIENT | FFTW_WISDOM_ONLY; }), 0);
  const int if_alone = ranks() == 1 ? 1 : 0;
  EXPECT_EQ(planners([](auto& each) { ++each.n[1]; }), if_alone);
  EXPECT_EQ(planners([](auto& each) { each.howmany = 0; }), if_alone);
  EXPECT_EQ(planners([](auto& each) { each.sign = FFTW_BACKWARD; }), if_alone);
  EXPECT_EQ(planners([](auto& each) { each.flags |= FFTW_MPI_TRANSPOSED_OUT; }), if_alone);
  EXPECT_EQ(fftw_mpi_plan_dft_2d(4, 4, nullptr, nullptr, MPI_COMM_NULL, FFTW_FORWARD, 0), nullptr);
  const auto starving = starve_last_rank();
  EXPECT_EQ(planners([](auto&) {}, {.n = {8192, 8192}, .flags = FFTW_MPI_TRANSPOSED_OUT}), 0);
}

TEST(Fftw, PassesWisdom) {
  const auto plans = [](unsigned flags) {
    const fftw_plan plan = fftw_plan_dft_1d(77, nullptr, nullptr, FFTW_FORWARD, flags);
    fftw_destroy_plan(plan);
    return plan != nullptr;
  };
  fftw_mpi_cleanup();
  EXPECT_EQ(plans(is_last_rank() ? FFTW_MEASURE : FFTW_WISDOM_ONLY), is_last_rank());
  fftw_mpi_gather_wisdom(MPI_COMM_WORLD);
  EXPECT_EQ(plans(FFTW_WISDOM_ONLY), is_last_rank() || rank() == 0);
  fftw_mpi_broadcast_wisdom(MPI_COMM_WORLD);
  EXPECT_TRUE(plans(FFTW_WISDOM_ONLY));
  EXPECT_EQ(planners([](auto&) {}, {.flags = FFTW_MEASURE}), ranks());
  EXPECT_EQ(planners([](auto&) {}, {.flags = FFTW_WISDOM_ONLY}), ranks());
}

}  // namespace
}  // namespace anyfft::verify
