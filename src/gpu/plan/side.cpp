#include "gpu/plan/side.hpp"

#include <algorithm>
#include <bit>
#include <ranges>
#include <span>
#include <stdexcept>

#include "core/filters.hpp"
#include "core/roots.hpp"

namespace anyfft::detail::gpu {
namespace {

// One overload of planned() for each of a step's loads and stores. `points` is how many there are on the
// transform's side of it. One that changes their number sets it to how many there are on memory's side.

PlannedOperation planned(const detail::Multiply& multiply, std::int64_t& points) {
  const auto fill = [multiply, points](auto* values) { fill_table(multiply, points, values); };
  return {gpu::Multiply{}, std::make_shared<Table>(points, fill)};
}

PlannedOperation planned(std::span<const Segment> segments) {
  if (segments.size() > Segments::most) throw std::logic_error("A step has too many segments for a GPU");
  Segments result{};
  std::ranges::transform(segments, result.segments, [](const Segment& each) {
    return Segments::Segment{each.part == Part::imag ? 1 : 0,
                             each.first_point,
                             each.count,
                             each.first_position,
                             each.position_step,
                             scalar(each.factor)};
  });
  return {result};
}

PlannedOperation planned(const Gather& gather, std::int64_t& /*points*/) { return planned(gather.segments); }
PlannedOperation planned(const Scatter& scatter, std::int64_t& /*points*/) {
  return planned(scatter.segments);
}

template <class Lacking>
PlannedOperation planned(const Lacking& /*operation*/, std::int64_t& /*points*/) {
  throw std::logic_error("A GPU lacks a step's load or store");
}

template <class List>
void add_from_transform_to_memory(Side& side, const List& list, std::int64_t points) {
  for (const auto& any : list) {
    side.chain.push_back(std::visit([&](const auto& each) { return planned(each, points); }, any));
    side.is_opaque = true;
  }
}

}  // namespace

Scalar scalar(double value) {
  return {std::bit_cast<long long>(value), std::bit_cast<int>(static_cast<float>(value))};
}

void add_loads(Side& side, const std::vector<Load>& loads, std::int64_t points) {
  add_from_transform_to_memory(side, std::views::reverse(loads), points);
}

void add_stores(Side& side, const std::vector<Store>& stores, std::int64_t points) {
  add_from_transform_to_memory(side, stores, points);
}

void add_scale(Side& side, double real_factor, double imag_factor) {
  side.add({Scale{}});
  side.real_factor = real_factor;
  side.imag_factor = imag_factor;
}

std::shared_ptr<const Table> chirp_table(std::int64_t length, std::int64_t count) {
  return std::make_shared<Table>(count, [=]<class Real>(std::complex<Real>* values) {
    for_each_chirp(length, false, [&](std::int64_t k, std::complex<double> value) {
      if (k < count) values[k] = std::complex<Real>(value);
    });
  });
}

void add_chirp(Side& side, std::int64_t length, std::shared_ptr<const Table> table) {
  if (side.has<HalfSpectrum>()) side.add({HalveRealBins{{}, length}});
  side.add({Chirp{{}, side.stored_points(length), 0}, std::move(table)});
}

void add_twiddle(Side& side, std::int64_t order) {
  Twiddle twiddle{};
  twiddle.order = order;
  const int bits = twiddle.fine_bits =
      static_cast<int>(std::bit_width(static_cast<std::uint64_t>(order / least_coarse_roots / 2)));
  const auto fill = [=]<class Real>(std::complex<Real>* values) {
    const Roots roots(order);
    for (std::int64_t i = 0; i << bits < order; ++i) values[i] = std::complex<Real>(roots[i << bits]);
  };
  side.add({twiddle, std::make_shared<Table>(((order - 1) >> bits) + 1, fill)});
}

}  // namespace anyfft::detail::gpu
