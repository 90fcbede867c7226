// Fortran's default integers and its strings.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

namespace anyfft::detail::fortran {

// A program's default integer, or the first of an array of them. Its size is for Integers to know.
struct Integer;

class Integers {
 public:
  static constexpr Integers lp64() { return Integers(false); }
  static constexpr Integers ilp64() { return Integers(true); }

  [[nodiscard]] std::int64_t read(const Integer* array, std::size_t index = 0) const {
    return wide_ ? load<std::int64_t>(array, index) : load<std::int32_t>(array, index);
  }

  [[nodiscard]] bool can_hold(std::int64_t value) const {
    return wide_ || std::in_range<std::int32_t>(value);
  }

  void write(std::int64_t value, Integer* array, std::size_t index = 0) const {
    wide_ ? store(value, array, index) : store(static_cast<std::int32_t>(value), array, index);
  }

 private:
  constexpr explicit Integers(bool wide) : wide_(wide) {}

  template <class T>
  static T load(const Integer* array, std::size_t index) {
    T value;
    std::memcpy(&value, reinterpret_cast<const std::byte*>(array) + index * sizeof(T), sizeof(T));
    return value;
  }

  template <class T>
  static void store(T value, Integer* array, std::size_t index) {
    std::memcpy(reinterpret_cast<std::byte*>(array) + index * sizeof(T), &value, sizeof(T));
  }

  bool wide_;
};

// What a function returns for a default integer or logical. A caller with 32-bit ones reads the low half.
using Result = std::int64_t;

// The nearest int, so that no wrong value wraps round to a right one.
inline int saturated(std::int64_t value) {
  return static_cast<int>(std::clamp<std::int64_t>(value, INT32_MIN, INT32_MAX));
}

// As Fortran assigns a string: cut, or padded with blanks.
inline void write_text(std::string_view text, char* destination, std::size_t length) {
  std::fill(destination + text.copy(destination, length), destination + length, ' ');
}

}  // namespace anyfft::detail::fortran
