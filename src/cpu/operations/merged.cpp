#include "cpu/operations/merged.hpp"

#include <algorithm>
#include <array>
#include <complex>
#include <cstdlib>
#include <utility>

#include "core/roots.hpp"
#include "cpu/kernels/available.hpp"
#include "cpu/pieces.hpp"

namespace anyfft::detail::cpu {
namespace {

using Complex = std::complex<double>;
constexpr Complex imaginary_unit{0, 1};

// The segment that has one part of the points from `first` to `last`, or one with a factor of 0 if none has
// any of them. Empty if they are in several.
std::optional<Move::Source> spanning(const std::vector<Segment>& segments, Part part, std::int64_t first,
                                     std::int64_t last) {
  for (const Segment& each : segments) {
    const std::int64_t end = each.first_point + each.count;
    if (each.part != part || end <= first || each.first_point > last) continue;
    if (each.first_point > first || end <= last) return std::nullopt;
    return Move::Source{{each.first_position - each.first_point * each.position_step, each.position_step},
                        each.factor};
  }
  return Move::Source{{0, 1}, 0};
}

// With Z the bins of the half transform, w = exp(-pi i / half) and m = half - k, bin k of the real transform
// is
// ((1 - i w^k) Z[k] + (1 + i w^k) conj(Z[m])) / 2. Going back from the bins X, Z[k] is
// (1 + i conj(w)^k) X[k] + (1 - i conj(w)^k) conj(X[m]).
template <class Real>
class PairingOperation final : public Operation {
 public:
  PairingOperation(const RealSide& side, const OperationSetting& half, Tables& tables)
      : is_store_(side.is_store),
        threads_(half.threads),
        kernel_(operation_kernels(2 * sizeof(Real)).pair.at(is_store_ ? 1 : 0)),
        pairing_{half.points, *spanning(side.segments, Part::real, 1, half.points - 1),
                 *spanning(side.segments, Part::imag, 1, half.points - 1)} {
    std::vector<Complex> factors(half.points + 1);
    fill_table(side.multiply, half.points + 1, factors.data());
    make_table(factors, tables);
    for (const Segment& each : side.segments) {
      for (const std::int64_t point : {std::int64_t{0}, half.points}) add_end(each, point, factors[point]);
    }
  }

  void run(const Bunch& bunch) const override {
    in_pieces(threads_, pairing_.half / 2,
              [&](std::int64_t begin, std::int64_t end) { kernel_(pairing_, bunch, begin, end); });
    for (std::int64_t line = 0; line < bunch.count; ++line) {
      const auto* const source = reinterpret_cast<const Real*>(bunch.source_line(line));
      auto* const target = reinterpret_cast<Real*>(bunch.target_line(line));
      if (is_store_) {
        for (const End& end : ends_) target[end.position] = end.factor * (source[0] + end.sign * source[1]);
        continue;
      }
      target[0] = target[1] = 0;
      for (const End& end : ends_) {
        target[0] += end.factor * source[end.position];
        target[1] += end.sign * end.factor * source[end.position];
      }
    }
  }

 private:
  // Bins 0 and `half` are real: the sum and the difference of the parts of Z[0].
  struct End {
    std::int64_t position;
    Real factor, sign;
  };

  void make_table(const std::vector<Complex>& factors, Tables& tables) {
    const std::int64_t half = pairing_.half;
    const std::int64_t pitch = pairing_.pitch = odd_lines(half / 2 * sizeof(Real)) / sizeof(Real);
    auto* const table = reinterpret_cast<Real*>(tables.complex(4 * pitch).begin());
    pairing_.table = reinterpret_cast<const Byte*>(table);
    Roots(2 * half, !is_store_).for_each(1, 1, half / 2, [&](std::int64_t i, Complex root) {
      const std::int64_t k = i + 1;
      Real* entry = table + i;
      const auto write = [&](Complex factor, Complex partner, Complex turn) {
        const Complex own = product(factor, is_store_ ? (1.0 - turn) / 2.0 : 1.0 + turn);
        const Complex other =
            is_store_ ? product(factor, (1.0 + turn) / 2.0) : product(std::conj(partner), 1.0 - turn);
        entry[0] = static_cast<Real>(own.real());
        entry[pitch] = static_cast<Real>(own.imag());
        entry[2 * pitch] = static_cast<Real>(other.real());
        entry[3 * pitch] = static_cast<Real>(other.imag());
        entry += 4 * pitch;
      };
      const Complex turn{-root.imag(), root.real()};
      write(factors[k], factors[half - k], turn);
      write(factors[half - k], factors[k], std::conj(turn));
    });
  }

