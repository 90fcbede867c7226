// The checks on the arrays of one call, for plans on one device and across ranks. Not for programs.
#pragma once

#include <anyfft/anyfft.h>

#include <anyfft/detail/footprint.hpp>
#include <anyfft/error.hpp>
#include <anyfft/problem.hpp>
#include <cstddef>
#include <cstdint>
#include <string>

namespace anyfft::detail {

inline bool is_pointer_to_reals(const void* pointer, std::int64_t real_bytes) {
  return pointer != nullptr && (reinterpret_cast<std::uintptr_t>(pointer) & (real_bytes - 1)) == 0;
}

inline void check_pointer(const char* name, const void* pointer, std::int64_t real_bytes) {
  if (is_pointer_to_reals(pointer, real_bytes)) return;
  if (pointer == nullptr) throw error(errc::invalid_argument, name, "is a null pointer");
  throw error(errc::invalid_argument, name,
              "is not aligned to " + std::to_string(real_bytes) + " bytes, the size of one real");
}

// How many bytes after the second the first is. They need not point into one array.
inline std::int64_t gap_between(const void* first, const void* second) {
  return static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(first) -
                                   reinterpret_cast<std::uintptr_t>(second));
}

// What one side's array must be. One with an empty footprint may be a null pointer.
class ArrayRule {
 public:
  ArrayRule(precision precision, bool real, bool split, const Footprint& footprint,
            data_type type = data_type::native)
      : holds_(type_bit(precision, type) | (real    ? ANYFFT_HOLDS_REAL
                                            : split ? ANYFFT_HOLDS_SPLIT
                                                    : ANYFFT_HOLDS_COMPLEX)),
        real_bytes_(stored_bytes(precision, type)),
        footprint_(footprint) {}

  [[nodiscard]] bool is_real() const { return (holds_ & ANYFFT_HOLDS_REAL) != 0; }
  [[nodiscard]] bool is_split() const { return (holds_ & ANYFFT_HOLDS_SPLIT) != 0; }
  [[nodiscard]] bool is_empty() const { return footprint_.begin == footprint_.end; }
  [[nodiscard]] const Footprint& footprint() const { return footprint_; }

  [[nodiscard]] std::int64_t real_bytes() const { return real_bytes_; }

  [[nodiscard]] bool has_type(const anyfft_array& array) const { return (array.holds & holds_) == holds_; }

  // Of a split array, only the real parts' pointer is looked at.
  [[nodiscard]] bool accepts(const anyfft_array& array, std::uint32_t also_holds = 0) const {
    return ((array.holds | also_holds) & holds_) == holds_ && accepts(array.data);
  }

  void check(const char* name, const anyfft_array& array, std::uint32_t also_holds) const {
    if ((array.holds & ANYFFT_HOLDS_SPLIT) != 0) also_holds = 0;
    if (!accepts(array, also_holds) || (is_split() && !accepts(array.imag))) [[unlikely]] {
      explain(name, {array.data, array.imag, array.holds | also_holds});
    }
  }

  // The parts of the element with every index 0.
  [[nodiscard]] const unsigned char* real_part(const anyfft_array& array) const {
    return static_cast<const unsigned char*>(array.data) + footprint_.offset;
  }
  [[nodiscard]] const unsigned char* imag_part(const anyfft_array& array) const {
    return is_split() ? static_cast<const unsigned char*>(array.imag) + footprint_.offset
                      : real_part(array) + real_bytes_;
  }

 private:
  static std::uint32_t type_bit(precision precision, data_type type) {
    if (type != data_type::native) return ANYFFT_HOLDS_F16 << (static_cast<int>(type) - ANYFFT_F16);
    return precision == precision::f32 ? ANYFFT_HOLDS_F32 : ANYFFT_HOLDS_F64;
  }

  [[nodiscard]] bool accepts(const void* pointer) const { return is_pointer_to_reals(pointer, real_bytes_); }

