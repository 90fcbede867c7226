#include "gpu/plan/stages.hpp"

#include <algorithm>

namespace anyfft::detail::gpu {

using device::Butterfly;
using device::Twiddles;

Stages::Stages(const Task& task, const Tiling& tiling)
    : task_(task),
      tiling_(tiling),
      halved_(is_halved(task, tiling)),
      copies_points_(is_reversed(task, tiling) ? tiling.staged_last : tiling.staged_first) {
  const int last = tiling.digit_count - 1;
  const bool convolves = tiling.method != Method::direct, reversed = is_reversed(task, tiling);
  const Butterfly copy = tiling.method == Method::rader ? Butterfly::permute : Butterfly::complex;
  const auto add_digit = [&](int digit, Butterfly real, Twiddles twiddles) {
    const auto same_axis = [&](const Digit& each) { return each.of_rows == tiling.digits[digit].of_rows; };
    const bool twiddled = std::any_of(&tiling.digits[digit] + 1, &tiling.digits[last] + 1, same_axis);
    add(digit, digit, halved_ && digit == 0 ? real : Butterfly::complex,
        twiddled ? twiddles : Twiddles::none);
  };
  const int end = convolves ? last : last + 1;

  if (tiling.staged_first) add(-1, reversed ? end : 0, copy, Twiddles::none);
  for (int digit = 0; digit < end && !reversed; ++digit)
    add_digit(digit, Butterfly::from_real, Twiddles::after);
  if (convolves) add(last, last, Butterfly::convolve, Twiddles::none);
  for (int digit = end - 1; digit >= 0 && (reversed || convolves); --digit) {
    add_digit(digit, Butterfly::to_real, Twiddles::before);
  }
  stages_[count_ - 1].holds = tiling.gathers;
  if (!tiling.staged_last) return;
  const bool unfolds = halved_ && !reversed && last > 0;
  add(-1, reversed || convolves ? 0 : end, unfolds ? Butterfly::unfold : copy, Twiddles::none);
}

void Stages::add(int digit, int finished, Butterfly butterfly, Twiddles twiddles) {
  const int split = tiling_.split, divided = tiling_.cluster == 1 ? -1 : digit > split ? split : split + 1;
  if (count_ > 0 && stages_[count_ - 1].divided != divided) {
    stages_[count_ - 1].sends = true;
    stages_[count_ - 1].holds = count_ > 1;
  }
  Stage& stage = stages_[count_++];
  stage = {digit, finished, digit < 0 ? 1 : tiling_.digits[digit].radix, butterfly, twiddles, 1, divided,
           false, false};
  for (int other = 0; other < tiling_.digit_count; ++other) {
    if (other != digit) stage.items *= extent(other, stage);
  }
  if (butterfly == Butterfly::permute) ++stage.items;
  stage.items *= tiling_.lines;
}

int Stages::tile_slots() const {
  if (count_ == 1) return 0;
  int slots = 1;
  for (int digit = 0; digit < tiling_.digit_count; ++digit) slots *= tile_extent(digit, stages_[0]);
  return (slots + (tiling_.method == Method::rader ? 1 : 0)) * tiling_.lines + (tiling_.cluster > 1 ? 1 : 0);
}

int Stages::twiddle_slots() const {
  if (!task_.in.side.twiddled && !task_.out.side.twiddled) return 0;
  const int sets = task_.lines[tiling_.line_axis].origin != 0 ? tiling_.lines : 1;
  return stages_[task_.in.side.twiddled ? 0 : count_ - 1].radix * sets;
}

}  // namespace anyfft::detail::gpu
