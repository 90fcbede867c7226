#include "copy.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <utility>

namespace ANYFFT_FFTW_NAMESPACE {
namespace {

constexpr std::int64_t real_bytes = sizeof(Real);

// A transpose goes through strips of this many columns, so that it uses all of each cache line that it reads.
constexpr std::int64_t strip_width = 64;

void copy_plane(const axis& rows, const axis& columns, const std::byte* from, std::byte* to) {
  const auto [length, from_stride, to_stride] = columns;
  const bool contiguous = from_stride == real_bytes && to_stride == real_bytes;
  const std::int64_t width = std::abs(rows.in_stride) < std::abs(from_stride) ? strip_width : length;
  for (std::int64_t first = 0; first < length; first += width) {
    const std::int64_t count = std::min(width, length - first);
    for (std::int64_t row = 0; row < rows.length; ++row) {
      const std::byte* const source = from + row * rows.in_stride + first * from_stride;
      std::byte* const target = to + row * rows.out_stride + first * to_stride;
      if (contiguous) {
        std::memcpy(target, source, count * real_bytes);
        continue;
      }
      for (std::int64_t i = 0; i < count; ++i)
        std::memcpy(target + i * to_stride, source + i * from_stride, real_bytes);
    }
  }
}

}  // namespace

Copy::Copy(std::vector<axis> dimensions) : dimensions_(std::move(dimensions)) {
  std::erase_if(dimensions_, [](const axis& each) { return each.length == 1; });
  for (axis& each : dimensions_)
    each = {each.length, each.in_stride * real_bytes, each.out_stride * real_bytes};
  std::ranges::sort(dimensions_, std::greater{}, [](const axis& each) { return std::abs(each.out_stride); });
  while (dimensions_.size() < 2) dimensions_.insert(dimensions_.begin(), {1, 0, 0});

  const auto last = dimensions_.end() - 1;
  const auto narrowest_read = std::ranges::min_element(
      dimensions_.begin(), last, {}, [](const axis& each) { return std::abs(each.in_stride); });
  std::rotate(narrowest_read, narrowest_read + 1, last);
}

bool Copy::are_apart(const void* from, const void* to) const {
  // The least and the greatest distance from a real of the output to one of the input.
  auto least = static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(from) -
                                         reinterpret_cast<std::uintptr_t>(to));
  std::int64_t greatest = least;
  for (const axis& each : dimensions_) {
    for (const std::int64_t stride : {each.in_stride, -each.out_stride})
      (stride < 0 ? least : greatest) += (each.length - 1) * stride;
  }
  return least >= real_bytes || greatest <= -real_bytes;
}

void Copy::run(const void* from, void* to) const {
  run_from(0, static_cast<const std::byte*>(from), static_cast<std::byte*>(to));
}

void Copy::run_from(std::size_t dimension, const std::byte* from, std::byte* to) const {
  const axis& outer = dimensions_[dimension];
  if (dimension + 2 == dimensions_.size()) return copy_plane(outer, dimensions_.back(), from, to);
  for (std::int64_t i = 0; i < outer.length; ++i)
    run_from(dimension + 1, from + i * outer.in_stride, to + i * outer.out_stride);
}

}  // namespace ANYFFT_FFTW_NAMESPACE
