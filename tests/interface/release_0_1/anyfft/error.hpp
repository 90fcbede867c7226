#pragma once

#include <anyfft/export.hpp>
#include <stdexcept>
#include <string>
#include <string_view>

namespace anyfft {

enum class errc {
  invalid_argument,  // Every engine refuses this request.
  out_of_memory,     // Host or device memory does not hold the tables or the scratch.
  unsupported,       // A valid request that the chosen engine cannot serve.
  unavailable,       // The engine's driver, compiler or device is missing.
  device_failure,    // The device or its driver reported a fault.
};

// The one exception that the native API throws. what() reads "anyfft: <parameter>: <reason>".
class ANYFFT_API error : public std::runtime_error {
 public:
  error(errc code, std::string_view parameter, std::string_view reason);

  [[nodiscard]] errc code() const noexcept { return code_; }
  // What to change, spelled as in the API: "axes[1].length", "out", "engine".
  [[nodiscard]] std::string_view parameter() const noexcept;
  [[nodiscard]] std::string_view reason() const noexcept;

 private:
  errc code_;
  std::size_t parameter_size_;
};

}  // namespace anyfft
