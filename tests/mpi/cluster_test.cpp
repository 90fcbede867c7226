// oneMKL's cluster DFT, against direct sums.
#include <mkl_cdft.h>

#include <numeric>

#include "mpi/dice.hpp"
#include "mpi/harness.hpp"

namespace anyfft::verify {
namespace {

using Shape = std::vector<MKL_LONG>;

class Descriptor {
 public:
  explicit Descriptor(const Shape& lengths, DFTI_CONFIG_VALUE domain = DFTI_COMPLEX,
                      DFTI_CONFIG_VALUE precision = DFTI_DOUBLE)
      : status(lengths.size() == 1
                   ? DftiCreateDescriptorDM(MPI_COMM_WORLD, &handle_, precision, domain, 1, lengths[0])
                   : DftiCreateDescriptorDM(MPI_COMM_WORLD, &handle_, precision, domain, std::ssize(lengths),
                                            lengths.data())) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    EXPECT_EQ(DftiFreeDescriptorDM(&handle_), status == 0 ? 0 : DFTI_BAD_DESCRIPTOR);
    EXPECT_EQ(handle_, nullptr);
  }

  operator DFTI_DESCRIPTOR_DM_HANDLE() const { return handle_; }  // NOLINT(*-explicit-*)

  template <class Type = MKL_LONG>
  [[nodiscard]] Type get(int parameter) const {
    Type value{};
    EXPECT_EQ(DftiGetValueDM(handle_, parameter, &value), 0);
    return value;
  }

 private:
  DFTI_DESCRIPTOR_DM_HANDLE handle_ = nullptr;

 public:
  MKL_LONG status;
};

MKL_LONG product(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), MKL_LONG{1}, std::multiplies{});
}

Values direct_sums(const Shape& lengths, Values data) {
  MKL_LONG stride = std::ssize(data);
  for (const MKL_LONG n : lengths) {
    stride /= n;
    const RootTable roots(n);
    Values sums(data.size());
    for (MKL_LONG at = 0; at < std::ssize(data); ++at) {
      const MKL_LONG k = at / stride % n;
      for (MKL_LONG j = 0; j < n; ++j) sums[at] += data[at + (j - k) * stride] * roots[j * k % n];
    }
    data = sums;
  }
  return data;
}

// The reals that a rank has of one domain, in order, with NaN for padding.
std::vector<long double> own_reals(const Descriptor& descriptor, const Shape& lengths, const Values& whole,
                                   bool real, bool backward_domain, bool transposed) {
  const MKL_LONG start = descriptor.get(backward_domain ? CDFT_LOCAL_OUT_X_START : CDFT_LOCAL_X_START),
                 count = descriptor.get(backward_domain ? CDFT_LOCAL_OUT_NX : CDFT_LOCAL_NX);
  std::vector<long double> reals;
  if (real && lengths.size() == 1) {
    for (MKL_LONG i = start; i < start + count; ++i) {
      const Value value = whole[!backward_domain ? i : i == 1 ? lengths[0] / 2 : i / 2];
      reals.push_back(backward_domain && i % 2 != 0 && i != 1 ? value.imag() : value.real());
    }
    return reals;
  }
  Shape stored = lengths, order(lengths.size());
  if (real) stored.back() = (lengths.back() / 2 + 1) * (backward_domain ? 1 : 2);
  std::iota(order.begin(), order.end(), 0);
  if (backward_domain && transposed) std::ranges::rotate(order, order.begin() + 1);
  const MKL_LONG cut = stored[order[0]], layer = product(stored) / cut;
  if (lengths.size() > 1) {
    EXPECT_EQ(count, cut / ranks() + (rank() < cut % ranks() ? 1 : 0));
  }
  for (MKL_LONG place = start * layer; place < (start + count) * layer; ++place) {
    Shape index(lengths.size());
    for (MKL_LONG rest = place, i = std::ssize(order); i-- > 0; rest /= stored[order[i]])
      index[order[i]] = rest % stored[order[i]];
    MKL_LONG at = 0;
    for (std::size_t i = 0; i < lengths.size(); ++i) at = at * lengths[i] + index[i];
    reals.push_back(index.back() < lengths.back() ? whole[at].real() : NAN);
    if (!real || backward_domain) reals.push_back(whole[at].imag());
  }
  return reals;
}