  void add_end(const Segment& segment, std::int64_t point, Complex factor) {
    const std::int64_t index = point - segment.first_point;
    if (index < 0 || index >= segment.count) return;
    const double part = segment.part == Part::real ? factor.real()
                        : is_store_                ? factor.imag()
                                                   : -factor.imag();
    ends_.push_back({segment.first_position + index * segment.position_step,
                     static_cast<Real>(part * segment.factor), static_cast<Real>(point == 0 ? 1 : -1)});
  }

  bool is_store_;
  int threads_;
  PairingKernel kernel_;
  Pairing pairing_;
  std::vector<End> ends_;
};

class CrossingOperation final : public Operation {
 public:
  CrossingOperation(const Crossing& crossing, CrossingKernel kernel, int threads)
      : crossing_(crossing), kernel_(kernel), threads_(threads) {}

  void run(const Bunch& bunch) const override {
    in_pieces(threads_, (crossing_.points + 1) / 2,
              [&](std::int64_t begin, std::int64_t end) { kernel_(crossing_, bunch, begin, end); });
  }

 private:
  Crossing crossing_;
  CrossingKernel kernel_;
  int threads_;
};

template <class Moves, class Iterator>
std::optional<RealSide> side_of(const Iterator& from_memory, std::size_t count) {
  const auto* const moves = count == 1 || count == 2 ? std::get_if<Moves>(&from_memory[0]) : nullptr;
  if (moves == nullptr || (count == 2 && !std::holds_alternative<Multiply>(from_memory[1])))
    return std::nullopt;
  return RealSide{moves->segments, count == 2 ? std::get<Multiply>(from_memory[1]) : Multiply{},
                  std::is_same_v<Moves, Scatter>};
}

}  // namespace

std::optional<RealSide> RealSide::of(const std::vector<Load>& loads) {
  return side_of<Gather>(loads.begin(), loads.size());
}
std::optional<RealSide> RealSide::of(const std::vector<Store>& stores) {
  return side_of<Scatter>(stores.rbegin(), stores.size());
}

bool can_pair(const RealSide& side, std::int64_t half) {
  return half >= 2 && std::ranges::all_of(std::array{Part::real, Part::imag}, [&](Part part) {
           const auto source = spanning(side.segments, part, 1, half - 1);
           return source && std::abs(source->reals.step) == 1 && (side.is_store || source->factor != 0);
         });
}

std::unique_ptr<Operation> make_pairing(const RealSide& side, const OperationSetting& half, Tables& tables) {
  if (half.kernels.real_bytes() == 4) return std::make_unique<PairingOperation<float>>(side, half, tables);
  return std::make_unique<PairingOperation<double>>(side, half, tables);
}

std::unique_ptr<Operation> make_crossing(const RealSide& side, const OperationSetting& setting,
                                         Tables& tables) {
  const std::int64_t points = setting.points;
  auto even = spanning(side.segments, Part::real, 0, points - 1),
       odd = spanning(side.segments, Part::imag, 0, points - 1);
  if (!setting.complex || !even || !odd) return nullptr;
  Multiply multiply = side.multiply;
  if (even->reals.step < 0) {  // A quarter turn exchanges the parts.
    std::swap(even, odd);
    odd->factor = -odd->factor;
    multiply.factor *= side.is_store ? -imaginary_unit : imaginary_unit;
  }
  if (even->reals != Reals{0, 2} || odd->reals != Reals{2 * points - 1, -2}) return nullptr;
  const Crossing crossing{points, even->factor, odd->factor, table_of(multiply, setting, tables)};
  return std::make_unique<CrossingOperation>(
      crossing, operation_kernels(setting.kernels.complex_bytes).cross.at(side.is_store ? 1 : 0),
      setting.threads);
}

}  // namespace anyfft::detail::cpu
