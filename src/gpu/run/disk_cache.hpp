#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace anyfft::detail::gpu {

// Compiled kernels in files, shared by any number of processes without a lock. An entry appears whole, by
// renaming, and holds its key and a checksum. Whatever goes wrong with the disk is a miss, never an error.
class DiskCache {
 public:
  static constexpr std::uintmax_t default_bytes = std::uintmax_t{256} << 20;

  // An empty path switches the cache off.
  explicit DiskCache(std::filesystem::path directory, std::uintmax_t max_bytes = default_bytes)
      : directory_(std::move(directory)), max_bytes_(max_bytes) {}

  // ANYFFT_CACHE_DIR, unless that is "off"; else anyfft/ in the user's cache directory.
  static std::filesystem::path default_directory();

  [[nodiscard]] std::optional<std::string> find(std::string_view key) const;
  void store(std::string_view key, std::string_view value) const;

 private:
  [[nodiscard]] std::filesystem::path path_of(std::string_view key) const;

  std::filesystem::path directory_;
  std::uintmax_t max_bytes_;
};

}  // namespace anyfft::detail::gpu