  [[gnu::cold]] void explain(const char* name, const anyfft_array& array) const {
    if (!has_type(array)) {
      const std::string real = real_bytes_ == 4 ? "float" : "double";
      throw error(
          errc::invalid_argument, name,
          "has the wrong element type: this plan takes " +
              (is_split() ? "an anyfft::split<" + real + ">, or in C two pointers to anyfft_execute_split"
               : real_bytes_ < 4 ? "a pointer to its data_type"
               : is_real()       ? "a pointer to " + real
                                 : "a pointer to std::complex<" + real + ">"));
    }
    if (is_empty()) return;
    check_pointer(name, array.data, real_bytes_);
    check_pointer(name, array.imag, real_bytes_);
  }

  std::uint32_t holds_;
  std::int64_t real_bytes_;
  Footprint footprint_;
};

class ArrayChecks {
 public:
  // `required_scratch` is what every call must bring, or 0.
  ArrayChecks(const ArrayRule& in, const ArrayRule& out, bool in_place, std::size_t required_scratch)
      : in_(in),
        out_(out),
        in_place_(in_place),
        either_type_(in_place && in.is_real() != out.is_real() ? ANYFFT_HOLDS_REAL | ANYFFT_HOLDS_COMPLEX
                                                               : 0),
        required_scratch_(required_scratch),
        allowed_gaps_(in_place ? Gaps{0, 0} : colliding_gaps(in.footprint(), out.footprint()).others()) {}

  [[nodiscard]] const ArrayRule& in() const { return in_; }
  [[nodiscard]] const ArrayRule& out() const { return out_; }

  // For a plan with one type of real, no split side and no required scratch: true only if check() would pass
  // for arrays of the right types.
  [[nodiscard]] bool accepts(const void* in, const void* out) const {
    const std::uintptr_t both = reinterpret_cast<std::uintptr_t>(in) | reinterpret_cast<std::uintptr_t>(out);
    return in != nullptr && out != nullptr && (both & (in_.real_bytes() - 1)) == 0 &&
           allowed_gaps_.contains(gap_between(in, out));
  }
  [[nodiscard]] bool accepts(const anyfft_array& in, const anyfft_array& out, bool one_array) const {
    return in_.has_type(in) && out_.has_type(out) && (in_place_ || !one_array) && accepts(in.data, out.data);
  }

  // A call with one array passes it twice, with `one_array`.
  void check(const anyfft_array& in, const anyfft_array& out, bool one_array, const void* scratch) const {
    if (one_array && !in_place_) refuse("placement", "is out_of_place, but the call has only one array");
    in_.check("in", in, either_type_);
    out_.check("out", out, either_type_);
    if (!in_place_) {
      refuse_shared(in.data, out.data);
    } else if (in.data != out.data || (out_.is_split() && in.imag != out.imag)) {
      refuse("placement", "is in_place, but the call has two different arrays");
    }
    if (in_.is_split() || out_.is_split()) check_split(in, out);
    if (required_scratch_ != 0 && scratch == nullptr) [[unlikely]] {
      refuse("scratch", "is a null pointer, but the plan was made with external_scratch and needs " +
                            std::to_string(required_scratch_) + " bytes");
    }
  }

 private:
  [[noreturn, gnu::cold]] static void refuse(const char* parameter, std::string_view reason) {
    throw error(errc::invalid_argument, parameter, reason);
  }

  [[nodiscard]] bool shares_memory(const ArrayRule& rule, const void* array, const void* out) const {
    return collide(rule.footprint(), out_.footprint(), gap_between(array, out));
  }

  void refuse_shared(const void* in, const void* out) const {
    if (shares_memory(in_, in, out) && !in_.is_empty() && !out_.is_empty()) {
      refuse("placement", "is out_of_place, but the input and the output share memory");
    }
  }

  void check_split(const anyfft_array& in, const anyfft_array& out) const {
    if (out_.is_split() && shares_memory(out_, out.imag, out.data)) {
      refuse("out", "has its real and imaginary parts in the same memory");
    }
    if (in_place_) return;
    if (in_.is_split()) refuse_shared(in.imag, out.data);
    if (out_.is_split()) refuse_shared(in.data, out.imag);
    if (in_.is_split() && out_.is_split()) refuse_shared(in.imag, out.imag);
  }

  ArrayRule in_, out_;
  bool in_place_;
  std::uint32_t either_type_;  // One array holds the reals and then the bins, so it may have either type.
  std::size_t required_scratch_;
  Gaps allowed_gaps_;
};

}  // namespace anyfft::detail
