// A tiling's steps in outline: what the cost model prices, and what the shape spells out.
#pragma once

#include <array>

#include "gpu/plan/task.hpp"

namespace anyfft::detail::gpu {

struct Stage {
  int digit;     // The one that it transforms; -1 if it only copies.
  int finished;  // Other digits below this index count bins, and the rest count points.
  int radix;
  device::Butterfly butterfly;
  device::Twiddles twiddles;
  int items;    // In one group's tile.
  int divided;  // The digit that a cluster's members divide, or -1.
  bool sends;   // The next stage divides another.
  bool holds;   // It writes over other items' slots, so the threads first load all of theirs.
};

class Stages {
 public:
  Stages(const Task& task, const Tiling& tiling);

  [[nodiscard]] const Stage* begin() const { return stages_.data(); }
  [[nodiscard]] const Stage* end() const { return stages_.data() + count_; }
  [[nodiscard]] int size() const { return count_; }
  [[nodiscard]] const Stage& operator[](int i) const { return stages_[i]; }

  // How many values a digit takes during a stage.
  [[nodiscard]] int extent(int digit, const Stage& stage) const {
    const bool unfolds = stage.butterfly == device::Butterfly::unfold;
    return values(digit, stage,
                  unfolds ? digit + 1 == tiling_.digit_count : halved_ && digit == 0 && stage.finished > 0);
  }
  // And in the tile, which holds unhalved reals only if a copying step puts them there.
  [[nodiscard]] int tile_extent(int digit, const Stage& stage) const {
    return values(digit, stage, halved_ && digit == 0 && !copies_points_);
  }

  // The group's memory in complex numbers, before padding: the tile, which in a cluster ends with a counter
  // of the points received, and the sets of twiddles.
  [[nodiscard]] int tile_slots() const;
  [[nodiscard]] int twiddle_slots() const;

 private:
  [[nodiscard]] int values(int digit, const Stage& stage, bool half) const {
    if (digit == stage.divided) return tiling_.digits[digit].radix / tiling_.cluster;
    return half ? tiling_.digits[digit].radix / 2 + 1 : tiling_.digits[digit].radix;
  }
  void add(int digit, int finished, device::Butterfly butterfly, device::Twiddles twiddles);

  const Task& task_;
  const Tiling& tiling_;
  bool halved_, copies_points_;
  int count_ = 0;
  std::array<Stage, max_steps> stages_{};
};

// The 32-bit registers that a stage's points take in one butterfly.
inline int data_registers(const Stage& stage, int real_bytes) {
  return (has_reals(stage.butterfly) && stage.radix % 2 == 0 ? stage.radix + 2 : 2 * stage.radix) *
         real_bytes / 4;
}

}  // namespace anyfft::detail::gpu
