// A descriptor's settings: what a program has set, and the defaults of its dialect. Plain data that
// allocates nothing. Errors are anyfft::errors that name the descriptor's parameters.
#pragma once

#include <anyfft/problem.hpp>
#include <array>
#include <bitset>
#include <cstdint>
#include <span>

#include "fronts/mkl/descriptor/parameters.hpp"

namespace anyfft::detail::descriptor {

// The offset, and then one stride for each axis.
using Strides = std::array<std::int64_t, max_rank + 1>;

class Configuration {
 public:
  Configuration(Dialect dialect, anyfft::precision precision, bool real,
                std::span<const std::int64_t> lengths);

  // Each takes a parameter of its own type, from writable(), and says whether the value changed.
  bool set_choice(const Parameter& parameter, Choice value);
  bool set_integer(const Parameter& parameter, std::int64_t value);
  bool set_scale(const Parameter& parameter, double value);
  bool set_array(const Parameter& parameter, const void* values);  // Of array_size() 64-bit integers.

  // Returns a choice to its default.
  void unset(Param id) {
    choices_[static_cast<std::size_t>(id)] = 0;
    set_[static_cast<std::size_t>(id)] = false;
  }

  // As get_value reports them. The fronts answer COMMIT_STATUS, the workspace sizes and the texts.
  [[nodiscard]] Choice choice(Param id) const;
  [[nodiscard]] std::int64_t integer(Param id) const;
  [[nodiscard]] double scale(Param id) const { return scales_[id == Param::BACKWARD_SCALE ? 1 : 0]; }
  [[nodiscard]] std::span<const std::int64_t> array(Param id) const;
  [[nodiscard]] std::size_t array_size(Param id) const { return id == Param::LENGTHS ? rank_ : rank_ + 1; }

  [[nodiscard]] Dialect dialect() const { return dialect_; }
  [[nodiscard]] anyfft::precision precision() const { return precision_; }
  [[nodiscard]] std::int64_t real_bytes() const { return precision_ == precision::f32 ? 4 : 8; }
  [[nodiscard]] bool is_real() const { return real_; }
  [[nodiscard]] std::span<const std::int64_t> lengths() const { return {lengths_.data(), rank_}; }
  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] bool in_place() const { return !chose(Param::PLACEMENT, Choice::NOT_INPLACE); }
  [[nodiscard]] bool is_split() const { return !real_ && chose(Param::COMPLEX_STORAGE, Choice::REAL_REAL); }
  [[nodiscard]] bool external_workspace() const {
    return chose(Param::WORKSPACE_PLACEMENT, Choice::WORKSPACE_EXTERNAL);
  }
  // CCE_FORMAT, unless either of the two parameters asks for a packed one. Throws if they disagree.
  [[nodiscard]] Choice format() const;

  [[nodiscard]] bool was_set(Param id) const { return set_[static_cast<std::size_t>(id)]; }
  // Whether the INPUT_ and OUTPUT_ parameters are in force, or else the FWD_ and BWD_ ones.
  [[nodiscard]] bool strides_follow_direction() const { return strides_follow_direction_; }
  [[nodiscard]] bool distances_follow_direction() const { return distances_follow_direction_; }
  // Whether strides of one pair were set, and then cancelled by strides of the other.
  [[nodiscard]] bool strides_were_mixed() const { return strides_were_mixed_; }
  // What was set, or else the default.
  [[nodiscard]] const Strides& strides(Param id) const;

 private:
  [[nodiscard]] bool chose(Param id, Choice value) const {
    return choices_[static_cast<std::size_t>(id)] == static_cast<std::uint8_t>(value);
  }
  bool set_lengths(std::span<const std::int64_t> lengths);
  bool set_strides(Param id, const Strides& values);

  Dialect dialect_;
  anyfft::precision precision_;
  bool real_;
  bool strides_follow_direction_, distances_follow_direction_;
  bool strides_were_mixed_ = false;
  std::size_t rank_;
  std::array<std::int64_t, max_rank> lengths_{};
  std::int64_t count_ = 1, thread_limit_ = 0, user_threads_ = 1;
  std::array<double, 2> scales_{1, 1};
  std::array<std::int64_t, 4> distances_{};  // FWD_, BWD_, INPUT_, OUTPUT_.
  std::array<Strides, 2> strides_{};         // Of the pair in force, where they were set.
  Strides dense_{}, padded_{}, bins_{};      // The defaults, from the lengths given at construction.
  std::array<std::uint8_t, param_count> choices_{};
  std::bitset<param_count> set_;
};

}  // namespace anyfft::detail::descriptor
