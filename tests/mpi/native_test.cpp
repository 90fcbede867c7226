// The native distributed API. With ANYFFT_TEST_ENGINE=cuda the data is on the GPU, which the ranks share.
#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

#include "mpi/harness.hpp"
#include "mpi/pipeline.hpp"
#include "support/cuda.hpp"
#include "support/expect.hpp"

namespace anyfft::test {
namespace {

namespace inner = detail::distributed;
using Complex = std::complex<double>;
constexpr std::array kinds{kind::forward, kind::backward, kind::real_forward, kind::real_backward};

const Target& target() {
  static const char* const name = std::getenv("ANYFFT_TEST_ENGINE");
  static const Target cpu;
  static const Gpu gpu;
  return name != nullptr && std::string_view(name) == "cuda" ? gpu : cpu;
}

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

mpi::problem usual(const Lengths& lengths, kind kind = kind::forward,
                   placement placement = placement::out_of_place) {
  return mpi::slabs(MPI_COMM_WORLD, precision::f64, kind, lengths, placement);
}

testing::AssertionResult works(const mpi::problem& problem) {
  const mpi::plan plan(MPI_COMM_WORLD, problem, target().options());
  return computes(plan.problem(), plan.in_bytes(), plan.out_bytes(),
                  [&](const Call& call) {
                    target().lend(call.block, [&](std::byte* memory, void* stream) {
                      plan.execute(static_cast<void*>(memory + call.in),
                                   static_cast<void*>(memory + call.out), {.stream = stream});
                    });
                  })
         << "; " << plan.recipe();
}

// The host as a GPU behind an MPI that cannot reach it: work is put off until it has been waited for.
class LateBackend final : public inner::Backend {
 public:
  [[nodiscard]] std::int64_t chunk_bytes() const override { return host_->chunk_bytes(); }
  [[nodiscard]] bool needs_staging() const override { return true; }
  Memory allocate(std::size_t bytes, bool staging) override { return host_->allocate(bytes, staging); }
  LocalPlan prepare(const problem& problem) override {
    const LocalPlan plan = host_->prepare(problem);
    return {plan.scratch_bytes, [this, plan](const void* in, void* out, void* scratch) {
              queue_.emplace_back([=] { plan.run(in, out, scratch); });
            }};
  }
  void copy(const inner::Strided& shape, const std::byte* from, std::byte* to) override {
    queue_.emplace_back([=, this] { host_->copy(shape, from, to); });
  }
  bool is_idle() override {
    const auto due = std::exchange(queue_, {});
    if (!due.empty() && std::exchange(fails, false)) throw error(errc::device_failure, "device", "failed");
    for (const auto& work : due) work();
    return due.empty();
  }

  bool fails = false;

 private:
  std::shared_ptr<Backend> host_ = inner::make_backend({.threads = 1}, 1);
  std::vector<std::function<void()>> queue_;
};

// What mpi::plan does, with other limits.
struct Limited {
  Limited(inner::Backend& backend, const mpi::problem& problem, const inner::Limits& limits)
      : pipeline(comm, backend, problem, limits),
        workspace(allocate_workspace(backend, pipeline.scratch_bytes(), pipeline.staging_bytes())) {}
  void run(const void* in, void* out, void* stream = nullptr) {
    pipeline.run(inner::Call::execute, in, out, workspace, stream);
  }

  inner::Communicator comm{MPI_COMM_WORLD};
  inner::Pipeline pipeline;
  inner::Workspace workspace;
};

testing::AssertionResult works(const mpi::problem& problem, const inner::Limits& limits, bool late = false) {
  const auto backend = late && target().options().engine == engine::cpu
                           ? std::make_shared<LateBackend>()
                           : inner::make_backend(target().options(), ranks());
  Limited limited(*backend, problem, limits);
  const inner::Request& request = limited.pipeline.request();
  return computes(with_strides(problem, request), request.array_bytes(false), request.array_bytes(true),
                  [&](const Call& call) {
                    target().lend(call.block, [&](std::byte* memory, void* stream) {
                      limited.run(memory + call.in, memory + call.out, stream);
                    });
                  })
         << "; " << limited.pipeline.recipe();
}

// Every rank draws the same numbers.
class Dice {
 public:
  explicit Dice(int seed) : generator_(seed) {}
  int operator()(std::int64_t least, std::int64_t most) {
    return static_cast<int>(least + generator_() % (most - least + 1));
  }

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
    std::ranges::shuffle(boxes, generator_);
    mpi::box own = boxes[rank()];
    std::vector<std::size_t> order(shape.size());
    std::iota(order.rbegin(), order.rend(), 0);
    const int layout = (*this)(0, 3);
    if (layout < 2) return own;
    if (layout == 3) std::ranges::shuffle(order, generator_);
    own.strides.resize(shape.size());
    std::int64_t stride = (*this)(0, 3) == 0 ? 2 : 1;
    for (const std::size_t axis : order) {
      own.strides[axis] = stride;
      stride *= std::max<std::int64_t>(own.upper[axis] - own.lower[axis], 1) + (*this)(0, 2);
    }
    return own;
  }

