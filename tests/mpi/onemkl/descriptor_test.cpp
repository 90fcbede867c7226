// oneMKL's distributed descriptor, on the default device and whichever engine serves it.
#include <atomic>
#include <chrono>
#include <oneapi/mkl/experimental/distributed_dft.hpp>
#include <thread>

#include "mpi/harness.hpp"
#include "onemkl/common.hpp"
#include "support/environment.hpp"

namespace anyfft::verify {
namespace {

// Programs have both in scope.
using namespace oneapi::mkl::dft;
using namespace oneapi::mkl::experimental::dft;
using dft::precision;
using Where = distributed_config_param;
using Complex = std::complex<double>;
using Complex64 = distributed_descriptor<precision::DOUBLE, domain::COMPLEX>;
using Real32 = distributed_descriptor<precision::SINGLE, domain::REAL>;

template <class Descriptor>
std::int64_t local_bytes(const Descriptor& descriptor, bool forward) {
  std::int64_t bytes = -1;
  descriptor.get_value(forward ? Where::fwd_local_data_size_bytes : Where::bwd_local_data_size_bytes, &bytes);
  return bytes;
}

// This rank's share of `shape`, with rows that are `pitch` apart if they are whole.
mpi::box slab(const Integers& shape, std::size_t axis, std::int64_t pitch = 0) {
  mpi::box box{Integers(shape.size()), shape, Integers(shape.size(), 1)};
  box.lower[axis] = rank() * (shape[axis] / ranks()) + std::min<std::int64_t>(rank(), shape[axis] % ranks());
  box.upper[axis] = box.lower[axis] + shape[axis] / ranks() + (rank() < shape[axis] % ranks() ? 1 : 0);
  for (std::size_t i = shape.size() - 1; i > 0; --i)
    box.strides[i - 1] =
        box.strides[i] * (i + 1 == shape.size() && pitch != 0 ? pitch : box.upper[i] - box.lower[i]);
  return box;
}

// Commits, and checks both directions against the layouts given, in device memory with these element types.
template <class Forward, class Backward, class Descriptor>
void expect_layouts(Descriptor& descriptor, const Integers& lengths, const mpi::box& forward_box,
                    const mpi::box& backward_box) {
  descriptor.commit(queue());
  const bool real = get<domain>(descriptor, Param::FORWARD_DOMAIN) == domain::REAL;
  const bool in_place = get<Choice>(descriptor, Param::PLACEMENT) == Choice::INPLACE;
  for (const bool forward : {true, false}) {
    const mpi::problem problem{
        get<precision>(descriptor, Param::PRECISION) == precision::SINGLE ? anyfft::precision::f32
                                                                          : anyfft::precision::f64,
        real ? (forward ? kind::real_forward : kind::real_backward)
             : (forward ? kind::forward : kind::backward),
        lengths,
        get<std::int64_t>(descriptor, Param::NUMBER_OF_TRANSFORMS),
        forward ? forward_box : backward_box,
        forward ? backward_box : forward_box,
        in_place ? placement::in_place : placement::out_of_place,
        get<double>(descriptor, forward ? Param::FORWARD_SCALE : Param::BACKWARD_SCALE)};
    EXPECT_TRUE(computes(
        problem, local_bytes(descriptor, forward), local_bytes(descriptor, !forward),
        [&](const Call& call) {
          auto* const memory = sycl::malloc_device<std::byte>(call.block.size(), queue());
          auto* const space = reinterpret_cast<Forward*>(memory + (forward ? call.in : call.out));
          auto* const spectrum = reinterpret_cast<Backward*>(memory + (forward ? call.out : call.in));
          const sycl::event copied = queue().memcpy(memory, call.block.data(), call.block.size());
          const sycl::event done =
              in_place ? forward ? compute_forward(descriptor, space, {copied})
                                 : compute_backward<Descriptor, Backward>(descriptor, spectrum, {copied})
              : forward
                  ? compute_forward<Descriptor, Forward, Backward>(descriptor, space, spectrum, {copied})
                  : compute_backward(descriptor, spectrum, space, {copied});
          queue().memcpy(call.block.data(), memory, call.block.size(), done).wait();
          sycl::free(memory, queue());
        }))
        << (forward ? "forward" : "backward");
  }
}

TEST(Distributed, ComplexSlabs) {
  Complex64 descriptor(MPI_COMM_WORLD, {17, 15, 18});
  descriptor.set_value(Param::BACKWARD_SCALE, 0.25);
  expect_layouts<Complex, Complex>(descriptor, {17, 15, 18}, slab({17, 15, 18}, 0), slab({17, 15, 18}, 1));
  EXPECT_EQ(local_bytes(descriptor, true), local_bytes(descriptor, false));

  descriptor.set_value(Param::PLACEMENT, Choice::NOT_INPLACE);
  descriptor.set_value(Where::fwd_divided_dimension, 2);
  descriptor.set_value(Where::bwd_divided_dimension, 0);
  expect_layouts<double, double>(descriptor, {17, 15, 18}, slab({17, 15, 18}, 2), slab({17, 15, 18}, 0));
  EXPECT_EQ(sum_over_ranks(local_bytes(descriptor, true)), 17 * 15 * 18 * 16);
}

TEST(Distributed, RealSlabs) {
  Real32 plane(MPI_COMM_WORLD, {66, 64});
  plane.set_value(Param::FORWARD_SCALE, 2);
  expect_layouts<float, std::complex<float>>(plane, {66, 64}, slab({66, 64}, 0, 66), slab({66, 33}, 1));
  plane.set_value(Param::PLACEMENT, Choice::NOT_INPLACE);
  expect_layouts<float, float>(plane, {66, 64}, slab({66, 64}, 0, 66), slab({66, 33}, 1));
  EXPECT_EQ(sum_over_ranks(local_bytes(plane, true)), 66 * 66 * 4);
  plane.set_value(Param::FWD_STRIDES, {0, 64, 1});
  expect_layouts<float, std::complex<float>>(plane, {66, 64}, slab({66, 64}, 0), slab({66, 33}, 1));

  // Divided rows have no padding, on one rank too.
  Real32 columns(MPI_COMM_WORLD, {8, 6});
  columns.set_value(Where::fwd_divided_dimension, 1);
  columns.set_value(Where::bwd_divided_dimension, 0);
  expect_layouts<float, std::complex<float>>(columns, {8, 6}, slab({8, 6}, 1), slab({8, 4}, 0));

  // With more ranks than planes.
  Real32 thin(MPI_COMM_WORLD, {2, 1, 2049});
  expect_layouts<std::complex<float>, std::complex<float>>(thin, {2, 1, 2049}, slab({2, 1, 2049}, 0, 2050),
                                                           slab({2, 1, 1025}, 1));
}

TEST(Distributed, Batches) {
  Real32 descriptor(MPI_COMM_WORLD, {44, 35});
  descriptor.set_value(Param::NUMBER_OF_TRANSFORMS, 5);
  expect_layouts<float, std::complex<float>>(descriptor, {44, 35}, slab({5, 44, 35}, 0, 36),
                                             slab({5, 44, 18}, 0));

  mpi::box space = slab({44, 35}, 1), spectrum = slab({44, 18}, 0, 20);
  descriptor.set_value(Where::fwd_distribution, space.lower, space.upper, space.strides);
  descriptor.set_value(Where::bwd_distribution, spectrum.lower, spectrum.upper, spectrum.strides);
  descriptor.set_value(Param::BWD_DISTANCE, 1000);
  spectrum = {{0, spectrum.lower[0], 0}, {5, spectrum.upper[0], 18}, {1000, 20, 1}};
  expect_layouts<float, std::complex<float>>(descriptor, {44, 35}, space, spectrum);
}

// The manual's sample.
TEST(Distributed, TransformsAConstant) {
  sycl::queue queue = verify::queue();
  distributed_descriptor<precision::DOUBLE, domain::COMPLEX> descriptor(MPI_COMM_WORLD, {32, 24, 16});
  descriptor.commit(queue);
  std::int64_t bytes = 0;
  descriptor.get_value(distributed_config_param::fwd_local_data_size_bytes, &bytes);
  const std::size_t size = bytes / sizeof(std::complex<double>);
  auto* data = sycl::malloc_shared<std::complex<double>>(size, queue);
  const sycl::event filled = queue.fill(data, std::complex<double>(1), size);
  compute_forward(descriptor, data, {filled}).wait();
  EXPECT_EQ(data[0], Complex(rank() == 0 ? 32 * 24 * 16 : 0));
  sycl::free(data, queue);
}

TEST(Distributed, WaitsForEarlierWork) {
  for (const bool in_order : {false, true}) {
    sycl::queue own(
        queue().get_context(), queue().get_device(),
        in_order ? sycl::property_list{sycl::property::queue::in_order()} : sycl::property_list{});
    Complex64 descriptor(MPI_COMM_WORLD, {17, 15, 18});
    descriptor.commit(own);
    Shared<Complex> data = shared<Complex>(local_bytes(descriptor, true) / 16);
    const sycl::event late = own.submit([&](sycl::handler& group) {
      group.host_task([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
        std::ranges::fill(data, 1);
      });
    });
    compute_forward(descriptor, data.data(), in_order ? std::vector<sycl::event>{} : std::vector{late})
        .wait();
    EXPECT_NEAR(data[0].real(), rank() == 0 ? 17 * 15 * 18 : 0, 1e-10);
  }
}

TEST(Distributed, Parameters) {
  Complex64 descriptor(MPI_COMM_WORLD, {8, 8});
  std::int64_t value = -1;
  descriptor.get_value(Where::bwd_divided_dimension, &value);
  EXPECT_EQ(value, 1);
  EXPECT_EQ(get(descriptor, Param::FWD_STRIDES, Integers(3)), Integers({0, 8, 1}));
  EXPECT_RAISES(uninitialized, "UNCOMMITTED", local_bytes(descriptor, true));
  EXPECT_INVALID("fwd_divided_dimension", descriptor.set_value(Where::fwd_divided_dimension, 2));
  EXPECT_INVALID("read-only", descriptor.set_value(Where::fwd_local_data_size_bytes, 1));
  EXPECT_INVALID("three vectors", descriptor.set_value(Where::fwd_distribution, 1));
  EXPECT_INVALID("deprecated", descriptor.set_value(Param::INPUT_STRIDES, {0, 8, 1}));
  EXPECT_INVALID("size 2", descriptor.set_value(Where::fwd_distribution, {0}, {8}, {1}));
  EXPECT_INVALID("strides", descriptor.set_value(Where::fwd_distribution, {0, 0}, {8, 8}, {1, 8}));
  const std::atomic<double> quarter = 0.25;
  descriptor.set_value(Param::FORWARD_SCALE, quarter);
  EXPECT_EQ(get<double>(descriptor, Param::FORWARD_SCALE), 0.25);
  Integers lower(2), upper(2), strides(2);
  EXPECT_INVALID("not been set", descriptor.get_value(Where::bwd_distribution, &lower, &upper, &strides));

  descriptor.commit(queue());
  EXPECT_EQ(get<Choice>(descriptor, Param::COMMIT_STATUS), Choice::COMMITTED);
  descriptor.set_value(Where::bwd_distribution, {1, 2}, {3, 4}, {6, 1});
  EXPECT_EQ(get<Choice>(descriptor, Param::COMMIT_STATUS), Choice::UNCOMMITTED);
  descriptor.get_value(Where::bwd_distribution, &lower, &upper, &strides);
  EXPECT_EQ(mpi::box(lower, upper, strides), mpi::box({1, 2}, {3, 4}, {6, 1}));
  EXPECT_INVALID("fwd_distribution: is not set", descriptor.commit(queue()));
}

// The last rank alone makes the mistake, and every rank must throw.
testing::AssertionResult commit_refuses(std::string_view words,
                                        const std::function<void(Complex64&)>& mistake, bool boxes = false) {
  Complex64 descriptor(MPI_COMM_WORLD, {14, 14});
  const mpi::box box = slab({14, 14}, 0);
  for (const Where side : {Where::fwd_distribution, Where::bwd_distribution}) {
    if (boxes) descriptor.set_value(side, box.lower, box.upper, box.strides);
  }
  if (is_last_rank()) mistake(descriptor);
  return throws<mkl::exception>(words, [&] { descriptor.commit(queue()); });
}

TEST(Distributed, Misuse) {
  EXPECT_RAISES(exception, "LENGTHS",
                Complex64(MPI_COMM_WORLD, is_last_rank() ? Integers{8} : Integers{8, 8}));
  EXPECT_TRUE(
      commit_refuses("FWD_STRIDES", [](auto& each) { each.set_value(Param::FWD_STRIDES, {0, 15, 1}); }));
  EXPECT_TRUE(commit_refuses("COMPLEX_STORAGE",
                             [](auto& each) { each.set_value(Param::COMPLEX_STORAGE, Choice::REAL_REAL); }));
  EXPECT_TRUE(commit_refuses(
      "bwd_distribution: the boxes leave a hole",
      [](auto& each) { each.set_value(Where::bwd_distribution, {0, 0}, {0, 0}, {0, 0}); }, true));

  Complex64 descriptor(MPI_COMM_WORLD, {14, 14});
  Shared<Complex> first = shared<Complex>(196), second = first;
  EXPECT_INVALID("UNCOMMITTED", compute_forward(descriptor, first.data()));
  descriptor.commit(queue());
  EXPECT_INVALID("PLACEMENT",
                 compute_forward(descriptor, first.data(), (is_last_rank() ? second : first).data()));
  EXPECT_INVALID("PRECISION", is_last_rank()
                                  ? compute_forward(descriptor, reinterpret_cast<float*>(first.data()))
                                  : compute_forward(descriptor, first.data()));
  if (is_last_rank()) descriptor.set_value(Param::FORWARD_SCALE, 2);
  EXPECT_INVALID("UNCOMMITTED", compute_backward(descriptor, first.data()));
}

TEST(Distributed, OneRankOutOfMemory) {
  if (!queue().get_device().is_cpu() || std::getenv("ANYFFT_ENGINE") != nullptr)
    GTEST_SKIP() << "It limits host memory.";
  Real32 descriptor(MPI_COMM_WORLD, {4096, 2048, 16});  // Backward, it needs scratch even on one rank.
  descriptor.set_value(Param::PLACEMENT, Choice::NOT_INPLACE);
  const auto starving = starve_last_rank();
  EXPECT_RAISES(host_bad_alloc, "on rank " + std::to_string(ranks() - 1), descriptor.commit(queue()));
}

// One rank transforms the line that all hold a part of.
TEST(SeveralRanks, DescriptorsShareALongLine) {
  constexpr std::int64_t length = 1048573;
  Real32 descriptor(MPI_COMM_WORLD, {1, length});
  descriptor.set_value(Where::fwd_divided_dimension, 1);
  descriptor.set_value(Param::BACKWARD_SCALE, 1.0 / length);
  descriptor.commit(queue());
  const std::int64_t bytes = local_bytes(descriptor, true);
  EXPECT_GE(sum_over_ranks(get<std::int64_t>(descriptor, Param::WORKSPACE_BYTES)), 4 * length);
  Shared<float> data = shared<float>(bytes / 4);
  data[1] = rank() == 0 ? 1 : 0;
  compute_forward(descriptor, data.data()).wait();
  const std::int64_t first_bin = slab({length / 2 + 1}, 0).lower[0];
  EXPECT_LT(std::abs(Value(data[0], data[1]) - root(first_bin, length)), 1e-5);
  compute_backward(descriptor, data.data()).wait();
  EXPECT_NEAR(data[0], 0, 1e-5);
  EXPECT_NEAR(data[1], rank() == 0 ? 1 : 0, 1e-5);
}

TEST(SeveralRanks, DescriptorsDisagree) {
  EXPECT_TRUE(commit_refuses("BACKWARD_SCALE: differs",
                             [](auto& each) { each.set_value(Param::BACKWARD_SCALE, 2); }));
  EXPECT_TRUE(commit_refuses("PLACEMENT: differs",
                             [](auto& each) { each.set_value(Param::PLACEMENT, Choice::NOT_INPLACE); }));
  EXPECT_TRUE(commit_refuses("bwd_divided_dimension: differs",
                             [](auto& each) { each.set_value(Where::bwd_divided_dimension, 0); }));
  EXPECT_TRUE(commit_refuses(
      "fwd_distribution: the boxes of ranks",
      [](auto& each) { each.set_value(Where::fwd_distribution, {0, 0}, {1, 14}, {14, 1}); }, true));

  const auto descriptor = std::make_shared<Complex64>(MPI_COMM_WORLD, Integers{14, 14});
  after_finalize(
      [descriptor] { EXPECT_EQ(get<Choice>(*descriptor, Param::COMMIT_STATUS), Choice::COMMITTED); });
  Shared<Complex> data = shared<Complex>(196);
  EXPECT_INVALID("some ranks called commit", is_last_rank() ? void(compute_forward(*descriptor, data.data()))
                                                            : descriptor->commit(queue()));
  descriptor->commit(queue());
  EXPECT_INVALID("compute_backward", is_last_rank() ? compute_forward(*descriptor, data.data())
                                                    : compute_backward(*descriptor, data.data()));
}

TEST(SeveralRanks, DescriptorsHearOfAnMpiError) {
  set_variable("ANYFFT_MPI_SHARED_MEMORY", "0");  // Or no message would be sent.
  Complex64 descriptor(MPI_COMM_WORLD, {14, 14});
  descriptor.commit(queue());
  set_variable("ANYFFT_MPI_SHARED_MEMORY", nullptr);
  Shared<Complex> data = shared<Complex>(196);
  if (is_last_rank()) spoil_next_send();
  EXPECT_RAISES(computation_error, "MPI reported an error", compute_forward(descriptor, data.data()));
}

}  // namespace
}  // namespace anyfft::verify
