// Shared libraries: those that we load, and those that the program has.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <span>
#include <string_view>

// Marks a definition that another in the same library replaces. No DLL has two, and none exports a weak one.
#ifdef _WIN32
#define ANYFFT_REPLACEABLE
#else
#define ANYFFT_REPLACEABLE [[gnu::weak]]
#endif

namespace anyfft::detail::os {

// A shared library that stays loaded, or null.
void* open_library(const char* name);

// With a null `library`, looks in the program and in all that it has loaded globally.
void* find_symbol(void* library, const char* name);

// The definition of a function in the libraries that were loaded after the caller's, or null.
void* next_definition(const char* name);

bool are_in_one_library(const void* symbol, const void* other);  // Linux only.

// Looks for a library that the program may have loaded, even privately, as Python loads its extensions. Loads
// nothing. Thread-safe.
class LibrarySearch {
 public:
  // For the first library that defines `symbol`, and whose file name starts with one of `names`. A DLL's may
  // lack their "lib".
  constexpr LibrarySearch(std::span<const std::string_view> names, const char* symbol)
      : names_(names), symbol_(symbol) {}

  // The library, which then stays loaded, or null. Cheap unless the program has loaded something since the
  // last call. A forked child looks only once.
  void* find();

 private:
  [[nodiscard]] bool has_name(std::string_view file) const {
    return std::ranges::any_of(names_, [&](std::string_view name) { return file.starts_with(name); });
  }

  std::span<const std::string_view> names_;
  const char* symbol_;
  std::atomic<void*> found_{nullptr};
  std::atomic<std::int64_t> searched_version_{0};
};

}  // namespace anyfft::detail::os
