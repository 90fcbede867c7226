// What each job must compute, by direct sums. Nothing here is shared with the library.
#pragma once

#include <anyfft/jobs.hpp>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "verify/reference.hpp"

namespace anyfft::verify {

// A problem counts as a job for its padding, cropping, centring, data types and code. It is not split.
using AnyJob = std::variant<problem, convolution, stft>;

struct JobArray {
  Lengths shape, strides;
  bool complex = false;
  anyfft::transfer transfer{};
  std::int64_t offset = 0;

  [[nodiscard]] std::int64_t size() const;
};

struct Definition {
  // Element k of the output. All arrays are given densely, in row-major order, and outlive this.
  using Result = std::function<Value(std::int64_t k)>;

  anyfft::precision precision{};
  JobArray in{}, out{};
  std::optional<JobArray> filter{};
  bool in_place = false;
  std::function<Result(const Doubles& in, const Doubles& filter)> result{};
  std::int64_t terms = 1;  // About how many are summed for an element.
  double bound = 0;        // On the relative L2 error, before the output is rounded to its data type.
  std::string description{};
};

// Of a valid job.
Definition definition_of(const AnyJob& job);

}  // namespace anyfft::verify
