#include "os/environment.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>

namespace anyfft::detail::os {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): the library never sets one.
  return value != nullptr ? value : "";
}

int leading_count(std::string_view value) {
  value.remove_prefix(std::min(value.size(), value.find_first_not_of(" =")));
  int count = 0;
  std::from_chars(value.data(), value.data() + value.size(), count);
  return std::max(count, 0);
}

}  // namespace anyfft::detail::os
