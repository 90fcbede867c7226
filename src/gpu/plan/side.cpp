#include "gpu/plan/side.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <ranges>
#include <span>
#include <stdexcept>

#include "core/factors.hpp"
#include "core/filters.hpp"
#include "core/roots.hpp"

namespace anyfft::detail::gpu {
namespace {

// Has an overload of planned() for each of a step's loads and stores, which it meets from the transform to
// memory. Side::positions is how many points there are on the transform's side of one. One that changes their
// number sets it to how many there are on memory's side.
class Translator {
 public:
  Translator(Side& side, const Step& step, bool stores) : side_(side), step_(step), stores_(stores) {}

  template <class List>
  void add(const List& list, std::int64_t points) {
    side_.positions = points;
    for (const auto& any : list) {
      side_.chain.push_back(std::visit([&](const auto& each) { return planned(each); }, any));
      side_.is_opaque = true;
    }
  }

 private:
  [[nodiscard]] PlannedOperation planned(const detail::Multiply& multiply) const {
    const std::int64_t points = side_.positions;
    const auto fill = [multiply, points](auto* values) { fill_table(multiply, points, values); };
    return {gpu::Multiply{}, std::make_shared<Table>(points, fill)};
  }

  PlannedOperation planned(const Gather& gather) { return planned(gather.segments); }
  PlannedOperation planned(const Scatter& scatter) { return planned(scatter.segments); }

  PlannedOperation planned(std::span<const Segment> segments) {
    if (segments.size() > Segments::most) throw std::logic_error("A step has too many segments for a GPU");
    Segments result{};
    side_.positions = 0;
    for (Segments::Segment* next = result.segments; const Segment& each : segments) {
      *next++ = {each.part == Part::imag ? 1 : 0,
                 each.first_point,
                 each.count,
                 each.first_position,
                 each.position_step,
                 scalar(each.factor)};
      const std::int64_t last = each.first_position + (each.count - 1) * each.position_step;
      side_.positions = std::max({side_.positions, each.first_position + 1, last + 1});
    }
    return {result};
  }

  PlannedOperation planned(const Pad& pad) {
    return planned(Range{{}, 0, pad.count, pad.first_position, pad.hop, pad.extent, pad.mirrored});
  }
  PlannedOperation planned(const Crop& crop) {
    return planned(Range{
        {}, crop.first_point, crop.first_point + crop.count, -crop.first_point, crop.hop, crop.extent, 0});
  }

  // What can be settled for all blocks at once is left to the compiler.
  PlannedOperation planned(Range range) {
    const std::int64_t travel = range.hop * (step_.lengths.back() - 1);
    if (travel == 0 && range.mirrored == 0) {
      range.hop = 0;
      range.first_point = std::max(range.first_point, -range.shift);
      range.end_point = std::min(range.end_point, range.extent - range.shift);
    }
    side_.positions = std::max(range.end_point + range.shift, 0LL);
    side_.reach = std::max<std::int64_t>(travel + range.end_point + std::abs(range.shift), range.extent) +
                  2 * range.mirrored;
    side_.hop = range.hop;
    side_.whole_blocks = range.hop != 0 ? range.extent / range.hop : 0;
    if (range.first_point + range.shift >= 0 && travel + side_.positions <= range.extent) {
      range.extent = range.mirrored = 0;
    } else if (range.hop == 0) {
      side_.positions = std::min<std::int64_t>(side_.positions, range.extent);
    }
    return {range};
  }

  [[nodiscard]] PlannedOperation planned(const detail::Rotate& rotate) const {
    const std::int64_t points = side_.positions;
    return {gpu::Rotate{{}, (stores_ ? points - rotate.by : rotate.by) % points, points}};
  }

  static PlannedOperation planned(const detail::Window& window) {
    return {gpu::Window{}, real_table(window.factors)};
  }

  static PlannedOperation planned(const detail::Magnitude& magnitude) {
    return {gpu::Magnitude{{}, magnitude.squared ? 1 : 0}};
  }

  [[nodiscard]] PlannedOperation planned(const detail::Product& product) const {
    return {gpu::Product{{}, filter_of(product, step_)}};
  }

  PlannedOperation planned(const detail::OverlapAdd& sum) {
    const std::int64_t window_length = std::ssize(*sum.window);
    side_.positions = ceil_div(window_length, sum.hop);
    side_.reach = step_.lengths[0] - sum.first_position + sum.hop;
    return {gpu::OverlapAdd{{},
                            0,
                            window_length,
                            sum.first_position,
                            sum.hop,
                            step_.lengths.back(),
                            step_.from.strides.back()},
            real_table(sum.window)};
  }

  // Two to an entry.
  static std::shared_ptr<const Table> real_table(const std::shared_ptr<const std::vector<double>>& reals) {
    return std::make_shared<Table>(
        ceil_div(std::ssize(*reals), 2), [reals]<class Real>(std::complex<Real>* values) {
          std::ranges::transform(*reals, reinterpret_cast<Real*>(values),
                                 [](double each) { return static_cast<Real>(each); });
        });
  }

  Side& side_;
  const Step& step_;
  bool stores_;
};

}  // namespace

Scalar scalar(double value) {
  return {std::bit_cast<long long>(value), std::bit_cast<int>(static_cast<float>(value))};
}

Side side_of(const View& view) {
  static_assert(static_cast<int>(Stored::i16) == static_cast<int>(data_type::i16));
  return {.buffer = view.buffer,
          .format = view.format == detail::Format::real    ? Format::real
                    : view.format == detail::Format::split ? Format::split
                                                           : Format::interleaved,
          .real_points = view.format == detail::Format::real,
          .type = static_cast<Stored>(view.transfer.type),
          .code = view.transfer.source};
}

void add_loads(Side& side, const Step& step, std::int64_t points) {
  Translator(side, step, false).add(std::views::reverse(step.loads), points);
}

void add_stores(Side& side, const Step& step, std::int64_t points) {
  Translator(side, step, true).add(step.stores, points);
}

Filter filter_of(const detail::Product& product, const Step& step) {
  return {product.strides[step.transform.value().dimension], product.format == detail::Format::real ? 1 : 0,
          product.conjugate ? 1 : 0};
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
