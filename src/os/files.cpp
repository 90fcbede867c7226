#include "os/files.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>

namespace anyfft::detail::os {

// On Windows, std::filesystem would take the path for UTF-8, and fopen() does not.
bool is_regular_file(const char* path) {
  struct stat facts{};
  return stat(path, &facts) == 0 && (facts.st_mode & S_IFMT) == S_IFREG;
}

std::string read_file(const std::string& path) {
  const File file = open_file(path.c_str(), "r");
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
