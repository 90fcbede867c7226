#include "fronts/mkl/descriptor/plans.hpp"

#include <algorithm>
#include <cmath>
#include <exception>
#include <vector>

#include "fronts/mkl/descriptor/threads.hpp"

namespace anyfft::detail::descriptor {
namespace {

std::unique_ptr<const Packed> packed_if_needed(const Configuration& configuration, const Layout& layout,
                                               const options& options) {
  if (configuration.format() == Choice::CCE_FORMAT) return nullptr;
  if (options.engine != engine::cpu) {
    throw error(errc::unsupported, name(Param::PACKED_FORMAT),
                "is " + name(configuration.format()) + ", but GPUs have only CCE_FORMAT");
  }
  return std::make_unique<const Packed>(configuration, layout, options);
}

bool output_has_room_for_reals(const Configuration& configuration) {
  const Strides strides = configuration.strides(Param::OUTPUT_STRIDES);
  double room = 1, reals = 1;
  for (std::size_t i = 0; i < configuration.lengths().size(); ++i) {
    const auto length = static_cast<double>(configuration.lengths()[i]);
    room += (length - 1) * std::abs(static_cast<double>(strides[i + 1]));
    reals *= length;
  }
  return room >= reals;
}

// Where strides follow the direction, a real descriptor is usually set up for one direction only. Its input
// takes fewer elements than its output if that direction is backward.
Direction likely_direction(const Configuration& configuration) {
  if (!configuration.is_real()) return Direction::forward;
  const auto less = [](std::int64_t in, std::int64_t out) { return 0 < in && in < out; };
  const bool backward =
      configuration.lengths().size() > 1
          ? configuration.strides_follow_direction() &&
                less(configuration.strides(Param::INPUT_STRIDES)[1],
                     configuration.strides(Param::OUTPUT_STRIDES)[1]) &&
                output_has_room_for_reals(configuration)
          : configuration.distances_follow_direction() &&
                less(configuration.integer(input_distance), configuration.integer(output_distance));
  return backward ? Direction::backward : Direction::forward;
}

// Calls `action` for each direction, the likely one first, until it returns false. A direction that the
// layout cannot serve is passed over, but if it serves neither the first complaint is thrown.
template <class Action>
void for_each_direction(const Configuration& configuration, const Action& action) {
  const Direction likely = likely_direction(configuration);
  std::exception_ptr complaint;
  for (const Direction direction :
       {likely, likely == Direction::forward ? Direction::backward : Direction::forward}) {
    try {
      if (!action(direction)) return;
    } catch (const error& refusal) {
      if (refusal.code() != errc::invalid_argument) throw;
      if (complaint) std::rethrow_exception(complaint);
      complaint = std::current_exception();
    }
  }
}

// For a layout that cannot be committed yet, such as a batch with no distances.
std::size_t dense_estimate(const Configuration& configuration, int threads) try {
  const std::vector lengths(configuration.lengths().begin(), configuration.lengths().end());
  const auto bytes = [&](kind kind) {
    return max_scratch_bytes(dense(configuration.precision(), kind, lengths, configuration.count(),
                                   configuration.in_place() ? placement::in_place : placement::out_of_place),
                             threads);
  };
  return configuration.is_real() ? std::max(bytes(kind::real_forward), bytes(kind::real_backward))
                                 : bytes(kind::forward);
} catch (const error& native) {
  throw reworded(native, {});
}

}  // namespace

Transform::Transform(const Configuration& configuration, const Layout& layout, const options& options) try
    : packed_(packed_if_needed(configuration, layout, options)),
      plan_(packed_ != nullptr ? packed_->native() : plan(to_problem(configuration, layout), options)),
      split_(configuration.is_split()),
      needs_workspace_(options.external_scratch && scratch_bytes() != 0),
      input_(packed_ != nullptr ? packed_->footprint(false) : footprint(plan_.problem(), false)),
      output_(packed_ != nullptr ? packed_->footprint(true) : footprint(plan_.problem(), true)) {
} catch (const error& native) {
  throw reworded(native, layout);
}

Plans::Plans(const Configuration& configuration, const anyfft::options& options)
    : configuration_(configuration), options_(options) {
  for_each_direction(configuration, [&](Direction direction) {
    first_ = &make(direction, configuration.in_place());
    return false;
  });
}

Plans::~Plans() {
  for (const auto& each : transforms_) delete each.load(std::memory_order_acquire);
}

const Transform& Plans::make(Direction direction, bool in_place) const {
  anyfft::options options = options_;
  if (in_place != configuration_.in_place()) options.external_scratch = false;
  auto made = std::make_unique<const Transform>(configuration_,
                                                resolve_layout(configuration_, direction, in_place), options);
  const Transform* earlier = nullptr;
  if (!slot(direction, in_place).compare_exchange_strong(earlier, made.get())) return *earlier;
  if (made->is_plain()) plain_plans_[index(direction, in_place)] = made->native().handle();
  return *made.release();
}

std::size_t Plans::workspace_bytes() const {
  std::size_t bytes = 0;
  for_each_direction(configuration_, [&](Direction direction) {
    bytes = std::max(bytes, transform(direction, configuration_.in_place()).scratch_bytes());
    return true;
  });
  return bytes;
}

std::size_t workspace_estimate(const Configuration& configuration) {
  const int threads = thread_limit(configuration);
  if (configuration.format() != Choice::CCE_FORMAT) {  // Only the CPU engine has these.
    return Plans(configuration, {.threads = threads, .external_scratch = true}).workspace_bytes();
  }
  std::size_t bytes = 0;
  try {
    for_each_direction(configuration, [&](Direction direction) {
      const Layout layout = resolve_layout(configuration, direction, configuration.in_place());
      bytes = std::max(bytes, max_scratch_bytes(to_problem(configuration, layout), threads));
      return true;
    });
  } catch (const error& failure) {
    if (failure.code() != errc::invalid_argument)
      throw error(failure.code(), name(Param::LENGTHS), failure.reason());
    return dense_estimate(configuration, threads);
  }
  return bytes;
}

}  // namespace anyfft::detail::descriptor
