#include "fronts/mkl/descriptor/packed.hpp"

#include <algorithm>
#include <anyfft/detail/array_checks.hpp>
#include <anyfft/detail/giving_way.hpp>
#include <memory>

namespace anyfft::detail::descriptor {
namespace {

// Small enough that the staged bins are still in L2 when they are moved.
constexpr std::int64_t chunk_bytes = std::int64_t{128} << 10;

// Where a format puts the parts of bins 0 to n/2 of a length n.
struct Slots {
  static constexpr std::int64_t absent = -1;

  [[nodiscard]] std::int64_t size() const { return format == Choice::CCS_FORMAT ? n / 2 * 2 + 2 : n; }
  [[nodiscard]] bool is_own_conjugate(std::int64_t k) const { return k == 0 || 2 * k == n; }
  [[nodiscard]] std::int64_t real(std::int64_t k) const {
    if (format == Choice::CCS_FORMAT || k == 0) return 2 * k;
    if (format == Choice::PERM_FORMAT && n % 2 == 0) return 2 * k == n ? 1 : 2 * k;
    return 2 * k - 1;
  }
  [[nodiscard]] std::int64_t imag(std::int64_t k) const {
    return format != Choice::CCS_FORMAT && is_own_conjugate(k) ? absent : real(k) + 1;
  }

  Choice format;
  std::int64_t n;
};

// One transform's packed array. In rank 2, the columns of bins 0 and n/2 are themselves conjugate-even, and
// are packed downwards in the same format. Rank 1 is a single row.
template <class Real>
struct Spectrum {
  [[nodiscard]] Real& at(std::int64_t row, std::int64_t column) const {
    return data[row * row_stride + column * stride];
  }

  void store(const std::remove_const_t<Real>* bins) const {
    const std::int64_t width = across.n / 2 + 1;
    for (std::int64_t row = 0; row < down.n; ++row) {
      const Real* bin = bins + 2 * row * width;
      for (std::int64_t k = 1; 2 * k < across.n; ++k) {
        at(row, across.real(k)) = bin[2 * k];
        at(row, across.real(k) + 1) = bin[2 * k + 1];
      }
    }
    for_each_edge([&](std::int64_t k) {
      for (std::int64_t row = 0; row <= down.n / 2; ++row) {
        const Real* bin = bins + 2 * (row * width + k);
        at(down.real(row), across.real(k)) = bin[0];
        if (down.imag(row) != Slots::absent)
          at(down.imag(row), across.real(k)) = down.is_own_conjugate(row) ? 0 : bin[1];
      }
      if (across.imag(k) == Slots::absent) return;
      for (std::int64_t row = 0; row < down.n; ++row) at(row, across.imag(k)) = 0;
    });
  }

  void load(std::remove_const_t<Real>* bins) const {
    const std::int64_t width = across.n / 2 + 1;
    for (std::int64_t row = 0; row < down.n; ++row) {
      auto* bin = bins + 2 * row * width;
      for (std::int64_t k = 1; 2 * k < across.n; ++k) {
        bin[2 * k] = at(row, across.real(k));
        bin[2 * k + 1] = at(row, across.real(k) + 1);
      }
      const std::int64_t mirror = std::min(row, down.n - row);
      for_each_edge([&](std::int64_t k) {
        const Real imag = down.is_own_conjugate(mirror) ? 0 : at(down.imag(mirror), across.real(k));
        bin[2 * k] = at(down.real(mirror), across.real(k));
        bin[2 * k + 1] = mirror == row ? imag : -imag;
      });
    }
  }

  template <class Action>
  void for_each_edge(const Action& action) const {
    action(0);
    if (across.n % 2 == 0) action(across.n / 2);
  }

