#include "os/files.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>

namespace anyfft::detail::os {

std::string read_file(const std::string& path) {
  const auto close = [](std::FILE* file) { (void)std::fclose(file); };
  // The thread cannot be cancelled in here, and an exec() in another closes the file.
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rce"));
  std::string text;
  if (file == nullptr) return text;
  std::array<char, 1024> chunk{};
  while (const std::size_t size = std::fread(chunk.data(), 1, chunk.size(), file.get()))
    text.append(chunk.data(), size);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.find(separator));
    if (!part.empty()) parts.push_back(part);
    text.remove_prefix(std::min(text.size(), part.size() + 1));
  }
  return parts;
}

}  // namespace anyfft::detail::os
