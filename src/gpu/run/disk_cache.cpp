#include "gpu/run/disk_cache.hpp"

#include <algorithm>
#include <fstream>
#include <random>
#include <tuple>
#include <vector>

#include "os/cache_folder.hpp"

namespace anyfft::detail::gpu {
namespace {

namespace fs = std::filesystem;

// Each folder keeps to its share of the limit, so a store looks through only that one.
constexpr std::uint64_t folders = 64;
constexpr const char* extension = ".anyfft-kernel";

// FNV-1a.
std::uint64_t hash(std::string_view bytes) {
  std::uint64_t state = 0xcbf29ce484222325;
  for (const char byte : bytes) state = (state ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return state;
}

std::string header(std::string_view key, std::string_view value) {
  std::string checksum = std::to_string(hash(value));
  checksum.resize(20, ' ');
  return checksum.append(key).append(1, '\0');
}

// The least recently used go first. That includes what a writer left when it was killed.
void prune(const fs::path& folder, std::uintmax_t max_bytes) {
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> files;
  std::error_code failure, gone;
  for (fs::directory_iterator file(folder, failure), end; !failure && file != end; file.increment(failure)) {
    const std::uintmax_t size = file->file_size(gone);
    if (!gone && file->path().extension() == extension) {
      files.emplace_back(file->last_write_time(gone), size, file->path());
    }
  }
  std::ranges::sort(files, std::greater{});
  std::uintmax_t total = 0;
  for (const auto& [time, size, path] : files) {
    total += size;
    if (total > max_bytes) fs::remove(path, gone);
  }
}

}  // namespace

fs::path DiskCache::default_directory() { return os::cache_folder(); }

fs::path DiskCache::path_of(std::string_view key) const {
  const std::uint64_t name = hash(key);
  return directory_ / std::to_string((name ^ (name >> 32)) % folders) / (std::to_string(name) + extension);
}

std::optional<std::string> DiskCache::find(std::string_view key) const {
  if (directory_.empty()) return std::nullopt;
  const fs::path path = path_of(key);
  std::error_code failure;
  const std::uintmax_t size = fs::file_size(path, failure);
  const std::size_t header_size = header(key, "").size();
  if (failure || size < header_size || size > max_bytes_) return std::nullopt;

  std::string entry(size, '\0');
  std::ifstream(path, std::ios::binary).read(entry.data(), static_cast<std::streamsize>(size));
  std::string value = entry.substr(header_size);
  if (!entry.starts_with(header(key, value))) return std::nullopt;
  fs::last_write_time(path, fs::file_time_type::clock::now(), failure);
  return value;
}

void DiskCache::store(std::string_view key, std::string_view value) const {
  if (directory_.empty()) return;
  const fs::path path = path_of(key);
  fs::path draft = path;
  draft.replace_extension(std::to_string(std::random_device()()) + extension);
  std::error_code failure;
  fs::create_directories(path.parent_path(), failure);

  std::ofstream file(draft, std::ios::binary);
  file << header(key, value) << value;
  file.close();
  if (file) fs::rename(draft, path, failure);
  fs::remove(draft, failure);
  prune(path.parent_path(), max_bytes_ / folders);
}

}  // namespace anyfft::detail::gpu
