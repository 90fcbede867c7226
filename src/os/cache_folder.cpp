#include "os/cache_folder.hpp"

#include <cstdlib>
#include <string>

#include "os/environment.hpp"

namespace anyfft::detail::os {
namespace {

using std::filesystem::path;

#ifdef _WIN32
// In UTF-16, since the narrow environment has only the characters of the system's code page.
path path_in(std::string_view variable) {
  const wchar_t* const value = _wgetenv(std::wstring(variable.begin(), variable.end()).c_str());
  return value != nullptr ? value : L"";
}

path users_caches() { return path_in("LOCALAPPDATA"); }
#else
path path_in(const char* variable) { return environment(variable); }

path users_caches() {
  if (path caches = path_in("XDG_CACHE_HOME"); !caches.empty()) return caches;
  const path home = path_in("HOME");
  return home.empty() ? home : home / ".cache";
}
#endif

}  // namespace

path cache_folder() {
  if (const path given = path_in("ANYFFT_CACHE_DIR"); !given.empty()) return given == "off" ? path() : given;
  const path caches = users_caches();
  return caches.empty() ? caches : caches / "anyfft";
}

}  // namespace anyfft::detail::os
