// <anyfft/device.hpp> on the host.
#include <ucontext.h>

#include <functional>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "device/cases.hpp"

namespace anyfft::verify {
namespace {

// A group whose threads take turns, each running from one barrier to the next. A missing barrier then shows
// every time, in one order or in the other.
class Turns {
 public:
  Turns(int size, bool reversed, std::function<void(const Turns&)> body)
      : body_(std::move(body)),
        contexts_(size),
        stacks_(std::make_unique_for_overwrite<char[]>(size * stack_bytes)) {
    current = this;
    for (int i = 0; i < size; ++i) {
      getcontext(&contexts_[i]);
      contexts_[i].uc_stack = {&stacks_[i * stack_bytes], 0, stack_bytes};
      contexts_[i].uc_link = &home_;
      makecontext(&contexts_[i], start, 0);
    }
    while (finished_ == 0) {
      for (int i = 0; i < size; ++i) {
        rank_ = reversed ? size - 1 - i : i;
        swapcontext(&home_, &contexts_[rank_]);
      }
    }
    EXPECT_EQ(finished_, size) << "The threads passed different numbers of barriers.";
  }

  [[nodiscard]] int thread_rank() const { return rank_; }
  void sync() const { swapcontext(&contexts_[rank_], &home_); }

 private:
  static constexpr std::size_t stack_bytes = 128 << 10;
  static inline Turns* current = nullptr;

  static void start() {
    current->body_(*current);
    ++current->finished_;
  }

  std::function<void(const Turns&)> body_;
  mutable std::vector<ucontext_t> contexts_;
  std::unique_ptr<char[]> stacks_;
  ucontext_t home_{};
  int rank_ = 0, finished_ = 0;
};

template <bool Reversed>
struct OnHost {
  template <class Case>
  static void launch(std::span<std::byte> /*block*/, Job job, int groups) {
    for (job.group = 0; job.group < groups; ++job.group) {
      std::vector<typename Case::Complex> local(Case::local_size,
                                                std::numeric_limits<typename Case::Real>::quiet_NaN());
      const Turns turns(Case::group_size, Reversed, [&](const Turns& group) {
        Case::run(group, group.thread_rank(), local.data(), job);
      });
    }
  }
};

struct Alone {
  template <class Case>
  static void launch(std::span<std::byte> /*block*/, Job job, int groups) {
    for (job.group = 0; job.group < groups; ++job.group) Case::run(0, 0, nullptr, job);
  }
};

template <int... N>
void expect_every_item_right(std::integer_sequence<int, N...> /*lengths less one*/) {
  // The precisions alternate in pairs, so that each has odd and even lengths.
  expect_all_right<Alone, ByItem<std::conditional_t<N % 4 < 2, float, double>, N + 1, false>...,
                   ByItem<std::conditional_t<N % 4 < 2, float, double>, N + 1, true>...>();
}

TEST(OneItem, IsRightAtEveryLength) { expect_every_item_right(std::make_integer_sequence<int, 64>{}); }

TEST(Groups, AreRightInEitherOrderOfThreads) {
  expect_groups_right<OnHost<false>>();
  expect_groups_right<OnHost<true>>();
}

TEST(Groups, MayFollowEachOtherWithNoBarrier) {
  using Fft = device::group_fft<float, 256>;
  std::vector<std::complex<float>> local(Fft::local_size);
  const Turns turns(Fft::group_size, false, [&](const Turns& group) {
    std::complex<float> x[Fft::points];
    const auto point = [&](int i) { return static_cast<float>(group.thread_rank() + i * Fft::threads); };
    for (int i = 0; i < Fft::points; ++i) x[i] = point(i);
    Fft::forward(group, x, local.data());
    Fft::backward(group, x, local.data());
    for (int i = 0; i < Fft::points; ++i) EXPECT_LT(std::abs(x[i] / 256.0F - point(i)), 1e-3);
  });
}

TEST(Reals, IgnoreTheImaginaryPartsOfTheFirstAndMiddleBins) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  const std::complex<double> even[]{{1, nan}, {0, 1}, {2, nan}}, odd[]{{1, nan}, {1, 0}};
  double four[4], three[3];
  device::backward(even, four);
  device::backward(odd, three);
  EXPECT_EQ(std::vector(four, four + 4), (std::vector<double>{3, -3, 3, 1}));
  EXPECT_EQ(std::vector(three, three + 3), (std::vector<double>{3, 0, 0}));

  using Fft = device::real_group_fft<double, 4>;
  std::vector<std::complex<double>> local(even, even + 3);
  local.resize(Fft::local_size);
  const Turns turns(Fft::group_size, false, [&](const Turns& group) { Fft::backward(group, local.data()); });
  EXPECT_EQ(local[0], std::complex<double>(3, -3));
  EXPECT_EQ(local[1], std::complex<double>(3, 1));
}

TEST(Traits, FitASmallGpu) {
  using Longest = device::group_fft<float, 8192>;
  EXPECT_EQ(Longest::local_bytes, 64 << 10);
  EXPECT_EQ(Longest::group_size, 256);
  EXPECT_EQ(Longest::points, 32);
  using Awkward = device::group_fft<float, 17 * 17 * 17>;
  EXPECT_LE(Awkward::group_size, 256);
  EXPECT_GE(Awkward::points * Awkward::threads, Awkward::length);
  using Several = device::real_group_fft<double, 512, 4>;
  EXPECT_EQ(Several::group_size, 4 * Several::threads);
  EXPECT_EQ(Several::local_bytes, 4 * 16 * Several::local_stride);
  EXPECT_GE(Several::local_stride, 257);
}

}  // namespace
}  // namespace anyfft::verify
