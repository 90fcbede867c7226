#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>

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
    const auto found = std::ranges::find_if(
        entries_, [&](const Entry& entry) { return entry.hint == hint && matches(*entry.value); });
    if (found == entries_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found);
    return found->value;
  }

  // `room` lowers the bound on bytes for this once.
  void insert(std::shared_ptr<Value> value, std::size_t bytes, std::size_t room = SIZE_MAX,
              std::int64_t hint = 0) {
    room = std::min(room, max_bytes_);
    if (bytes > room) return;
    std::list<Entry> evicted;  // Destroyed after the lock is released.
    const std::lock_guard lock(os::fork_safe_mutex());
    entries_.push_front({std::move(value), bytes, hint});
    bytes_ += bytes;
    while (entries_.size() > max_entries_ || bytes_ > room) {
      bytes_ -= entries_.back().bytes;
      evicted.splice(evicted.begin(), entries_, std::prev(entries_.end()));
    }
  }

  void clear() {
    std::list<Entry> evicted;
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
  std::list<Entry> entries_;
};

}  // namespace anyfft::detail
