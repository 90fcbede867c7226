#include "gpu/plan/sketch.hpp"

#include <algorithm>

namespace anyfft::detail::gpu {

using device::Butterfly;
using device::Twiddles;

Sketches::Sketches(const Task& task, const Tiling& tiling)
    : task_(task),
      tiling_(tiling),
      halved_(is_halved(task, tiling)),
      copies_points_((tiling.copies_first && task.in.real_points) ||
                     (tiling.copies_last && task.out.real_points)) {
  const int last = tiling.digit_count - 1;
  const bool by_matrices = tiling.method == Method::matrices;
  const bool convolves = tiling.method != Method::direct && !by_matrices,
             reversed = is_reversed(task, tiling);
  const Butterfly copy = tiling.method == Method::rader ? Butterfly::permute : Butterfly::complex;
  const auto add_digit = [&](int digit, Butterfly real, Twiddles twiddles) {
    if (by_matrices) return add(digit, digit, Butterfly::matrix, Twiddles::none);
    const auto same_axis = [&](const Digit& each) { return each.along == tiling.digits[digit].along; };
    const bool twiddled = std::any_of(&tiling.digits[digit] + 1, &tiling.digits[last] + 1, same_axis);
    add(digit, digit, halved_ && digit == 0 ? real : Butterfly::complex,
        twiddled ? twiddles : Twiddles::none);
  };
  const int end = convolves ? last : last + 1;

  if (tiling.copies_first) add(-1, reversed ? end : 0, copy, Twiddles::none);
  for (int digit = 0; digit < end && !reversed; ++digit)
    add_digit(digit, Butterfly::from_real, Twiddles::after);
  if (convolves) add(last, last, task.filtering ? Butterfly::filter : Butterfly::convolve, Twiddles::none);
  for (int digit = end - 1; digit >= 0 && (reversed || convolves); --digit) {
    add_digit(digit, Butterfly::to_real, Twiddles::before);
  }
  sketches_[count_ - 1].holds = tiling.collects;
  if (!tiling.copies_last) return;
  const bool unfolds = halved_ && !task.out.real_points && last > 0;
  add(-1, reversed || convolves ? 0 : end, unfolds ? Butterfly::unfold : copy, Twiddles::none);
}

void Sketches::add(int digit, int finished, Butterfly butterfly, Twiddles twiddles) {
  const int split = tiling_.split, divided = tiling_.cluster == 1 ? -1 : digit > split ? split : split + 1;
  if (count_ > 0 && sketches_[count_ - 1].divided != divided) {
    sketches_[count_ - 1].sends = true;
    sketches_[count_ - 1].holds = count_ > 1;
  }
  Sketch& sketch = sketches_[count_++];
  sketch = {digit, finished, digit < 0 ? 1 : tiling_.digits[digit].radix, butterfly, twiddles, 1, divided,
            false, false};
  for (int other = 0; other < tiling_.digit_count; ++other) {
    if (other != digit) sketch.items *= extent(other, sketch);
  }
  if (butterfly == Butterfly::permute) ++sketch.items;
  sketch.items *= tiling_.lines;
}

int Sketches::tile_slots() const {
  if (count_ == 1) return 0;
  int slots = 1;
  for (int digit = 0; digit < tiling_.digit_count; ++digit) slots *= tile_extent(digit, sketches_[0]);
  return (slots + (tiling_.method == Method::rader ? 1 : 0)) * tiling_.lines + (tiling_.cluster > 1 ? 1 : 0);
}

int Sketches::twiddle_slots() const {
  if (!task_.in.has<Twiddle>() && !task_.out.has<Twiddle>()) return 0;
  const int sets = task_.lines[tiling_.line_axis].origin != 0 ? tiling_.lines : 1;
  return sketches_[task_.in.has<Twiddle>() ? 0 : count_ - 1].radix * sets;
}

}  // namespace anyfft::detail::gpu