  mpi::problem problem() {
    mpi::problem result{.precision = (*this)(0, 1) == 0 ? precision::f32 : precision::f64,
                        .kind = kinds.at((*this)(0, 3)),
                        .lengths = (*this)(0, 2) == 0
                                       ? Lengths{(*this)(8, 70), (*this)(8, 70)}
                                       : Lengths{(*this)(5, 20), (*this)(5, 20), (*this)(5, 20)},
                        .count = (*this)(0, 2) == 0 ? (*this)(2, 5) : 1,
                        .placement = (*this)(0, 1) == 0 ? placement::in_place : placement::out_of_place,
                        .scale = (*this)(0, 1) == 0 ? 1 : -0.375};
    if ((*this)(0, 7) == 0) result.lengths[(*this)(0, std::ssize(result.lengths) - 1)] = (*this)(1, 2);
    for (const bool output : {false, true}) {
      Lengths shape = shape_of(result, output);
      if (result.count > 1 && (*this)(0, 1) == 0) shape.insert(shape.begin(), result.count);
      (output ? result.out : result.in) = box(shape);
    }
    return result;
  }

 private:
  std::mt19937 generator_;
};

// Each test compiles its own kernels on a GPU, so they are many and short.
class Seeded : public testing::TestWithParam<int> {
 protected:
  Dice dice{GetParam() + 100 * ranks() + 10000 * GTEST_FLAG_GET(random_seed)};
};
INSTANTIATE_TEST_SUITE_P(Random, Seeded, testing::Range(0, 40));

TEST_P(Seeded, Tilings) { EXPECT_TRUE(works(dice.problem())); }

// Small arrays then take the paths of large ones: many chunks, planes that do not fit, messages by peer.
TEST_P(Seeded, TilingsWithLowLimits) {
  const inner::Limits limits{.chunk_bytes = 64 << dice(0, 6),
                             .good_message_bytes = 16 << dice(0, 5),
                             .least_message_bytes = 4 << dice(0, 6),
                             .batch_memory = 1024 << dice(0, 8),
                             .slack = dice(0, 1) << 20,
                             .engine_copy = GetParam() % 3 << 10,
                             .piece_bytes = dice(200, 2000)};
  EXPECT_TRUE(works(dice.problem(), limits, GetParam() % 2 == 0));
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
  EXPECT_TRUE(works(usual({16, 16, 16}), {.piece_bytes = 100}));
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
  const auto backend = inner::make_backend({}, ranks());
  for (const bool whole : {false, true}) {
    longest_send();
    std::memset(static_cast<void*>(out.data()), 0, size * sizeof out[0]);
    Limited(*backend, problem,
            whole ? inner::Limits{.chunk_bytes = 8 * size, .batch_memory = 1000 * size} : inner::Limits{})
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
  EXPECT_TRUE(all_refuse("lengths", [](auto& problem) { problem.lengths = {8}; }, errc::unsupported));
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
  EXPECT_TRUE(refuses("grid", [] { mpi::block({8, 8}, {0, 1}, 0); }));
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

TEST(Misuse, OneRankOutOfMemory) {
  const auto starving = starve_last_rank();
  EXPECT_TRUE(refuses(
      "lengths",
      [] { mpi::plan(MPI_COMM_WORLD, usual({512, 512, 512}, kind::real_backward), {.threads = 1}); },
      errc::out_of_memory));
}

TEST(Misuse, OneEngineFails) {
  LateBackend backend;
  Limited limited(backend, usual({14, 14, 8}), {.chunk_bytes = 256, .good_message_bytes = 0});
  std::vector<Complex> in(1568), out(1568);
  backend.fails = is_last_rank();
  EXPECT_TRUE(refuses("device", [&] { limited.run(in.data(), out.data()); }, errc::device_failure));
  EXPECT_NO_THROW(limited.run(in.data(), out.data()));
}

TEST(SeveralRanks, Disagree) {
  EXPECT_TRUE(all_refuse("precision", [](auto& problem) { problem.precision = precision::f32; }));
  EXPECT_TRUE(all_refuse("kind", [](auto& problem) { problem.kind = kind::backward; }));
  EXPECT_TRUE(all_refuse("lengths", [](auto& problem) { problem = usual({14, 14, 9}); }));
  EXPECT_TRUE(all_refuse("lengths", [](auto& problem) { problem = usual({14, 8}); }));
  EXPECT_TRUE(all_refuse("count", [](auto& problem) { problem.count = 2; }));
  EXPECT_TRUE(all_refuse("placement", [](auto& problem) { problem.placement = placement::in_place; }));
  EXPECT_TRUE(all_refuse("scale", [](auto& problem) { problem.scale = 2; }));
  EXPECT_TRUE(all_refuse("in", [](auto& problem) { --problem.in.lower[0]; }));
  // An overlap and a hole of the same size.
  EXPECT_TRUE(all_refuse("in", [](auto& problem) { --problem.in.lower[0], --problem.in.upper[0]; }));
}

TEST(SeveralRanks, HearOfAnMpiError) {
  const mpi::plan plan(MPI_COMM_WORLD, usual({14, 14}));
  std::vector<Complex> in(196), out(196);
  if (is_last_rank()) spoil_next_send();
  for (int call = 0; call < 2; ++call)
    EXPECT_TRUE(refuses("comm", [&] { plan.execute(in.data(), out.data()); }, errc::device_failure));
  EXPECT_TRUE(works(usual({64, 64})));
}

}  // namespace
}  // namespace anyfft::test
