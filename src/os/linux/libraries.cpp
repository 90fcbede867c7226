#include "os/libraries.hpp"

#include <dlfcn.h>
#include <link.h>

#include <string>
#include <vector>

#include "os/files.hpp"
#include "os/fork.hpp"

namespace anyfft::detail::os {
namespace {

// dl_iterate_phdr() takes a lock that glibc does not free in a forked child. So no fork may come while we
// hold it, and a child, in which any of its parent's threads may have left it locked, must do without.
bool may_ask_loader() { return fork_generation() == 0; }

// Calls `visit` on each loaded library until it returns false.
template <class Visit>
void ask_loader(Visit visit) {
  const std::lock_guard lock(fork_safe_mutex());
  dl_iterate_phdr([](dl_phdr_info* library, std::size_t /*size*/,
                     void* context) { return (*static_cast<Visit*>(context))(*library) ? 0 : 1; },
                  &visit);
}

// Changes when the list of libraries has to be read again. Never 0.
std::int64_t list_version() {
  if (!may_ask_loader()) return -std::int64_t{fork_generation()};
  std::int64_t loads = 0;
  ask_loader([&](const dl_phdr_info& library) {
    loads = static_cast<std::int64_t>(library.dlpi_adds);
    return false;
  });
  return loads + 1;
}

std::vector<std::string> mapped_files() {
  std::vector<std::string> paths;
  const std::string maps = read_file("/proc/self/maps");
  for (const std::string_view line : split(maps, '\n')) {
    if (const std::size_t start = line.find('/'); start != std::string_view::npos)
      paths.emplace_back(line.substr(start));
  }
  return paths;
}

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> paths;
  if (may_ask_loader()) {
    ask_loader([&](const dl_phdr_info& library) {
      paths.emplace_back(library.dlpi_name);
      return true;
    });
  } else if (_r_debug.r_state == r_debug::RT_CONSISTENT) {  // dlopen() aborts after a fork in mid-load.
    paths = mapped_files();
  }
  return paths;
}

}  // namespace

void* open_library(const char* name) { return dlopen(name, RTLD_NOW | RTLD_LOCAL); }

void* find_symbol(void* library, const char* name) { return dlsym(library, name); }

void* next_definition(const char* name) { return dlsym(RTLD_NEXT, name); }

bool are_in_one_library(const void* symbol, const void* other) {
  Dl_info first{}, second{};
  dladdr(symbol, &first);
  dladdr(other, &second);
  return first.dli_fbase == second.dli_fbase;
}

void* LibrarySearch::find() {
  if (void* library = found_) return library;
  const std::int64_t version = list_version();
  if (version == searched_version_) return found_;
  for (const std::string& path : loaded_libraries()) {
    if (!has_name(std::string_view(path).substr(path.rfind('/') + 1))) continue;
    void* const library = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    if (dlsym(library, symbol_) != nullptr) return found_ = library;
    dlclose(library);
  }
  searched_version_ = version;
  return nullptr;
}

}  // namespace anyfft::detail::os
