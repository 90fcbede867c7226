// The C API's failures as exceptions.
#pragma once

#include <anyfft/anyfft.h>

#include <anyfft/export.hpp>
#include <stdexcept>
#include <string>
#include <string_view>

namespace anyfft {
// The C++ API is only headers. This namespace keeps its names apart from those of a release with other
// headers, in a process that has both.
inline namespace v3 {

enum class errc {
  invalid_argument,  // Every engine refuses this request.
  out_of_memory,     // Host or device memory does not hold the tables or the scratch.
  unsupported,       // A valid request that the chosen engine cannot serve.
  unavailable,       // The engine's driver, compiler or device is missing.
  device_failure,    // The device or its driver reported a fault.
};

// The one exception that the C++ API throws. what() reads "anyfft: <parameter>: <reason>".
class ANYFFT_VISIBLE error : public std::runtime_error {
 public:
  error(errc code, std::string_view parameter, std::string_view reason)
      : std::runtime_error(std::string(prefix).append(parameter).append(separator).append(reason)),
        code_(code),
        parameter_size_(parameter.size()) {}

  [[nodiscard]] errc code() const noexcept { return code_; }
  // What to change, spelled as in the API: "axes[1].length", "out", "engine".
  [[nodiscard]] std::string_view parameter() const noexcept {
    return {what() + prefix.size(), parameter_size_};
  }
  [[nodiscard]] std::string_view reason() const noexcept {
    return what() + prefix.size() + parameter_size_ + separator.size();
  }

 private:
  static constexpr std::string_view prefix = "anyfft: ", separator = ": ";

  errc code_;
  std::size_t parameter_size_;
};

}  // namespace v3

namespace detail {

// The codes are in the order of the statuses that follow ANYFFT_OK.
constexpr anyfft_status status_of(errc code) { return static_cast<anyfft_status>(code) + 1; }
constexpr errc code_of(anyfft_status status) { return static_cast<errc>(status - 1); }

[[noreturn]] inline void throw_last_error(anyfft_status status) {
  throw error(code_of(status), anyfft_error_parameter(), anyfft_error_reason());
}

inline void throw_if_failed(anyfft_status status) {
  if (status != ANYFFT_OK) throw_last_error(status);
}

}  // namespace detail
}  // namespace anyfft
