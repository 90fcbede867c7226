// One step of a job, or several, made ready to run.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "core/step.hpp"
#include "cpu/memory.hpp"
#include "cpu/nest.hpp"

namespace anyfft::detail::cpu {

// What one call works on.
struct JobArrays {
  std::array<Byte*, 3> buffers;  // The input is never written.
  const Byte* filter;
  void* user_data;

  [[nodiscard]] Byte* at(Buffer buffer, Bytes offset) const {
    return buffers.at(static_cast<std::size_t>(buffer)) + offset;
  }
};

class Sweep {
 public:
  Sweep() = default;
  Sweep(const Sweep&) = delete;
  Sweep& operator=(const Sweep&) = delete;
  virtual ~Sweep() = default;

  // The scratch is aligned to a cache line.
  virtual void run(const JobArrays& arrays, const Position& start, Byte* scratch) const = 0;
  // Whole cache lines.
  [[nodiscard]] virtual Bytes scratch_bytes() const = 0;
  [[nodiscard]] virtual std::string recipe() const = 0;
};

// What the sweeps of a job share.
struct Workshop {
  Workshop(anyfft::precision precision, std::size_t rank)
      : precision(precision),
        rank(rank),
        real_bytes(precision == precision::f32 ? 4 : 8),
        tables(2 * real_bytes) {}

  // What one step along a dimension moves.
  [[nodiscard]] Loop loop_along(const Step& step, std::size_t dimension) const;

  anyfft::precision precision;
  std::size_t rank;
  Bytes real_bytes;
  Tables tables;
  Bytes other_tables = 0;  // Those of whole plans within the job.
};

struct SweepForm {
  double scale = 1;
  int threads = 1;
};

// Each returns null for a step that is not of its sort, but for the last, which takes any other.
using MakeSweep = std::unique_ptr<Sweep>(const Step& step, const SweepForm& form, Workshop& workshop);
MakeSweep make_overlap_add_sweep, make_plain_sweep, make_columns_sweep, make_lines_sweep;

// The names of a step's loads and stores around the recipe of its transform.
std::string describe(const Step& step, const std::string& transform);

}  // namespace anyfft::detail::cpu
