// FFTW's planners. Each has a level, which says how lengths and strides are given, and a family of
// transforms.
#include <anyfft/detail/footprint.hpp>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <string>
#include <utility>

#include "plan.hpp"
#include "settings.hpp"
#include "threads.hpp"
#include "wisdom.hpp"

namespace ANYFFT_FFTW_NAMESPACE {
namespace {

using detail::holds_half;
using detail::holds_reals;
using Kind = FFTW(r2r_kind);

// A planner's arguments but for the lengths and strides.
struct Request {
  anyfft::kind kind;
  Arrays arrays;
  unsigned flags;
  const Kind* r2r_kinds = nullptr;
};

Request dft(Complex* in, Complex* out, int sign, unsigned flags) {
  return {sign == FFTW_FORWARD ? kind::forward : kind::backward, {in, out}, flags};
}
Request r2c(Real* in, Complex* out, unsigned flags) { return {kind::real_forward, {in, out}, flags}; }
Request c2r(Complex* in, Real* out, unsigned flags) { return {kind::real_backward, {in, out}, flags}; }
Request r2r(Real* in, Real* out, const Kind* kinds, unsigned flags) {
  return {kind::real_to_real, {in, out}, flags, kinds};
}
Request split_dft(Real* ri, Real* ii, Real* ro, Real* io, unsigned flags) {
  return {kind::forward, {ri, ro, true, ii, io}, flags};
}
Request split_r2c(Real* in, Real* ro, Real* io, unsigned flags) {
  return {kind::real_forward, {in, ro, true, nullptr, io}, flags};
}
Request split_c2r(Real* ri, Real* ii, Real* out, unsigned flags) {
  return {kind::real_backward, {ri, out, true, ii, nullptr}, flags};
}

std::string entry(const char* list, int index, const char* field = "") {
  return std::string(list) + "[" + std::to_string(index) + "]" + field;
}

[[noreturn]] void refuse_below(const std::string& parameter, std::int64_t value, int least) {
  refuse(parameter, "is " + std::to_string(value) + ", but must be at least " + std::to_string(least));
}

void check_list(const char* count_name, int count, const char* name, const void* entries) {
  if (count < 0) refuse_below(count_name, count, 0);
  if (count > 0 && entries == nullptr) refuse(name, "is a null pointer");
}

std::vector<r2r_kind> r2r_kinds_of(const Kind* kinds, const std::vector<axis>& axes) {
  const int rank = static_cast<int>(axes.size());
  check_list("rank", rank, "kind", kinds);
  std::vector<r2r_kind> result;
  for (int i = 0; i < rank; ++i) {
    const auto value = static_cast<unsigned>(kinds[i]);
    if (value >= r2r_kinds_by_value.size())
      refuse(entry("kind", i), std::to_string(value) + " is not a kind of FFTW's");
    if (value == FFTW_REDFT00 && axes[i].length == 1)
      refuse(entry("kind", i), "is FFTW_REDFT00, which needs at least 2 points");
    result.push_back(r2r_kinds_by_value[value]);
  }
  return result;
}

// From the elements of each side. A stride that is never taken may be anything, and becomes 0.
void count_strides_in_reals(Shape& shape, bool split) {
  std::int64_t reach = 0;
  const auto convert = [&](std::int64_t length, std::int64_t& stride, bool output) {
    const int unit = split || holds_reals(shape.kind, output) ? 1 : 2;
    stride = length > 1 ? checked_product("strides", stride, unit) : 0;
    const std::int64_t bytes = checked_product("strides", checked_product("strides", stride, length), 16);
    reach = checked_product("strides", reach + std::abs(bytes / 16), 16) / 16;
  };
  for (auto* const list : {&shape.axes, &shape.loops}) {
    for (axis& each : *list) {
      convert(each.length, each.in_stride, false);
      convert(each.length, each.out_stride, true);
    }
  }
}

FFTW(plan) plan_by_wisdom(Shape shape, const Arrays& arrays, unsigned flags, bool delegates) {
  const int threads = FFTW(anyfft_thread_count);
  flags = detail::fftw::effective_flags(flags);
  const Record record = record_of(shape, arrays, threads, flags);
  const bool wisdom_only = (flags & FFTW_WISDOM_ONLY) != 0;
  if (wisdom_only && !is_in_wisdom(record))
    refuse("flags", "has FFTW_WISDOM_ONLY, but this transform has not been planned with that much effort");
  auto plan = std::make_unique<FFTW(plan_s)>(std::move(shape), arrays, threads, flags, delegates);
  if (!wisdom_only) add_to_wisdom(record);
  return plan.release();
}

// `lay_out` gives the axes and the loops.
template <class LayOut>
FFTW(plan)
plan_or_null(const Request& request, const LayOut& lay_out) try {
  const Arrays& arrays = request.arrays;
  Shape shape{request.kind};
  lay_out(shape);
  if (shape.kind == kind::real_to_real) shape.r2r_kinds = r2r_kinds_of(request.r2r_kinds, shape.axes);
  if (shape.axes.empty()) {  // Rank 0 copies, as a transform of one point does.
    shape.axes = {{1}};
    if (shape.kind == kind::real_to_real) shape.r2r_kinds = {r2r_kind::r2hc};
  }
  count_strides_in_reals(shape, arrays.split);
  if (shape.kind == kind::forward && arrays.in == arrays.out && arrays.in_imag != arrays.out_imag)
    refuse("io", "differs from ii, but ro equals ri");

  return plan_by_wisdom(std::move(shape), arrays, request.flags, false);
} catch (const std::exception& failure) {
  explain(failure);
  return nullptr;
}

// One side of the advanced level.
struct Layout {
  const int* embed = nullptr;
  int stride = 1, distance = 0;
};

void set_strides(Shape& shape, const Layout& layout, bool output, bool in_place) {
  const auto room = [&](std::size_t i) -> std::int64_t {
    if (layout.embed != nullptr) return layout.embed[i];
    const std::int64_t length = shape.axes[i].length, bins = length / 2 + 1;
    if (i + 1 != shape.axes.size()) return length;
    if (holds_half(shape.kind, output)) return bins;
    return in_place && holds_half(shape.kind, !output) ? 2 * bins : length;
  };
  std::int64_t stride = layout.stride;
  for (std::size_t i = shape.axes.size(); i-- > 0;) {
    (output ? shape.axes[i].out_stride : shape.axes[i].in_stride) = stride;
    if (i > 0) stride = checked_product("n", stride, room(i));
  }
}

FFTW(plan)
advanced(int rank, const int* n, int howmany, const Layout& in, const Layout& out, const Request& request) {
  return plan_or_null(request, [&](Shape& shape) {
    check_list("rank", rank, "n", n);
    if (howmany < 0) refuse_below("howmany", howmany, 0);
    for (int i = 0; i < rank; ++i) {
      if (n[i] < 1) refuse_below(entry("n", i), n[i], 1);
      shape.axes.push_back({n[i]});
    }
    const bool in_place = request.arrays.in == request.arrays.out;
    set_strides(shape, in, false, in_place);
    set_strides(shape, out, true, in_place);
    if (howmany != 1) shape.loops = {{howmany, in.distance, out.distance}};
  });
}

FFTW(plan) basic(int rank, const int* n, const Request& request) {
  return advanced(rank, n, 1, {}, {}, request);
}

FFTW(plan) basic(std::initializer_list<int> n, const Request& request) {
  return basic(static_cast<int>(n.size()), n.begin(), request);
}

template <class Dim>
FFTW(plan)
guru(int rank, const Dim* dims, int howmany_rank, const Dim* howmany_dims, const Request& request) {
  return plan_or_null(request, [&](Shape& shape) {
    check_list("rank", rank, "dims", dims);
    check_list("howmany_rank", howmany_rank, "howmany_dims", howmany_dims);
    for (int i = 0; i < rank; ++i) {
      const auto [n, is, os] = dims[i];
      if (n < 1) refuse_below(entry("dims", i, ".n"), n, 1);
      shape.axes.push_back({n, is, os});
    }
    for (int i = 0; i < howmany_rank; ++i) {
      const auto [n, is, os] = howmany_dims[i];
      if (n < 0) refuse_below(entry("howmany_dims", i, ".n"), n, 0);
      if (n != 1) shape.loops.push_back({n, is, os});
    }
  });
}

}  // namespace

FFTW(plan) FFTW(anyfft_delegating_plan)(const Shape* shape, const Arrays* arrays, unsigned flags) try {
  return plan_by_wisdom(*shape, *arrays, flags, true);
} catch (const std::exception&) {
  return nullptr;
}

}  // namespace ANYFFT_FFTW_NAMESPACE

