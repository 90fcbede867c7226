// One step of a job, or several, made ready to run.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "core/step.hpp"
#include "cpu/memory.hpp"
#include "cpu/threads.hpp"

namespace anyfft::detail::cpu {

// Where some lines are, in bytes from the start of each array.
struct Position {
  std::array<Bytes, 3> buffers{};  // In the order of Buffer.
  Bytes filter = 0;
  std::int64_t block = 0;

  Bytes& operator[](Buffer buffer) { return buffers.at(static_cast<std::size_t>(buffer)); }
  Bytes operator[](Buffer buffer) const { return buffers.at(static_cast<std::size_t>(buffer)); }

  [[nodiscard]] Position moved(const Position& by, std::int64_t times) const {
    return {{buffers[0] + by.buffers[0] * times, buffers[1] + by.buffers[1] * times,
             buffers[2] + by.buffers[2] * times},
            filter + by.filter * times,
            block + by.block * times};
  }
};

// What one call works on.
struct JobArrays {
  std::array<Byte*, 3> buffers;  // The input is never written.
  const Byte* filter;
  void* user_data;

  [[nodiscard]] Byte* at(Buffer buffer, Bytes offset) const {
    return buffers.at(static_cast<std::size_t>(buffer)) + offset;
  }
};

struct Loop {
  std::int64_t length = 1;
  Position stride{};
};

// Nested loops around pieces of work, which are shared among threads.
class Nest {
 public:
  Nest() = default;
  // The outermost is first.
  Nest(std::vector<Loop> loops, std::int64_t pieces, int threads);

  [[nodiscard]] int threads() const { return threads_; }

  // Calls body(position, piece, slot).
  template <class Body>
  void run(const Position& start, const Body& body) const {
    parallel_for(threads_, count_, [&](std::int64_t begin, std::int64_t end, int slot) {
      for (std::int64_t turn = begin / pieces_; begin < end; ++turn) {
        const Position position = at(start, turn);
        for (; begin < std::min(end, (turn + 1) * pieces_); ++begin)
          body(position, begin - turn * pieces_, slot);
      }
    });
  }

 private:
  [[nodiscard]] Position at(Position position, std::int64_t turn) const;

  std::vector<Loop> loops_;
  std::int64_t pieces_ = 1, count_ = 1;
  int threads_ = 1;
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