  Real* data;
  Slots down, across;
  std::int64_t row_stride, stride;
};

// Validates one side as an array of reals, by describing a split complex transform of its shape.
Footprint checked_footprint(const Configuration& configuration, const Layout& layout, bool output) {
  problem shape = to_problem(configuration, layout);
  shape.kind = kind::forward;
  shape.storage = storage::split;
  if (output == (layout.direction == Direction::forward)) {
    for (axis& each : shape.axes) each.length = Slots{configuration.format(), each.length}.size();
  }
  if (!output) {  // The other side has another shape, so it must not be what fails.
    std::int64_t stride = 1;
    for (auto* axes : {&shape.axes, &shape.batch}) {
      for (axis& each : *axes) {
        each.out_stride = stride;
        if (__builtin_mul_overflow(stride, each.length, &stride)) break;
      }
    }
  }
  validate(shape);
  return footprint(shape, output);
}

std::int64_t bins_of(const Configuration& configuration) {
  const auto lengths = configuration.lengths();
  return (lengths.size() == 2 ? lengths[0] : 1) * (lengths.back() / 2 + 1);
}

std::int64_t chunk_count(const Configuration& configuration, const Layout& layout) {
  // In one array with two layouts, a transform's output may land on another's input.
  if (layout.in_place &&
      (layout.in.strides != layout.out.strides || layout.in.distance != layout.out.distance)) {
    return configuration.count();
  }
  return std::clamp<std::int64_t>(chunk_bytes / (2 * configuration.real_bytes()) / bins_of(configuration), 1,
                                  configuration.count());
}

}  // namespace

Packed::Packed(const Configuration& configuration, const Layout& layout, const options& options)
    : format_(configuration.format()),
      layout_(layout),
      footprints_{checked_footprint(configuration, layout, false),
                  checked_footprint(configuration, layout, true)},
      rank_(configuration.lengths().size()),
      rows_(rank_ == 2 ? configuration.lengths()[0] : 1),
      length_(configuration.lengths().back()),
      count_(configuration.count()),
      chunk_count_(chunk_count(configuration, layout)),
      staging_bytes_(chunk_count_ * bins_of(configuration) * 2 * configuration.real_bytes()),
      chunk_(staged_problem(configuration, chunk_count_), options) {
  if (count_ % chunk_count_ != 0)
    remainder_.emplace(staged_problem(configuration, count_ % chunk_count_), options);
  if (!options.external_scratch) spare_ = make_staging().release();
}

std::unique_ptr<Packed::Staging> Packed::make_staging() const {
  return with_caches_giving_way([&] { return std::make_unique<Staging>(staging_bytes_ / sizeof(double)); });
}

problem Packed::staged_problem(const Configuration& configuration, std::int64_t count) const {
  Layout staged = layout_;
  staged.in_place = false;
  Side& bins = layout_.direction == Direction::forward ? staged.out : staged.in;
  bins.strides = rank_ == 2 ? Strides{0, length_ / 2 + 1, 1} : Strides{0, 1};
  bins.distance = bins_of(configuration);
  problem result = to_problem(configuration, staged);
  if (!result.batch.empty()) result.batch[0].length = count;
  return result;
}

std::size_t Packed::scratch_bytes() const {
  return staging_bytes_ + std::max(chunk_.scratch_bytes(), remainder_ ? remainder_->scratch_bytes() : 0);
}

void Packed::run(const void* in, void* out, void* scratch) const {
  const bool single = chunk_.problem().precision == precision::f32;
  check_pointer("in", in, single ? 4 : 8);
  check_pointer("out", out, single ? 4 : 8);
  std::unique_ptr<Staging> lease;
  void* staging = scratch;
  if (scratch == nullptr) {
    lease.reset(spare_.exchange(nullptr));
    if (lease == nullptr) lease = make_staging();
    staging = lease->data();
  } else {
    scratch = static_cast<std::byte*>(scratch) + staging_bytes_;
  }
  if (single) {
    run(static_cast<const float*>(in), static_cast<float*>(out), static_cast<float*>(staging), scratch);
  } else {
    run(static_cast<const double*>(in), static_cast<double*>(out), static_cast<double*>(staging), scratch);
  }
  if (lease != nullptr) lease.reset(spare_.exchange(lease.release()));
}

template <class Real>
void Packed::run(const Real* in, Real* out, Real* staging, void* scratch) const {
  const auto spectrum = [&]<class T>(T* data, const Side& side, std::int64_t transform) {
    return Spectrum<T>{data + side.strides[0] + transform * side.distance,
                       {rank_ == 2 ? format_ : Choice::PACK_FORMAT, rows_},
                       {format_, length_},
                       side.strides[1],
                       side.strides[rank_]};
  };
  const std::int64_t staged_reals = 2 * rows_ * (length_ / 2 + 1);
  for (std::int64_t first = 0; first < count_; first += chunk_count_) {
    const std::int64_t count = std::min(chunk_count_, count_ - first);
    const plan& native = count < chunk_count_ && remainder_ ? *remainder_ : chunk_;
    if (layout_.direction == Direction::forward) {
      native.execute(in + first * layout_.in.distance, static_cast<void*>(staging), {.scratch = scratch});
      for (std::int64_t i = 0; i < count; ++i)
        spectrum(out, layout_.out, first + i).store(staging + i * staged_reals);
    } else {
      for (std::int64_t i = 0; i < count; ++i)
        spectrum(in, layout_.in, first + i).load(staging + i * staged_reals);
      native.execute(static_cast<const void*>(staging), out + first * layout_.out.distance,
                     {.scratch = scratch});
    }
  }
}

}  // namespace anyfft::detail::descriptor