using namespace ANYFFT_FFTW_NAMESPACE;
using Handle = FFTW(plan);
using Dim = FFTW(iodim);
using Dim64 = FFTW(iodim64);

// Complex to complex

Handle FFTW(plan_dft_1d)(int n0, Complex* in, Complex* out, int sign, unsigned flags) {
  return basic({n0}, dft(in, out, sign, flags));
}
Handle FFTW(plan_dft_2d)(int n0, int n1, Complex* in, Complex* out, int sign, unsigned flags) {
  return basic({n0, n1}, dft(in, out, sign, flags));
}
Handle FFTW(plan_dft_3d)(int n0, int n1, int n2, Complex* in, Complex* out, int sign, unsigned flags) {
  return basic({n0, n1, n2}, dft(in, out, sign, flags));
}
Handle FFTW(plan_dft)(int rank, const int* n, Complex* in, Complex* out, int sign, unsigned flags) {
  return basic(rank, n, dft(in, out, sign, flags));
}
Handle FFTW(plan_many_dft)(int rank, const int* n, int howmany, Complex* in, const int* inembed, int istride,
                           int idist, Complex* out, const int* onembed, int ostride, int odist, int sign,
                           unsigned flags) {
  return advanced(rank, n, howmany, {inembed, istride, idist}, {onembed, ostride, odist},
                  dft(in, out, sign, flags));
}
Handle FFTW(plan_guru_dft)(int rank, const Dim* dims, int howmany_rank, const Dim* howmany_dims, Complex* in,
                           Complex* out, int sign, unsigned flags) {
  return guru(rank, dims, howmany_rank, howmany_dims, dft(in, out, sign, flags));
}
Handle FFTW(plan_guru64_dft)(int rank, const Dim64* dims, int howmany_rank, const Dim64* howmany_dims,
                             Complex* in, Complex* out, int sign, unsigned flags) {
  return guru(rank, dims, howmany_rank, howmany_dims, dft(in, out, sign, flags));
}
Handle FFTW(plan_guru_split_dft)(int rank, const Dim* dims, int howmany_rank, const Dim* howmany_dims,
                                 Real* ri, Real* ii, Real* ro, Real* io, unsigned flags) {
  return guru(rank, dims, howmany_rank, howmany_dims, split_dft(ri, ii, ro, io, flags));
}
Handle FFTW(plan_guru64_split_dft)(int rank, const Dim64* dims, int howmany_rank, const Dim64* howmany_dims,
                                   Real* ri, Real* ii, Real* ro, Real* io, unsigned flags) {
  return guru(rank, dims, howmany_rank, howmany_dims, split_dft(ri, ii, ro, io, flags));
}

