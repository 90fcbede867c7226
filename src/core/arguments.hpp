// The checks that problems and jobs share. Each throws an anyfft::error that names the parameter.
#pragma once

#include <anyfft/detail/footprint.hpp>
#include <anyfft/jobs.hpp>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/overlap.hpp"

namespace anyfft::detail {

// So that an index or a count, in bytes of complex double, fits a signed 64-bit integer.
inline constexpr std::int64_t max_elements = (std::int64_t{1} << 59) - 1;

[[noreturn]] void refuse(const std::string& parameter, const std::string& reason);

template <class Enum>
void check_enum(const std::string& parameter, Enum value, Enum last) {
  if (value < Enum{} || value > last) {
    refuse(parameter, std::to_string(static_cast<int>(value)) + " is not one of its named values");
  }
}

void check_scale(double scale, precision precision);
void check_transfers(const transfer& load, const transfer& store, precision precision);

// As in "(3, 4)".
std::string shape_text(std::span<const std::int64_t> shape);

// Refuses a product beyond max_elements. The lengths are positive.
std::int64_t checked_product(const std::string& parameter, std::span<const std::int64_t> lengths);

// The elements of one array, whose lengths have been checked.
class Elements {
 public:
  using StrideName = std::function<std::string(std::size_t)>;

  // `unit` is the reals from an element to one whose index is 1 more.
  Elements(std::vector<Run> runs, std::int64_t offset, std::int64_t unit, const char* offset_name,
           StrideName stride_name);
  // One of a job's arrays, which has at least `least_rank` dimensions.
  Elements(const char* name, const layout& layout, bool complex, std::size_t least_rank);

  [[nodiscard]] Overlap overlap() const { return find_overlap(runs_); }
  // For an output. Blames the first axis that collides with those before it.
  void refuse_overlap() const;

  [[nodiscard]] std::size_t rank() const { return runs_.size(); }
  [[nodiscard]] std::int64_t length(std::size_t i) const { return runs_[i].length; }
  [[nodiscard]] std::int64_t stride(std::size_t i) const { return runs_[i].stride; }
  [[nodiscard]] std::int64_t stride_in_reals(std::size_t i) const { return runs_[i].stride * unit_; }
  [[nodiscard]] std::int64_t offset_in_reals() const { return offset_ * unit_; }

  // Never dense if elements share an address.
  [[nodiscard]] Footprint footprint(std::int64_t real_bytes) const;
  [[nodiscard]] anyfft::layout layout() const;

 private:
  void refuse_overflow(const char* offset_name) const;

  std::vector<Run> runs_;
  std::int64_t offset_, unit_;
  StrideName stride_name_;
};

// A job's output. It must have `shape`, and is dense if `given` has none.
Elements output_of_shape(const layout& given, const std::vector<std::int64_t>& shape, bool complex);

}  // namespace anyfft::detail