// Returns whether some rank held nothing.
template <class Real>
bool try_one(Dice& dice) {
  Shape lengths(dice(1, 4));
  for (MKL_LONG& length : lengths) length = dice(1, std::array{150, 20, 9, 6}.at(lengths.size() - 1));
  const bool real = dice(0, 1) == 0, in_place = dice(0, 1) == 0,
             transposed = lengths.size() > 1 && dice(0, 1) == 0;
  if (real && lengths.size() == 1) lengths[0] = 2 * (lengths[0] % 3 == 0 ? dice(1, 4) : lengths[0]);
  SCOPED_TRACE(testing::PrintToString(lengths) + (real ? " real" : "") + (transposed ? " transposed" : ""));
  const Descriptor descriptor(lengths, real ? DFTI_REAL : DFTI_COMPLEX,
                              sizeof(Real) == 4 ? DFTI_SINGLE : DFTI_DOUBLE);
  if (transposed) DftiSetValueDM(descriptor, DFTI_TRANSPOSE, DFTI_ALLOW);
  if (!in_place) DftiSetValueDM(descriptor, DFTI_PLACEMENT, DFTI_NOT_INPLACE);
  DftiSetValueDM(descriptor, DFTI_BACKWARD_SCALE, Real{0.5});
  const MKL_LONG room = descriptor.get(CDFT_LOCAL_SIZE) * (real && lengths.size() == 1 ? 1 : 2);
  EXPECT_EQ(DftiCommitDescriptorDM(descriptor), 0);

  Values signal(product(lengths));
  for (Value& value : signal) value = Value(dice(-999, 999), real ? 0 : dice(-999, 999));
  const std::array sides{
      own_reals(descriptor, lengths, signal, real, false, transposed),
      own_reals(descriptor, lengths, direct_sums(lengths, signal), real, true, transposed)};
  for (const bool forward : {true, false}) {
    const auto &given = sides.at(forward ? 0 : 1), &expected = sides.at(forward ? 1 : 0);
    std::vector<Real> in(room + 8, 7), apart = in, &out = in_place ? in : apart;
    std::ranges::transform(given, in.begin(),
                           [](long double value) { return std::isnan(value) ? 0 : value; });
    const std::vector<Real> before = in;
    EXPECT_EQ((forward ? DftiComputeForwardDM : DftiComputeBackwardDM)(descriptor, in.data(), out.data()), 0);
    EXPECT_TRUE(in_place || std::equal(in.begin(), in.begin() + given.size(), before.begin()));
    EXPECT_EQ(std::count(in.begin() + room, in.end(), 7) + std::count(out.begin() + room, out.end(), 7), 16);
    const long double scale = forward ? 1 : 0.5L * std::ssize(signal);
    double error = 0, total = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
      if (std::isnan(expected[i])) continue;
      error += static_cast<double>(std::pow(out[i] - scale * expected[i], 2));
      total += static_cast<double>(std::pow(scale * expected[i], 2));
    }
    error = sum_over_ranks(error);
    EXPECT_LE(std::sqrt(error / sum_over_ranks(total)), 4 * std::numeric_limits<Real>::epsilon());
  }
  return sum_over_ranks(sides[0].empty() || sides[1].empty() ? 1 : 0) != 0;
}

TEST(Cluster, AgreesWithDirectSums) {
  Dice dice(ranks() + 100 * GTEST_FLAG_GET(random_seed));
  int with_empty_ranks = 0;
  for (int trial = 0; trial < 120; ++trial) {
    if (trial % 3 == 0 ? try_one<float>(dice) : try_one<double>(dice)) ++with_empty_ranks;
  }
  EXPECT_GE(with_empty_ranks, 3 * (ranks() - 1));
}