// Real to complex

Handle FFTW(plan_dft_r2c_1d)(int n0, Real* in, Complex* out, unsigned flags) {
  return basic({n0}, r2c(in, out, flags));
}
Handle FFTW(plan_dft_r2c_2d)(int n0, int n1, Real* in, Complex* out, unsigned flags) {
  return basic({n0, n1}, r2c(in, out, flags));
}
Handle FFTW(plan_dft_r2c_3d)(int n0, int n1, int n2, Real* in, Complex* out, unsigned flags) {
  return basic({n0, n1, n2}, r2c(in, out, flags));
}
Handle FFTW(plan_dft_r2c)(int rank, const int* n, Real* in, Complex* out, unsigned flags) {
  return basic(rank, n, r2c(in, out, flags));
}
Handle FFTW(plan_many_dft_r2c)(int rank, const int* n, int howmany, Real* in, const int* inembed, int istride,
                               int idist, Complex* out, const int* onembed, int ostride, int odist,
                               unsigned flags) {
  return advanced(rank, n, howmany, {inembed, istride, idist}, {onembed, ostride, odist},
                  r2c(in, out, flags));
}
Handle FFTW(plan_guru_dft_r2c)(int rank, const Dim* dims, int howmany_rank, const Dim* howmany_dims, Real* in,
                               Complex* out, unsigned flags) {
  return guru(rank, dims, howmany_rank, howmany_dims, r2c(in, out, flags));
}
Handle FFTW(plan_guru64_dft_r2c)(int rank, const Dim64* dims, int howmany_rank, const Dim64* howmany_dims,
                                 Real* in, Complex* out, unsigned flags) {
  return guru(rank, dims, howmany_rank, howmany_dims, r2c(in, out, flags));
}
Handle FFTW(plan_guru_split_dft_r2c)(int rank, const Dim* dims, int howmany_rank, const Dim* howmany_dims,
                                     Real* in, Real* ro, Real* io, unsigned flags) {
  return guru(rank, dims, howmany_rank, howmany_dims, split_r2c(in, ro, io, flags));
}
Handle FFTW(plan_guru64_split_dft_r2c)(int rank, const Dim64* dims, int howmany_rank,
                                       const Dim64* howmany_dims, Real* in, Real* ro, Real* io,
                                       unsigned flags) {
  return guru(rank, dims, howmany_rank, howmany_dims, split_r2c(in, ro, io, flags));
}

