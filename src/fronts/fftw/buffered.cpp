#include "buffered.hpp"

#include <algorithm>
#include <anyfft/detail/footprint.hpp>
#include <cstddef>
#include <memory>
#include <new>
#include <span>

namespace ANYFFT_FFTW_NAMESPACE {
namespace {

using detail::holds_half;
using detail::holds_reals;

void* next_real(void* address) { return static_cast<std::byte*>(address) + sizeof(Real); }

// The transform of the buffer along shape.axes[first] to shape.axes[end - 1].
problem pass_along(const Shape& shape, std::span<const std::int64_t> strides, std::size_t first,
                   std::size_t end) {
  const bool halved = holds_half(shape.kind, false) || holds_half(shape.kind, true);
  const std::size_t rank = shape.axes.size(), loops = shape.loops.size();
  problem pass{.precision = real_precision, .kind = shape.kind, .placement = placement::in_place};
  if (halved && end != rank) pass.kind = shape.kind == kind::real_forward ? kind::forward : kind::backward;

  const auto in_elements = [&](std::size_t i, std::int64_t length) {
    const auto stride = [&](bool output) {
      return i + 1 == strides.size() ? 1 : holds_reals(pass.kind, output) ? strides[i] : strides[i] / 2;
    };
    return axis{length, stride(false), stride(true)};
  };
  for (std::size_t i = 0; i < loops; ++i) pass.batch.push_back(in_elements(i, shape.loops[i].length));
  for (std::size_t i = 0; i < rank; ++i) {
    const std::int64_t length = shape.axes[i].length;
    if (i < first || i >= end) {
      pass.batch.push_back(in_elements(loops + i, halved && i + 1 == rank ? length / 2 + 1 : length));
      continue;
    }
    pass.axes.push_back(in_elements(loops + i, length));
    if (shape.kind == kind::real_to_real) pass.r2r_kinds.push_back(shape.r2r_kinds[i]);
  }
  return pass;
}

}  // namespace

Buffered::Buffered(const Shape& shape, int threads) : kind_(shape.kind) {
  std::vector<axis> to_buffer = shape.loops;
  to_buffer.insert(to_buffer.end(), shape.axes.begin(), shape.axes.end());
  std::vector<axis> from_buffer = to_buffer;
  axis &in_row = to_buffer.back(), &out_row = from_buffer.back();
  if (holds_half(kind_, false)) in_row.length = in_row.length / 2 + 1;
  if (holds_half(kind_, true)) out_row.length = out_row.length / 2 + 1;

  // A row of reals that turns into bins has the room of those.
  std::vector<std::int64_t> strides(to_buffer.size());
  buffer_reals_ = kind_ == kind::real_to_real ? 1 : 2;
  for (std::size_t i = strides.size(); i-- > 0;) {
    strides[i] = to_buffer[i].out_stride = from_buffer[i].in_stride = buffer_reals_;
    buffer_reals_ =
        checked_product("dims", buffer_reals_, std::min(to_buffer[i].length, from_buffer[i].length));
  }
  if (holds_reals(kind_, false)) in_row.out_stride = 1;
  if (holds_reals(kind_, true)) out_row.in_stride = 1;
  (void)checked_product("dims", buffer_reals_, sizeof(Real));
  to_buffer_ = Copy(to_buffer);
  from_buffer_ = Copy(from_buffer);

  if (shape.only_copies_reals()) {
    direct_ = Copy(shape.loops);
    return;
  }
  for (std::size_t end = shape.axes.size(); end > 0;) {
    const std::size_t first = end - std::min<std::size_t>(end, max_rank);
    passes_.push_back(make_native_plan(pass_along(shape, strides, first, end), threads));
    end = first;
  }
  if (kind_ == kind::real_backward) std::ranges::reverse(passes_);
}

Buffered::~Buffered() { FFTW(free)(spare_buffer_); }

void Buffered::execute(const Arrays& arrays) const {
  if (passes_.empty() && direct_.are_apart(arrays.in, arrays.out)) return direct_.run(arrays.in, arrays.out);

  std::unique_ptr<Real, decltype(&FFTW(free))> buffer(spare_buffer_.exchange(nullptr), FFTW(free));
  if (buffer == nullptr) buffer.reset(FFTW(alloc_real)(buffer_reals_));
  if (buffer == nullptr) throw std::bad_alloc();
  Real* const data = buffer.get();

  to_buffer_.run(arrays.in, data);
  if (!holds_reals(kind_, false))
    to_buffer_.run(arrays.split ? arrays.in_imag : next_real(arrays.in), data + 1);
  for (const NativePlan& pass : passes_)
    detail::throw_if_failed(anyfft_execute(pass.get(), data, data, nullptr));
  from_buffer_.run(data, arrays.out);
  if (!holds_reals(kind_, true))
    from_buffer_.run(data + 1, arrays.split ? arrays.out_imag : next_real(arrays.out));

  buffer.reset(spare_buffer_.exchange(buffer.release()));
}

}  // namespace ANYFFT_FFTW_NAMESPACE
