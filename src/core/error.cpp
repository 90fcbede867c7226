#include <anyfft/error.hpp>

namespace anyfft {
namespace {

constexpr std::string_view prefix = "anyfft: ";
constexpr std::string_view separator = ": ";

}  // namespace

error::error(errc code, std::string_view parameter, std::string_view reason)
    : std::runtime_error(std::string(prefix).append(parameter).append(separator).append(reason)),
      code_(code),
      parameter_size_(parameter.size()) {}

std::string_view error::parameter() const noexcept { return {what() + prefix.size(), parameter_size_}; }

std::string_view error::reason() const noexcept {
  return what() + prefix.size() + parameter_size_ + separator.size();
}

}  // namespace anyfft
