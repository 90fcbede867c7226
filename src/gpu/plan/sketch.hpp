// A sketch is a stage before its tile is laid out: what the cost model prices, and what the shape spells out.
#pragma once

#include <array>

#include "gpu/plan/task.hpp"

namespace anyfft::detail::gpu {

struct Sketch {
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

class Sketches {
 public:
  Sketches(const Task& task, const Tiling& tiling);

  [[nodiscard]] const Sketch* begin() const { return sketches_.data(); }
  [[nodiscard]] const Sketch* end() const { return sketches_.data() + count_; }
  [[nodiscard]] int size() const { return count_; }
  [[nodiscard]] const Sketch& operator[](int i) const { return sketches_[i]; }

  // How many values a digit takes during a stage.
  [[nodiscard]] int extent(int digit, const Sketch& sketch) const {
    const bool unfolds = sketch.butterfly == device::Butterfly::unfold;
    return values(digit, sketch,
                  unfolds ? digit + 1 == tiling_.digit_count : halved_ && digit == 0 && sketch.finished > 0);
  }
  // And in the tile, which holds unhalved reals only if a copying stage puts them there.
  [[nodiscard]] int tile_extent(int digit, const Sketch& sketch) const {
    return values(digit, sketch, halved_ && digit == 0 && !copies_points_);
  }

  // The group's memory in complex numbers, before padding: the tile, which in a cluster ends with a counter
  // of the points received, and the sets of twiddles.
  [[nodiscard]] int tile_slots() const;
  [[nodiscard]] int twiddle_slots() const;

 private:
  [[nodiscard]] int values(int digit, const Sketch& sketch, bool half) const {
    if (digit == sketch.divided) return tiling_.digits[digit].radix / tiling_.cluster;
    return half ? tiling_.digits[digit].radix / 2 + 1 : tiling_.digits[digit].radix;
  }
  void add(int digit, int finished, device::Butterfly butterfly, device::Twiddles twiddles);

  const Task& task_;
  const Tiling& tiling_;
  bool halved_, copies_points_;
  int count_ = 0;
  std::array<Sketch, max_stages> sketches_{};
};

// The 32-bit registers that a stage's points take in one butterfly.
inline int data_registers(const Sketch& sketch, int real_bytes) {
  return (has_reals(sketch.butterfly) && sketch.radix % 2 == 0 ? sketch.radix + 2 : 2 * sketch.radix) *
         real_bytes / 4;
}

}  // namespace anyfft::detail::gpu
