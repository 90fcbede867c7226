#include "cpu/jobs/port.hpp"

#include <algorithm>
#include <anyfft/detail/footprint.hpp>
#include <array>
#include <cstring>

#include "cpu/kernels/available.hpp"

namespace anyfft::detail::cpu {
namespace {

template <class Wanted, class List>
const Wanted* find(const List& list) {
  const auto found =
      std::ranges::find_if(list, [](const auto& each) { return std::holds_alternative<Wanted>(each); });
  return found != list.end() ? &std::get<Wanted>(*found) : nullptr;
}

const View& view_of(const Step& step, bool output) { return output ? step.to : step.from; }

ConvertKernel conversion(data_type type, bool output) {
  const OperationKernels& kernels = operation_kernels(8);
  const auto index = static_cast<std::size_t>(type);
  return output ? kernels.narrow.at(index) : kernels.widen.at(index);
}

template <std::size_t Size>
void copy_spaced(const Byte* source, Bytes source_stride, Byte* target, Bytes target_stride,
                 std::int64_t count) {
  for (std::int64_t i = 0; i < count; ++i)
    std::memcpy(target + i * target_stride, source + i * source_stride, Size);
}

}  // namespace

Port::Port(const Step& step, bool output, std::int64_t points, const Workshop& workshop)
    : output_(output),
      buffer_(view_of(step, output).buffer),
      element_(view_of(step, output).format, workshop.real_bytes),
      stored_bytes_(stored_bytes(workshop.precision, view_of(step, output).transfer.type) *
                    (element_.complex ? 2 : 1)),
      convert_(conversion(view_of(step, output).transfer.type, output)),
      function_(view_of(step, output).transfer.function),
      stride_(view_of(step, output).strides[step.transform ? step.transform->dimension : 0] * stored_bytes_ /
              (element_.complex ? 2 : 1)),
      points_(points),
      extent_(points),
      count_(points) {
  if (const Pad* const pad = output ? nullptr : find<Pad>(step.loads)) {
    extent_ = pad->extent;
    count_ = pad->count;
    first_position_ = pad->first_position;
    hop_ = pad->hop;
    mirrored_ = pad->mirrored;
  }
  if (const Crop* const crop = output ? find<Crop>(step.stores) : nullptr) {
    extent_ = crop->extent;
    count_ = crop->count;
    first_point_ = crop->first_point;
    hop_ = crop->hop;
  }
  if (const Rotate* const rotate = output ? find<Rotate>(step.stores) : find<Rotate>(step.loads))
    shift_ = output ? rotate->by : points - rotate->by;
}

Byte* Port::direct(const JobArrays& arrays, const Position& first, const Loop& loop,
                   std::int64_t count) const {
  const bool as_they_are = convert_ == nullptr && function_ == nullptr && stride_ == point_bytes() &&
                           count_ == points_ && shift_ == 0;
  if (!as_they_are || !is_inside(first.block, first.block + (count - 1) * loop.stride.block)) return nullptr;
  return arrays.at(buffer_, first[buffer_] + (first_position_ + first.block * hop_) * stride_);
}

// Calls visit(first point, count, first position, direction) for runs that cover the points of a load, or
// those that a store keeps. The direction is 1 or -1, or 0 for zeros.
template <class Visit>
void Port::for_each_run(std::int64_t block, const Visit& visit) const {
  const std::int64_t start = first_position_ + block * hop_;
  std::int64_t done = 0;
  // Up to point `end`, point p has the position `origin` + p * direction.
  const auto run_to = [&](std::int64_t end, std::int64_t origin, std::int64_t direction) {
    while (done < end) {
      std::int64_t point = first_point_ + done + shift_;
      if (point >= points_) point -= points_;
      const std::int64_t count = std::min(end - done, points_ - point);
      visit(point, count, origin + done * direction, direction);
      done += count;
    }
  };
  const auto point_at = [&](std::int64_t position) { return std::min(position - start, count_); };
  run_to(point_at(-mirrored_), 0, 0);
  run_to(point_at(0), -start, -1);
  run_to(point_at(extent_), start, 1);
  if (output_) return;
  run_to(point_at(extent_ + mirrored_), 2 * (extent_ - 1) - start, -1);
  run_to(points_, 0, 0);
}

void Port::move_lines(const JobArrays& arrays, const Position& first, const Loop& loop, std::int64_t count,
                      Byte* buffer, Bytes pitch) const {
  const bool alike = hop_ == 0 || loop.stride.block == 0 || is_inside(first.block, first.block + count - 1);
  const std::int64_t rows = alike ? count : 1;
  for (std::int64_t line = 0; line < count; line += rows) {
    const Position at = first.moved(loop.stride, line);
    for_each_run(at.block,
                 [&](std::int64_t point, std::int64_t length, std::int64_t position, std::int64_t direction) {
                   Byte* const points = buffer + line * pitch + point * point_bytes();
                   if (direction != 0)
                     return move(arrays, {at[buffer_] + position * stride_, distance(loop),
                                          direction * stride_, points, pitch, rows, length});
                   for (std::int64_t row = 0; row < rows; ++row)
                     std::memset(points + row * pitch, 0, length * point_bytes());
                 });
  }
}

void Port::move_columns(const JobArrays& arrays, const Position& first, const Loop& loop, std::int64_t count,
                        Byte* buffer, Bytes pitch) const {
  for_each_run(0,
               [&](std::int64_t point, std::int64_t length, std::int64_t position, std::int64_t direction) {
                 Byte* const rows = buffer + point * pitch;
                 if (direction != 0)
                   return move(arrays, {first[buffer_] + position * stride_, direction * stride_,
                                        distance(loop), rows, pitch, length, count});
                 std::memset(rows, 0, length * pitch);
               });
}

void Port::move(const JobArrays& arrays, const Patch& patch) const {
  const auto call_function = [&] {
    for (std::int64_t row = 0; function_ != nullptr && row < patch.rows; ++row) {
      function_(patch.buffer + row * patch.pitch, patch.count,
                (patch.offset + row * patch.row_stride) / stored_bytes_, patch.stride / stored_bytes_,
                arrays.user_data);
    }
  };
  if (output_) call_function();
  copy(arrays.at(buffer_, patch.offset), patch);
  if (!output_) call_function();
}

void Port::copy(Byte* memory, const Patch& patch) const {
  if (convert_ == nullptr && patch.stride != stored_bytes_) {
    const Grid spread{patch.row_stride, patch.stride, element_.real_bytes},
        packed{patch.pitch, point_bytes(), element_.real_bytes};
    return output_ ? copy_grid(element_, patch.buffer, packed, memory, spread, patch.rows, patch.count)
                   : copy_grid(element_, memory, spread, patch.buffer, packed, patch.rows, patch.count);
  }
  for (std::int64_t row = 0; row < patch.rows; ++row) {
    Byte *const elements = memory + row * patch.row_stride, *const values = patch.buffer + row * patch.pitch;
    if (convert_ != nullptr) {
      convert(elements, patch.stride, values, patch.count);
    } else {
      std::memcpy(output_ ? elements : values, output_ ? values : elements, patch.count * stored_bytes_);
    }
  }
}

void Port::convert(Byte* memory, Bytes stride, Byte* values, std::int64_t count) const {
  const std::int64_t parts = element_.complex ? 2 : 1;
  if (stride == stored_bytes_)
    return output_ ? convert_(values, memory, parts * count) : convert_(memory, values, parts * count);

  constexpr std::int64_t most = 128;
  std::array<Byte, 4 * most> packed;  // NOLINT(*-member-init): written before it is read.
  const auto copy = stored_bytes_ == 1   ? copy_spaced<1>
                    : stored_bytes_ == 2 ? copy_spaced<2>
                                         : copy_spaced<4>;
  for (std::int64_t done = 0; done < count; done += most) {
    const std::int64_t length = std::min(most, count - done);
    if (output_) {
      convert_(values + done * point_bytes(), packed.data(), parts * length);
      copy(packed.data(), stored_bytes_, memory + done * stride, stride, length);
    } else {
      copy(memory + done * stride, stride, packed.data(), stored_bytes_, length);
      convert_(packed.data(), values + done * point_bytes(), parts * length);
    }
  }
}

}  // namespace anyfft::detail::cpu
