// Results through every call form, and the checks on a call's containers.
#include <algorithm>
#include <array>
#include <cstring>
#include <map>

#include "onemkl/common.hpp"
#include "support/expect.hpp"
#include "verify/problems.hpp"

namespace anyfft::verify {
namespace {

enum class Memory { usm, buffers };
enum class Spelling { by_domain, by_direction };

bool is_forward(const problem& problem) {
  return problem.kind == kind::forward || problem.kind == kind::real_forward;
}

template <class Descriptor>
Descriptor descriptor_for(const problem& problem, Spelling spelling) {
  const bool forward = is_forward(problem);
  Descriptor descriptor(lengths_of(problem));
  Integers in{problem.in_offset}, out{problem.out_offset};
  for (const axis& each : problem.axes) {
    in.push_back(each.in_stride);
    out.push_back(each.out_stride);
  }
  if (spelling == Spelling::by_direction) {
    descriptor.set_value(Param::INPUT_STRIDES, in.data());
    descriptor.set_value(Param::OUTPUT_STRIDES, out.data());
  } else {
    descriptor.set_value(Param::FWD_STRIDES, forward ? in : out);
    descriptor.set_value(Param::BWD_STRIDES, forward ? out : in);
  }
  for (const axis& each : problem.batch) {
    set_batch(descriptor, each.length, forward ? each.in_stride : each.out_stride,
              forward ? each.out_stride : each.in_stride);
  }
  descriptor.set_value(forward ? Param::FORWARD_SCALE : Param::BACKWARD_SCALE, problem.scale);
  descriptor.set_value(Param::COMPLEX_STORAGE,
                       problem.storage == storage::split ? Choice::REAL_REAL : Choice::COMPLEX_COMPLEX);
  descriptor.set_value(Param::PLACEMENT,
                       problem.placement == placement::in_place ? Choice::INPLACE : Choice::NOT_INPLACE);
  return descriptor;
}

// Each buffer runs from its array's pointer to the next array's.
template <class Real>
struct Buffers {
  Buffers(const Call& call, bool split) {
    const std::array starts{call.in, split ? call.in_imag : call.in, call.out,
                            split ? call.out_imag : call.out};
    for (const std::ptrdiff_t start : starts) {
      std::ptrdiff_t end = std::ssize(call.block);
      for (const std::ptrdiff_t other : starts) end = other > start ? std::min(end, other) : end;
      auto* data = reinterpret_cast<Real*>(call.block.data() + start);
      each.try_emplace(start, data, sycl::range<1>((end - start) / sizeof(Real)));
    }
  }
  std::map<std::ptrdiff_t, sycl::buffer<Real, 1>> each;
};

template <class Descriptor, class Real>
Verdict check_with(const problem& problem, Memory memory, Spelling spelling, bool same_array) {
  auto descriptor = descriptor_for<Descriptor>(problem, spelling);
  if (same_array) descriptor.set_value(Param::PLACEMENT, Choice::NOT_INPLACE);
  descriptor.commit(queue());
  const auto compute = [&](auto&&... containers) {
    is_forward(problem) ? void(dft::compute_forward(descriptor, containers...))
                        : void(dft::compute_backward(descriptor, containers...));
    queue().wait_and_throw();
  };
  const auto compute_on = [&](const Call& call, const auto& at) {
    const bool one = problem.placement == placement::in_place && !same_array;
    if (problem.storage == storage::interleaved) {
      one ? compute(at(call.in)) : compute(at(call.in), at(call.out));
    } else {
      one ? compute(at(call.in), at(call.in_imag))
          : compute(at(call.in), at(call.in_imag), at(call.out), at(call.out_imag));
    }
  };
  return check(
      [&](const Call& call) {
        if (memory == Memory::buffers) {
          Buffers<Real> buffers(call, problem.storage == storage::split);
          compute_on(call, [&](std::ptrdiff_t start) -> auto& { return buffers.each.at(start); });
        } else {
          auto block = shared<std::byte>(call.block.size());
          std::memcpy(block.data(), call.block.data(), block.size());
          compute_on(call,
                     [&](std::ptrdiff_t start) { return reinterpret_cast<Real*>(block.data() + start); });
          std::memcpy(call.block.data(), block.data(), block.size());
        }
      },
      problem);
}

// With `same_array`, an in-place problem is called as out of place, on a NOT_INPLACE descriptor.
testing::AssertionResult computes(const problem& problem, Memory memory = Memory::usm,
                                  Spelling spelling = Spelling::by_domain, bool same_array = false) {
  const bool real = is_real(problem, false) || is_real(problem, true);
  const auto run = problem.precision == precision::f32
                       ? (real ? check_with<RealF32, float> : check_with<ComplexF32, float>)
                       : (real ? check_with<RealF64, double> : check_with<ComplexF64, double>);
  try {
    return passes(run(problem, memory, spelling, same_array));
  } catch (const mkl::exception& error) {
    return testing::AssertionFailure() << error.what() << " in " << describe(problem);
  }
}

// A descriptor has one batch axis, no split real data, and a scale in its own precision.
problem expressible(problem problem) {
  problem.batch.resize(std::min<std::size_t>(problem.batch.size(), 1));
  if (is_real(problem, false) || is_real(problem, true)) problem.storage = storage::interleaved;
  problem.scale = static_cast<float>(problem.scale);
  return problem;
}

TEST(Results, OfEveryCallForm) {
  for (const precision precision : precisions) {
    for (const kind kind : kinds) {
      for (const placement placement : placements) {
        for (const storage storage : {storage::interleaved, storage::split}) {
          problem each = dense(precision, kind, {6, 15}, 48, placement);
          each.storage = storage;
          each.scale = 0.25;
          EXPECT_TRUE(computes(expressible(each), Memory::usm, Spelling::by_domain));
          EXPECT_TRUE(computes(expressible(each), Memory::buffers, Spelling::by_direction));
        }
      }
    }
  }
}

TEST(Results, OfRandomLayouts) {
  Random random(3);
  for (int i = 0; i < 120; ++i) {
    const problem each = expressible(random_irregular_problem(random, 2000));
    const Spelling spelling = random.pick({Spelling::by_domain, Spelling::by_direction});
    EXPECT_TRUE(computes(each, Memory::usm, spelling, each.placement == placement::in_place));
  }
}

TEST(Results, OfAVideoAlongTimeInABuffer) {
  problem video = interleaved(precision::f64, kind::forward, 75, 1009);
  video.placement = placement::in_place;
  EXPECT_TRUE(computes(video, Memory::buffers, Spelling::by_direction));
}

TEST(Results, InPlaceWhereRowsDoNotCoincide) {
  problem columns{.kind = kind::real_forward,
                  .axes = {{4, 1, 1}, {3, 4, 4}},
                  .in_offset = 6,
                  .out_offset = 3,
                  .placement = placement::in_place};
  EXPECT_TRUE(computes(columns));
}

TEST(Layout, OverlapIsFineOnlyOnTheSideThatIsRead) {
  const problem frames{
      .precision = precision::f32, .kind = kind::real_forward, .axes = {{400}}, .batch = {{20, 160, 201}}};
  EXPECT_TRUE(computes(frames));
  EXPECT_TRUE(computes({.kind = kind::backward, .axes = {{5, 0, 6}, {6}}, .batch = {{3, 0, 30}}}));

  auto descriptor = descriptor_for<RealF32>(frames, Spelling::by_domain);
  descriptor.commit(queue());
  auto in = shared<float>(9000), out = shared<float>(9000);
  EXPECT_INVALID("FWD_DISTANCE: is 160", dft::compute_backward(descriptor, in.data(), out.data()));
}

TEST(Layout, OldProgramsSetOnlyOneSide) {
  for (const Param param : {Param::INPUT_STRIDES, Param::FWD_STRIDES, Param::BWD_STRIDES}) {
    ComplexF64 descriptor(4);
    descriptor.set_value(param, {0, 2});
    descriptor.set_value(Param::NUMBER_OF_TRANSFORMS, 2);
    descriptor.set_value(Param::FWD_DISTANCE, 1);
    descriptor.commit(queue());
    auto data = shared<std::complex<double>>(8);
    data[0] = 1, data[1] = 2;
    dft::compute_backward(descriptor, data.data()).wait();
    for (std::size_t i = 0; i < data.size(); ++i) EXPECT_EQ(data[i], 1.0 + i % 2);
  }

  RealF64 unpadded({2, 4});
  unpadded.set_value(Param::PLACEMENT, DFTI_NOT_INPLACE);
  unpadded.set_value(Param::OUTPUT_STRIDES, {0, 3, 1});
  unpadded.commit(queue());
  auto in = shared<double>(12, 1), out = shared<double>(12);
  std::fill(in.begin() + 8, in.end(), 100);
  dft::compute_forward(unpadded, in.data(), out.data()).wait();
  EXPECT_EQ(out[0], 8);
}

TEST(Layout, PackedFormatsOnACpu) {
  for (const auto& [format, expected] : {std::pair{Choice::CCS_FORMAT, std::vector<float>{8, 0, 3, 1, -6, 0}},
                                         {Choice::PACK_FORMAT, {8, 3, 1, -6, 9, 9}},
                                         {Choice::PERM_FORMAT, {8, -6, 3, 1, 9, 9}}}) {
    RealF32 descriptor(4);
    descriptor.set_value(Param::CONJUGATE_EVEN_STORAGE, DFTI_COMPLEX_REAL);
    descriptor.set_value(Param::PACKED_FORMAT, format);
    if (!has_cpu_engine()) {
      EXPECT_RAISES(unimplemented, "PACKED_FORMAT", descriptor.commit(queue()));
      continue;
    }
    descriptor.commit(queue());
    auto data = shared<float>(6),
         workspace = shared<float>(get<std::size_t>(descriptor, Param::WORKSPACE_BYTES) / 4);
    data.assign({2, 3, -1, 4, 9, 9});
    dft::compute_forward(descriptor, data.data()).wait();
    EXPECT_TRUE(std::ranges::equal(data, expected));
    descriptor.set_workspace(workspace.data());
    dft::compute_backward(descriptor, data.data()).wait();
    EXPECT_EQ(std::vector(data.begin(), data.begin() + 4), (std::vector<float>{8, 12, -4, 16}));
  }
}

TEST(Placement, ForgottenGivesTheSameErrorAtEverySize) {
  for (const std::int64_t n : {1000, 10000, 25000000}) {
    RealF32 descriptor(n);
    descriptor.commit(queue());
    float *in = sycl::malloc_shared<float>(n, queue()), *out = sycl::malloc_shared<float>(n, queue());
    for (const std::int64_t i : {std::int64_t{0}, n - 1}) in[i] = 1, out[i] = 2;
    for (const std::string& words :
         {std::string("PLACEMENT: is INPLACE"), std::to_string(n + 2) + " floats"}) {
      EXPECT_INVALID(words, dft::compute_forward<RealF32, float, float>(descriptor, in, out));
    }
    queue().wait();
    for (const std::int64_t i : {std::int64_t{0}, n - 1}) EXPECT_TRUE(in[i] == 1 && out[i] == 2);
    sycl::free(in, queue());
    sycl::free(out, queue());
  }
}

TEST(Placement, TheSameMemoryTwiceIsInPlace) {
  for (const Choice placement : {Choice::INPLACE, Choice::NOT_INPLACE}) {
    RealF32 descriptor(8);
    descriptor.set_value(Param::PLACEMENT, placement);
    descriptor.set_value(Param::COMPLEX_STORAGE, Choice::REAL_REAL);  // Means nothing to a real descriptor.
    descriptor.commit(queue());
    auto data = shared<float>(10, 1);
    dft::compute_forward(descriptor, data.data(), reinterpret_cast<std::complex<float>*>(data.data())).wait();
    EXPECT_EQ(data[0], 8);
    sycl::buffer<float> reals(data.begin(), data.end());
    auto bins = reals.reinterpret<std::complex<float>, 1>(5);
    dft::compute_backward(descriptor, bins, reals);
    EXPECT_EQ(sycl::host_accessor(reals)[7], 8);
  }
}

TEST(Containers, SubBuffersOfOneBuffer) {
  constexpr std::size_t n = 1024;
  std::vector<std::complex<float>> host(3 * n, 1);
  {
    sycl::buffer<std::complex<float>> whole(host);
    sycl::buffer<std::complex<float>> second(whole, n, n), third(whole, 2 * n, n),
        straddling(whole, n + n / 2, n);
    ComplexF32 descriptor(n);
    descriptor.commit(queue());
    EXPECT_INVALID("PLACEMENT", dft::compute_forward(descriptor, second, third));
    descriptor.set_value(Param::PLACEMENT, Choice::NOT_INPLACE);
    descriptor.commit(queue());
    EXPECT_INVALID("overlap", dft::compute_forward(descriptor, second, straddling));
    dft::compute_forward(descriptor, second, third);
  }
  EXPECT_EQ(std::count(host.begin(), host.begin() + 2 * n, 1.0F), 2 * n);
  EXPECT_EQ(host[2 * n], 1024.0F);
  EXPECT_EQ(host[3 * n - 1], 0.0F);
}

TEST(Containers, ThatAreWrongAreRefusedAtOnce) {
  constexpr std::int64_t n = 1 << 17;  // Too long to run on the calling thread.
  RealF32 descriptor(n);
  descriptor.set_value(Param::PLACEMENT, Choice::NOT_INPLACE);
  descriptor.commit(queue());
  auto data = shared<float>(3 * n);
  float *in = data.data(), *out = in + n, *none = nullptr;
  EXPECT_INVALID("in: is a null pointer", dft::compute_forward(descriptor, none, out));
  EXPECT_INVALID("out: is a null pointer", dft::compute_forward(descriptor, in, none));
  EXPECT_INVALID(
      "out: is not aligned",
      dft::compute_forward(descriptor, in, reinterpret_cast<float*>(reinterpret_cast<char*>(out) + 1)));
  EXPECT_INVALID("in and out overlap", dft::compute_forward(descriptor, in, out - 1));
  EXPECT_INVALID("PLACEMENT: is NOT_INPLACE", dft::compute_forward(descriptor, in));
  EXPECT_INVALID("COMPLEX_STORAGE", dft::compute_forward(descriptor, in, in, out, out));

  sycl::buffer<float> reals(n), too_short(n), bins(n + 2);
  EXPECT_INVALID("out: is a buffer of", dft::compute_forward(descriptor, reals, too_short));
  descriptor.set_value(Param::FWD_STRIDES, {0, -1});
  descriptor.commit(queue());
  EXPECT_INVALID("in: is a buffer of", dft::compute_forward(descriptor, reals, bins));

  ComplexF32 split(n);
  split.set_value(Param::COMPLEX_STORAGE, Choice::REAL_REAL);
  split.commit(queue());
  EXPECT_INVALID("COMPLEX_STORAGE", dft::compute_forward(split, in));
  EXPECT_INVALID("inout_im: overlaps inout_re", dft::compute_forward<ComplexF32, float>(split, in, in));
}

}  // namespace
}  // namespace anyfft::verify