TEST(Cluster, TellsItsSettings) {
  const Descriptor descriptor({5, 3}, DFTI_REAL, DFTI_SINGLE);
  EXPECT_EQ(descriptor.get<MPI_Comm>(CDFT_MPI_COMM), MPI_COMM_WORLD);
  EXPECT_EQ(descriptor.get(DFTI_DIMENSION), 2);
  EXPECT_EQ((descriptor.get<std::array<MKL_LONG, 2>>(DFTI_LENGTHS)), (std::array<MKL_LONG, 2>{5, 3}));
  for (const auto& [parameter, choice] : {std::pair{DFTI_PRECISION, DFTI_SINGLE},
                                          {DFTI_FORWARD_DOMAIN, DFTI_REAL},
                                          {DFTI_PLACEMENT, DFTI_INPLACE},
                                          {DFTI_ORDERING, DFTI_ORDERED},
                                          {DFTI_COMMIT_STATUS, DFTI_UNCOMMITTED}}) {
    EXPECT_EQ(descriptor.get<DFTI_CONFIG_VALUE>(parameter), choice);
  }
  EXPECT_EQ(DftiSetValueDM(descriptor, DFTI_FORWARD_SCALE, 0.25F), 0);
  EXPECT_EQ(descriptor.get<float>(DFTI_FORWARD_SCALE), 0.25F);
  EXPECT_EQ(DftiSetValueDM(descriptor, CDFT_WORKSPACE, nullptr), 0);
  for (const int parameter :
       std::array<int, 4>{DFTI_NUMBER_OF_TRANSFORMS, DFTI_PRECISION, CDFT_LOCAL_NX, DFTI_PLACEMENT})
    EXPECT_EQ(DftiSetValueDM(descriptor, parameter, 1), DFTI_INVALID_CONFIGURATION);
  EXPECT_EQ(DftiSetValueDM(Descriptor({8}), DFTI_TRANSPOSE, DFTI_ALLOW), DFTI_INVALID_CONFIGURATION);
  EXPECT_EQ(DftiCommitDescriptorDM(nullptr), DFTI_BAD_DESCRIPTOR);
}

TEST(Cluster, GivesEveryRankTheSameStatus) {
  const bool last = is_last_rank();
  EXPECT_EQ(Descriptor({8, last ? 0 : 8}).status, DFTI_INVALID_CONFIGURATION);
  EXPECT_EQ(Descriptor(Shape(last ? 8 : 2, 2)).status, DFTI_INVALID_CONFIGURATION);
  EXPECT_EQ(Descriptor({8, 8}, last ? DFTI_SINGLE : DFTI_REAL).status, DFTI_INVALID_CONFIGURATION);
  EXPECT_EQ(Descriptor({last ? 15 : 16}, DFTI_REAL).status, DFTI_UNIMPLEMENTED);
  EXPECT_EQ(DftiCommitDescriptorDM(Descriptor({8, last ? 9 : 8})),
            ranks() > 1 ? DFTI_INCONSISTENT_CONFIGURATION : 0);

  const Descriptor descriptor({8, 8});
  std::vector<std::complex<double>> data(64);
  EXPECT_EQ(DftiCommitDescriptorDM(descriptor), 0);
  EXPECT_EQ(DftiComputeForwardDM(descriptor, last ? nullptr : data.data()), DFTI_INCONSISTENT_CONFIGURATION);
  EXPECT_EQ((last ? DftiComputeBackwardDM : DftiComputeForwardDM)(descriptor, data.data()),
            ranks() > 1 ? CDFT_MPI_ERROR : 0);
  if (last) DftiSetValueDM(descriptor, DFTI_FORWARD_SCALE, 2.0);
  EXPECT_EQ(DftiComputeForwardDM(descriptor, data.data()), DFTI_BAD_DESCRIPTOR);

  const Descriptor large({8192, 8192}, DFTI_REAL);
  const auto starving = starve_last_rank();
  EXPECT_EQ(DftiCommitDescriptorDM(large), ranks() > 1 ? DFTI_MEMORY_ERROR : 0);
}

}  // namespace
}  // namespace anyfft::verify
