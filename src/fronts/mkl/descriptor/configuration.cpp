#include "fronts/mkl/descriptor/configuration.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <cmath>
#include <cstring>
#include <limits>
#include <string>
#include <utility>

namespace anyfft::detail::descriptor {
namespace {

using enum oneapi::mkl::dft::config_param;
using enum oneapi::mkl::dft::config_value;

std::size_t number(Param id) { return static_cast<std::size_t>(id); }

template <class T>
bool assign(T& stored, const T& value) {
  return std::exchange(stored, value) != value;
}

// For rows that are `row` elements apart.
Strides row_major(std::span<const std::int64_t> lengths, std::int64_t row) {
  Strides strides{};
  std::int64_t stride = 1;
  for (std::size_t i = lengths.size(); i > 0; --i) {
    strides[i] = stride;
    stride *= i == lengths.size() ? row : lengths[i - 1];
  }
  return strides;
}

bool follows_direction(Param id) {
  return id == INPUT_STRIDES || id == OUTPUT_STRIDES || id == input_distance || id == output_distance;
}

// Of its pair.
std::size_t position(Param id) {
  return id == BWD_STRIDES || id == OUTPUT_STRIDES || id == BWD_DISTANCE || id == output_distance ? 1 : 0;
}

std::size_t distance_index(Param id) { return (follows_direction(id) ? 2 : 0) + position(id); }

}  // namespace

Configuration::Configuration(Dialect dialect, anyfft::precision precision, bool real,
                             std::span<const std::int64_t> lengths)
    : dialect_(dialect),
      precision_(precision),
      real_(real),
      strides_follow_direction_(dialect == Dialect::c),
      distances_follow_direction_(dialect == Dialect::c),
      rank_(lengths.size()) {
  if (lengths.empty()) refuse(LENGTHS, "is empty, but the rank must be at least 1");
  if (rank_ > max_rank) {
    throw error(errc::unsupported, name(LENGTHS),
                "the rank is " + std::to_string(rank_) + ", but at most " + std::to_string(max_rank) +
                    " is implemented");
  }
  set_lengths(lengths);
  const std::int64_t bins = lengths.back() / 2 + 1;
  dense_ = row_major(lengths, lengths.back());
  padded_ = real ? row_major(lengths, 2 * bins) : dense_;
  bins_ = real ? row_major(lengths, bins) : dense_;
  if (dialect == Dialect::math) distances_ = {1, 1};
}

bool Configuration::set_lengths(std::span<const std::int64_t> lengths) {
  std::int64_t room = std::numeric_limits<std::int64_t>::max() / (2 * real_bytes());
  for (const std::int64_t length : lengths) {
    if (length < 1) refuse(LENGTHS, "a length is " + std::to_string(length) + ", but must be at least 1");
    if (length > room) refuse(LENGTHS, "the product of the lengths, in bytes, overflows 64 bits");
    room /= length;
  }
  const bool changed = !std::ranges::equal(lengths, this->lengths());
  std::ranges::copy(lengths, lengths_.begin());
  return changed;
}

bool Configuration::set_choice(const Parameter& parameter, Choice value) {
  const Param id = parameter.id;
  const bool is_placement =
      value == WORKSPACE_AUTOMATIC || value == WORKSPACE_INTERNAL || value == WORKSPACE_EXTERNAL;
  const Parameter& meant =
      id == WORKSPACE && is_placement ? writable(WORKSPACE_PLACEMENT, dialect_) : parameter;
  check_choice(meant, value);
  const bool packs =
      (id == CONJUGATE_EVEN_STORAGE && value == COMPLEX_REAL) || (id == PACKED_FORMAT && value != CCE_FORMAT);
  if (packs && rank_ > 2) refuse(id, "cannot be " + name(value) + ": the packed formats have rank 1 or 2");

  const bool changed = meant.id == WORKSPACE_PLACEMENT ? external_workspace() != (value == WORKSPACE_EXTERNAL)
                       : was_set(id)                   ? !chose(id, value)
                                                       : value != parameter.choices[0];
  choices_[number(meant.id)] = static_cast<std::uint8_t>(value);
  set_[number(meant.id)] = true;
  return changed;
}

Choice Configuration::choice(Param id) const {
  if (id == FORWARD_DOMAIN) return static_cast<Choice>(real_ ? DFTI_REAL : DFTI_COMPLEX);
  if (id == PRECISION) return static_cast<Choice>(precision_ == precision::f32 ? DFTI_SINGLE : DFTI_DOUBLE);
  if (id == WORKSPACE && dialect_ == Dialect::mkl) {
    if (!was_set(WORKSPACE_PLACEMENT)) return WORKSPACE_INTERNAL;
    id = WORKSPACE_PLACEMENT;
  }
  return was_set(id) ? Choice{choices_[number(id)]} : default_choice(id);
}

Choice Configuration::format() const {
  const bool packed_storage = chose(CONJUGATE_EVEN_STORAGE, COMPLEX_REAL);
  if (!was_set(PACKED_FORMAT)) return real_ && packed_storage ? CCS_FORMAT : CCE_FORMAT;
  const Choice format = choice(PACKED_FORMAT);
  if (was_set(CONJUGATE_EVEN_STORAGE) && packed_storage == (format == CCE_FORMAT)) {
    refuse(PACKED_FORMAT, "is " + name(format) + ", which does not go with CONJUGATE_EVEN_STORAGE = " +
                              name(choice(CONJUGATE_EVEN_STORAGE)));
  }
  return real_ ? format : CCE_FORMAT;
}

bool Configuration::set_integer(const Parameter& parameter, std::int64_t value) {
  const Param id = parameter.id;
  const auto require = [&](std::int64_t least) {
    if (value < least)
      refuse(id, "is " + std::to_string(value) + ", but must be at least " + std::to_string(least));
  };
  switch (id) {
    case NUMBER_OF_TRANSFORMS:
      if (dialect_ != Dialect::c || value == 0) require(1);  // DFTI refuses a negative count at commit.
      return assign(count_, value);
    case THREAD_LIMIT:
      require(0);
      return assign(thread_limit_, value);
    case NUMBER_OF_USER_THREADS:
      return assign(user_threads_, value);
    default: {
      set_[number(id)] = true;
      const bool switched = assign(distances_follow_direction_, follows_direction(id));
      return assign(distances_[distance_index(id)], value) || switched;
    }
  }
}

std::int64_t Configuration::integer(Param id) const {
  switch (id) {
    case DIMENSION:
      return static_cast<std::int64_t>(rank_);
    case NUMBER_OF_TRANSFORMS:
      return count_;
    case THREAD_LIMIT:
      return thread_limit_;
    case NUMBER_OF_USER_THREADS:
      return user_threads_;
    default:
      return distances_[distance_index(id)];
  }
}

bool Configuration::set_scale(const Parameter& parameter, double value) {
  const double rounded = precision_ == precision::f32 ? static_cast<float>(value) : value;
  // DFTI programs often ignore a status, so there it is the commit or the compute that fails.
  if (dialect_ != Dialect::c && !std::isfinite(rounded)) {
    refuse(parameter.id, "must be finite in the descriptor's precision");
  }
  return assign(scales_[parameter.id == BACKWARD_SCALE ? 1 : 0], rounded);
}

bool Configuration::set_array(const Parameter& parameter, const void* values) {
  if (values == nullptr) refuse(parameter.id, "the value is a null pointer");
  Strides copy{};
  std::memcpy(copy.data(), values, array_size(parameter.id) * sizeof(std::int64_t));
  return parameter.id == LENGTHS ? set_lengths({copy.data(), rank_}) : set_strides(parameter.id, copy);
}

bool Configuration::set_strides(Param id, const Strides& values) {
  bool changed = !std::ranges::equal(array(id), std::span(values).first(rank_ + 1));
  if (assign(strides_follow_direction_, follows_direction(id))) {
    changed = true;
    for (const Param each : {FWD_STRIDES, BWD_STRIDES, INPUT_STRIDES, OUTPUT_STRIDES}) {
      strides_were_mixed_ |= was_set(each);
      set_[number(each)] = false;
    }
  }
  set_[number(id)] = true;
  strides_[position(id)] = values;
  return changed;
}

const Strides& Configuration::strides(Param id) const {
  if (was_set(id)) return strides_[position(id)];
  if (follows_direction(id)) return dense_;
  return id == FWD_STRIDES ? padded_ : bins_;
}

std::span<const std::int64_t> Configuration::array(Param id) const {
  if (id == LENGTHS) return lengths();
  static constexpr Strides zeros{};
  const bool shows_default =
      dialect_ == Dialect::c || !(follows_direction(id) || strides_follow_direction_ || strides_were_mixed_);
  return std::span(was_set(id) || shows_default ? strides(id) : zeros).first(rank_ + 1);
}

}  // namespace anyfft::detail::descriptor
