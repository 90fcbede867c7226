#include "plan.hpp"

#include <algorithm>
#include <anyfft/detail/footprint.hpp>
#include <anyfft/error.hpp>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>

namespace ANYFFT_FFTW_NAMESPACE {
namespace {

using detail::holds_half;
using detail::holds_reals;

// Of threads that make one thing at once, the first to finish fills the slot for all.
template <class T, class Owner>
T* fill(std::atomic<T*>& slot, Owner made) {
  T* first = nullptr;
  return slot.compare_exchange_strong(first, made.get()) ? made.release() : first;
}

bool is_next_real(const void* first, const void* second) {
  return reinterpret_cast<std::uintptr_t>(second) - reinterpret_cast<std::uintptr_t>(first) == sizeof(Real);
}

void check_pointers(kind kind, const Arrays& arrays) {
  const auto is_null = [&](bool output, const void* real, const void* imag) {
    return real == nullptr || (arrays.split && !holds_reals(kind, output) && imag == nullptr);
  };
  if (is_null(false, arrays.in, arrays.in_imag)) refuse("in", "is a null pointer");
  if (is_null(true, arrays.out, arrays.out_imag)) refuse("out", "is a null pointer");
}

}  // namespace

void abort_with(const char* message) {
  (void)std::fprintf(stderr, "%s\n", message);
  std::abort();
}

Plan::Plan(Shape shape, const Arrays& arrays, int threads, unsigned flags, bool delegates)
    : planned_(arrays),
      shape_(std::move(shape)),
      threads_(threads),
      flags_(flags),
      is_empty_(std::ranges::any_of(shape_.loops, [](const axis& each) { return each.length == 0; })) {
  if (is_empty_ || delegates) return;
  try {
    if (native_for(arrays) != nullptr) return;
  } catch (const error& failure) {
    if (failure.code() != errc::invalid_argument) throw;
    is_always_buffered_ = true;
  }
  (void)buffered();
}

Plan::~Plan() {
  for (const auto& placements : natives_) {
    for (anyfft_plan* const native : placements) {
      if (native != nullptr) anyfft_plan_destroy(native);
    }
  }
  delete buffered_;
}

// Programs describe interleaved numbers as split ones too, and those run faster as what they are.
Plan::Storage Plan::storage_of(const Arrays& arrays) const {
  const bool real_in = holds_reals(shape_.kind, false), real_out = holds_reals(shape_.kind, true);
  const auto steps_by_pairs = [&](const axis& each) {
    return (real_in || each.in_stride % 2 == 0) && (real_out || each.out_stride % 2 == 0);
  };
  if (!std::ranges::all_of(shape_.axes, steps_by_pairs) || !std::ranges::all_of(shape_.loops, steps_by_pairs))
    return split;
  if (!arrays.split) return interleaved;
  if ((real_in || is_next_real(arrays.in, arrays.in_imag)) &&
      (real_out || is_next_real(arrays.out, arrays.out_imag)))
    return interleaved;
  const bool imag_first =
      is_next_real(arrays.in_imag, arrays.in) && is_next_real(arrays.out_imag, arrays.out);
  return shape_.kind == kind::forward && imag_first ? exchanged : split;
}

problem Plan::problem_for(Storage storage, bool in_place) const {
  problem result{.precision = real_precision,
                 .kind = storage == exchanged ? kind::backward : shape_.kind,
                 .axes = shape_.axes,
                 .batch = shape_.loops,
                 .placement = in_place ? placement::in_place : placement::out_of_place,
                 .storage = storage == split ? storage::split : storage::interleaved,
                 .r2r_kinds = shape_.r2r_kinds};
  if (storage == split) return result;
  for (auto* const list : {&result.axes, &result.batch}) {
    for (axis& each : *list) {
      if (!holds_reals(shape_.kind, false)) each.in_stride /= 2;
      if (!holds_reals(shape_.kind, true)) each.out_stride /= 2;
    }
  }
  return result;
}

const anyfft_plan* Plan::native_for(const Arrays& arrays) const {
  const Storage storage = storage_of(arrays);
  const bool in_place = arrays.in == arrays.out;
  const bool halved = holds_half(shape_.kind, false) || holds_half(shape_.kind, true);
  const bool shares_real_side = in_place || arrays.in == arrays.out_imag || arrays.out == arrays.in_imag;
  if (is_always_buffered_ || (storage == split && halved && shares_real_side)) return nullptr;
  std::atomic<anyfft_plan*>& slot = natives_[storage][in_place];
  const anyfft_plan* const known = slot;
  return known != nullptr ? known : fill(slot, make_native_plan(problem_for(storage, in_place), threads_));
}

const Buffered& Plan::buffered() const {
  const Buffered* const known = buffered_;
  return known != nullptr ? *known : *fill(buffered_, std::make_unique<const Buffered>(shape_, threads_));
}

// The C API refuses arrays before it touches them.
bool Plan::execute_natively(const Arrays& arrays) const {
  const anyfft_plan* const native = native_for(arrays);
  if (native == nullptr) return false;
  const auto& [in, out, is_split, in_imag, out_imag] = arrays;
  const Storage storage = storage_of(arrays);
  const anyfft_status status = storage == interleaved ? anyfft_execute(native, in, out, nullptr)
                               : storage == exchanged
                                   ? anyfft_execute(native, in_imag, out_imag, nullptr)
                                   : anyfft_execute_split(native, in, in_imag, out, out_imag, nullptr);
  if (status != ANYFFT_INVALID_ARGUMENT) detail::throw_if_failed(status);
  return status == ANYFFT_OK;
}

void Plan::execute(const Arrays& arrays) const noexcept try {
  if (delegate_ != nullptr) return delegate_->execute(arrays.in, arrays.out);
  if (is_empty_) return;
  check_pointers(shape_.kind, arrays);
  if (!execute_natively(arrays)) buffered().execute(arrays);
} catch (const std::bad_alloc&) {
  abort_with("anyfft: scratch: there is too little host memory");
} catch (const std::exception& failure) {
  abort_with(failure.what());
}

std::string Plan::description() const {
  if (delegate_ != nullptr) return "(anyfft " + delegate_->description() + ")";
  if (is_empty_) return "(anyfft nothing)";
  const anyfft_plan* const native = native_for(planned_);
  return "(anyfft " + std::string(native != nullptr ? anyfft_plan_recipe(native) : "buffered") + ")";
}

// The customary 5 N log2 N, or half of that for reals. A copy counts as a transform of two points.
double Plan::operation_count() const {
  double points = 1, transforms = 1;
  for (const axis& each : shape_.axes) points *= static_cast<double>(each.length);
  for (const axis& each : shape_.loops) transforms *= static_cast<double>(each.length);
  const bool complex = shape_.kind == kind::forward || shape_.kind == kind::backward;
  return (complex ? 5 : 2.5) * transforms * points * std::log2(std::max(points, 2.0));
}

}  // namespace ANYFFT_FFTW_NAMESPACE
