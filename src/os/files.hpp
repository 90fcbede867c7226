// The text files in which the kernel describes the process.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace anyfft::detail::os {

// Empty if it cannot be read.
std::string read_file(const std::string& path);

// The parts between separators, without the empty ones.
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace anyfft::detail::os