// Complex to real

Handle FFTW(plan_dft_c2r_1d)(int n0, Complex* in, Real* out, unsigned flags) {
  return basic({n0}, c2r(in, out, flags));
}
Handle FFTW(plan_dft_c2r_2d)(int n0, int n1, Complex* in, Real* out, unsigned flags) {
  return basic({n0, n1}, c2r(in, out, flags));
}
Handle FFTW(plan_dft_c2r_3d)(int n0, int n1, int n2, Complex* in, Real* out, unsigned flags) {
  return basic({n0, n1, n2}, c2r(in, out, flags));
}
Handle FFTW(plan_dft_c2r)(int rank, const int* n, Complex* in, Real* out, unsigned flags) {
  return basic(rank, n, c2r(in, out, flags));
}
Handle FFTW(plan_many_dft_c2r)(int rank, const int* n, int howmany, Complex* in, const int* inembed,
                               int istride, int idist, Real* out, const int* onembed, int ostride, int odist,
                               unsigned flags) {
  return advanced(rank, n, howmany, {inembed, istride, idist}, {onembed, ostride, odist},
                  c2r(in, out, flags));
}
Handle FFTW(plan_guru_dft_c2r)(int rank, const Dim* dims, int howmany_rank, const Dim* howmany_dims,
                               Complex* in, Real* out, unsigned flags) {
  return guru(rank, dims, howmany_rank, howmany_dims, c2r(in, out, flags));
}
Handle FFTW(plan_guru64_dft_c2r)(int rank, const Dim64* dims, int howmany_rank, const Dim64* howmany_dims,
                                 Complex* in, Real* out, unsigned flags) {
  return guru(rank, dims, howmany_rank, howmany_dims, c2r(in, out, flags));
}
Handle FFTW(plan_guru_split_dft_c2r)(int rank, const Dim* dims, int howmany_rank, const Dim* howmany_dims,
                                     Real* ri, Real* ii, Real* out, unsigned flags) {
  return guru(rank, dims, howmany_rank, howmany_dims, split_c2r(ri, ii, out, flags));
}
Handle FFTW(plan_guru64_split_dft_c2r)(int rank, const Dim64* dims, int howmany_rank,
                                       const Dim64* howmany_dims, Real* ri, Real* ii, Real* out,
                                       unsigned flags) {
  return guru(rank, dims, howmany_rank, howmany_dims, split_c2r(ri, ii, out, flags));
}

// Real to real

Handle FFTW(plan_r2r_1d)(int n0, Real* in, Real* out, Kind kind0, unsigned flags) {
  return basic({n0}, r2r(in, out, std::array{kind0}.data(), flags));
}
Handle FFTW(plan_r2r_2d)(int n0, int n1, Real* in, Real* out, Kind kind0, Kind kind1, unsigned flags) {
  return basic({n0, n1}, r2r(in, out, std::array{kind0, kind1}.data(), flags));
}
Handle FFTW(plan_r2r_3d)(int n0, int n1, int n2, Real* in, Real* out, Kind kind0, Kind kind1, Kind kind2,
                         unsigned flags) {
  return basic({n0, n1, n2}, r2r(in, out, std::array{kind0, kind1, kind2}.data(), flags));
}
Handle FFTW(plan_r2r)(int rank, const int* n, Real* in, Real* out, const Kind* kind, unsigned flags) {
  return basic(rank, n, r2r(in, out, kind, flags));
}
Handle FFTW(plan_many_r2r)(int rank, const int* n, int howmany, Real* in, const int* inembed, int istride,
                           int idist, Real* out, const int* onembed, int ostride, int odist, const Kind* kind,
                           unsigned flags) {
  return advanced(rank, n, howmany, {inembed, istride, idist}, {onembed, ostride, odist},
                  r2r(in, out, kind, flags));
}
Handle FFTW(plan_guru_r2r)(int rank, const Dim* dims, int howmany_rank, const Dim* howmany_dims, Real* in,
                           Real* out, const Kind* kind, unsigned flags) {
  return guru(rank, dims, howmany_rank, howmany_dims, r2r(in, out, kind, flags));
}
Handle FFTW(plan_guru64_r2r)(int rank, const Dim64* dims, int howmany_rank, const Dim64* howmany_dims,
                             Real* in, Real* out, const Kind* kind, unsigned flags) {
  return guru(rank, dims, howmany_rank, howmany_dims, r2r(in, out, kind, flags));
}
