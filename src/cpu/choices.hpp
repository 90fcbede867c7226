// Every plan asks the cost model many of the same small questions, so the process remembers the answers.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace anyfft::detail::cpu {

struct Choice {
  float cycles = 0;
  int radix = 1;
};

// The latest for each remainder of a key. There is no lock, so none can be left held across a fork.
class Choices {
 public:
  // choose() must depend on nothing but the key, which is above 0.
  template <class Choose>
  Choice find_or_make(std::uint64_t key, const Choose& choose) {
    std::atomic<Entry>& slot = entries_[key % entries_.size()];
    if (const Entry known = slot.load(std::memory_order_relaxed); known.key == key)
      return {known.cycles, static_cast<int>(known.radix)};
    const Choice choice = choose();
    const Entry made{static_cast<std::uint32_t>(key), static_cast<std::uint32_t>(choice.radix),
                     choice.cycles};
    if (made.key == key) slot.store(made, std::memory_order_relaxed);
    return choice;
  }

 private:
  struct alignas(8) Entry {
    std::uint32_t key : 26, radix : 6;
    float cycles;
  };

  std::array<std::atomic<Entry>, 2039> entries_{};
};

}  // namespace anyfft::detail::cpu
