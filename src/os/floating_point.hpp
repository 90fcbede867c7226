// How a thread rounds, traps and treats subnormal numbers.
#pragma once

#include <cfenv>
#include <cstdint>

namespace anyfft::detail::os {

#if defined(__x86_64__)

// MinGW's fesetenv() leaves the vector unit as it is, and every library's is slow.
class FloatingPointMode {
 public:
  // The mode that a program starts in.
  FloatingPointMode() = default;

  static FloatingPointMode of_this_thread() {
    FloatingPointMode mode;
    asm volatile("stmxcsr %0; fnstcw %1" : "=m"(mode.vector_), "=m"(mode.x87_) : : "memory");
    return mode;
  }

  void give_to_this_thread() const {
    constexpr std::uint16_t no_traps = 0x3f;
    if ((x87_ & no_traps) != no_traps) asm volatile("fnclex");  // Or an earlier exception would now trap.
    asm volatile("ldmxcsr %0; fldcw %1" : : "m"(vector_), "m"(x87_) : "memory");
  }

 private:
  std::uint32_t vector_ = 0x1f80;
  std::uint16_t x87_ = 0x37f;
};

#else

class FloatingPointMode {
 public:
  // The mode that a program starts in.
  FloatingPointMode() = default;

  static FloatingPointMode of_this_thread() {
    FloatingPointMode mode;
    mode.is_default_ = std::fegetenv(&mode.environment_) != 0;
    return mode;
  }

  void give_to_this_thread() const { std::fesetenv(is_default_ ? FE_DFL_ENV : &environment_); }

 private:
  bool is_default_ = true;
  std::fenv_t environment_{};
};

#endif

}  // namespace anyfft::detail::os
