#include "core/arguments.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <cmath>
#include <limits>
#include <utility>

namespace anyfft::detail {
namespace {

std::vector<Run> runs_of(const std::string& name, const layout& layout, std::size_t least_rank) {
  const std::vector<std::int64_t>& shape = layout.shape;
  if (shape.size() < least_rank) {
    refuse(name + ".shape", "is " + shape_text(shape) + ", but needs at least " + std::to_string(least_rank) +
                                (least_rank == 1 ? " dimension" : " dimensions"));
  }
  if (std::ranges::min(shape) < 1)
    refuse(name + ".shape", "is " + shape_text(shape) + ", but every length must be at least 1");
  std::int64_t dense_stride = checked_product(name + ".shape", shape);
  std::vector<Run> runs;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    dense_stride /= shape[i];
    runs.push_back({shape[i], layout.strides.empty() ? dense_stride : layout.strides[i]});
  }
  return runs;
}

}  // namespace

void refuse(const std::string& parameter, const std::string& reason) {
  throw error(errc::invalid_argument, parameter, reason);
}

void check_scale(double scale, precision precision) {
  const double largest =
      precision == precision::f32 ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  if (!(std::abs(scale) <= largest)) refuse("scale", "must be finite in the transform's precision");
}

void check_transfers(const transfer& load, const transfer& store, precision precision) {
  for (const auto& [name, type] : {std::pair("load.type", load.type), std::pair("store.type", store.type)}) {
    check_enum(name, type, data_type::i16);
    if (type != data_type::native && precision != precision::f32)
      refuse(name, "is computed in single precision, but the precision is f64");
  }
  if (store.type == data_type::i8 || store.type == data_type::i16)
    refuse("store.type", "is an integer type, which only an input may have");
}

std::string shape_text(std::span<const std::int64_t> shape) {
  std::string text;
  for (const std::int64_t length : shape) text += (text.empty() ? "" : ", ") + std::to_string(length);
  return "(" + text + ")";
}

std::int64_t checked_product(const std::string& parameter, std::span<const std::int64_t> lengths) {
  std::int64_t product = 1;
  for (const std::int64_t length : lengths) {
    if (length > max_elements / product)
      refuse(parameter, "the product of the lengths, in bytes, overflows 64 bits");
    product *= length;
  }
  return product;
}

Elements::Elements(std::vector<Run> runs, std::int64_t offset, std::int64_t unit, const char* offset_name,
                   StrideName stride_name)
    : runs_(std::move(runs)), offset_(offset), unit_(unit), stride_name_(std::move(stride_name)) {
  for (Run& run : runs_) run.stride = run.length == 1 ? 1 : run.stride;
  refuse_overflow(offset_name);
}

Elements::Elements(const char* name, const anyfft::layout& layout, bool complex, std::size_t least_rank)
    : Elements(runs_of(name, layout, least_rank), 0, complex ? 2 : 1, name,
               [name](std::size_t i) { return name + (".strides[" + std::to_string(i) + "]"); }) {}

void Elements::refuse_overflow(const char* offset_name) const {
  constexpr const char* overflow = "takes an index, in bytes, beyond 64 bits";
  constexpr std::int64_t max_index = max_elements - 1;  // The end of the last element must fit too.
  if (offset_ < -max_index || offset_ > max_index) refuse(offset_name, overflow);
  std::int64_t first = offset_, last = offset_;
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    const auto [length, stride] = runs_[i];
    if (length == 1) continue;
    const std::int64_t room = max_index - std::max({last, -first, last - first});
    if (stride > room / (length - 1) || stride < -room / (length - 1)) refuse(stride_name_(i), overflow);
    (stride < 0 ? first : last) += (length - 1) * stride;
  }
}

void Elements::refuse_overlap() const {
  if (overlap() == Overlap::none) return;
  std::vector<Run> so_far;
  for (const Run& run : runs_) {
    so_far.push_back(run);
    const Overlap result = find_overlap(so_far);
    if (result == Overlap::none) continue;
    refuse(stride_name_(so_far.size() - 1),
           "is " + std::to_string(run.stride) +
               (result == Overlap::found
                    ? ", which makes the output overlap itself: two elements share an address"
                    : ", which weaves through the other axes too finely to rule out overlap"));
  }
}

Footprint Elements::footprint(std::int64_t real_bytes) const {
  Reach reach(offset_);
  for (const Run& run : runs_) reach.add(run.length, run.stride);
  Footprint result = reach.footprint(unit_ * real_bytes);
  result.dense = result.dense && overlap() == Overlap::none;
  return result;
}

layout Elements::layout() const {
  anyfft::layout result;
  for (const Run& run : runs_) {
    result.shape.push_back(run.length);
    result.strides.push_back(run.stride);
  }
  return result;
}

Elements output_of_shape(const layout& given, const std::vector<std::int64_t>& shape, bool complex) {
  if (!given.shape.empty() && given.shape != shape)
    refuse("out.shape", "is " + shape_text(given.shape) + ", but the result's is " + shape_text(shape));
  Elements out("out", {shape, given.strides}, complex, 1);
  out.refuse_overlap();
  return out;
}

}  // namespace anyfft::detail
