#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "os/fork.hpp"

namespace anyfft::detail {

// Shared values, bounded in number and in bytes; the least recently used goes first. Thread-safe.
// Lookup is linear, but looks only at the values that were inserted with the same hint. Make caches with
// `new` and never delete them, so that they outlive exit handlers.
template <class Value>
class LruCache {
 public:
  LruCache(std::size_t max_entries, std::size_t max_bytes)
      : max_entries_(max_entries), max_bytes_(max_bytes) {}

  template <class Matches>
  std::shared_ptr<Value> find(const Matches& matches, std::int64_t hint = 0) {
    const std::lock_guard lock(os::fork_safe_mutex());
    const auto found = std::find_if(entries_.rbegin(), entries_.rend(), [&](const Entry& entry) {
      return entry.hint == hint && matches(*entry.value);
    });
    if (found == entries_.rend()) return nullptr;
    std::rotate(found.base() - 1, found.base(), entries_.end());
    return entries_.back().value;
  }

  // `room` lowers the bound on bytes for this once.
  void insert(std::shared_ptr<Value> value, std::size_t bytes, std::size_t room = SIZE_MAX,
              std::int64_t hint = 0) {
    room = std::min(room, max_bytes_);
    if (bytes > room) return;
    std::vector<Entry> evicted;  // Destroyed after the lock is released.
    const std::lock_guard lock(os::fork_safe_mutex());
    while (!entries_.empty() && (entries_.size() >= max_entries_ || bytes_ + bytes > room)) {
      bytes_ -= evicted.emplace_back(std::move(entries_.front())).bytes;
      entries_.erase(entries_.begin());
    }
    entries_.push_back({std::move(value), bytes, hint});
    bytes_ += bytes;
  }

  void clear() {
    std::vector<Entry> evicted;
    const std::lock_guard lock(os::fork_safe_mutex());
    evicted.swap(entries_);
    bytes_ = 0;
  }

 private:
  struct Entry {
    std::shared_ptr<Value> value;
    std::size_t bytes;
    std::int64_t hint;
  };

  std::size_t max_entries_, max_bytes_;
  std::size_t bytes_ = 0;
  std::vector<Entry> entries_;  // The most recently used is last.
};

}  // namespace anyfft::detail
