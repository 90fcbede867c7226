#include "os/libraries.hpp"

#include <array>
#include <string>
#include <vector>

#include "os/windows/api.hpp"

// It needs <windows.h> first.
#include <psapi.h>

namespace anyfft::detail::os {
namespace {

// Changes when a library is loaded or unloaded. Never 0.
std::int64_t list_version() {
  static constinit std::atomic<std::int64_t> version{1};
  using Notice = void (*)(ULONG reason, const void* facts, void* context);
  using Subscribe = LONG (*)(ULONG flags, Notice notice, void* context, void** subscription);
  // Not a guarded static: the loader's lock is taken in here, and its holder may be waiting for the guard.
  if (static constinit std::atomic_flag subscribed; !subscribed.test_and_set()) {
    const Notice notice = [](ULONG /*reason*/, const void* /*facts*/, void* /*context*/) { ++version; };
    void* subscription = nullptr;
    reinterpret_cast<Subscribe>(find_symbol(GetModuleHandleW(L"ntdll.dll"), "LdrRegisterDllNotification"))(
        0, notice, nullptr, &subscription);
  }
  return version;
}

std::vector<HMODULE> loaded_libraries() {
  std::vector<HMODULE> libraries;
  DWORD bytes = 0;
  EnumProcessModules(GetCurrentProcess(), nullptr, 0, &bytes);
  libraries.resize(bytes / sizeof(HMODULE));
  EnumProcessModules(GetCurrentProcess(), libraries.data(), bytes, &bytes);
  return libraries;
}

// In lower case, and starting with "lib" whether the file's does or not.
std::string name_of(HMODULE library) {
  std::array<char, MAX_PATH> name{};
  GetModuleBaseNameA(GetCurrentProcess(), library, name.data(), name.size());
  const std::string lower = _strlwr(name.data());
  return lower.starts_with("lib") ? lower : "lib" + lower;
}

// Keeps it loaded until FreeLibrary(). Null if it has been unloaded meanwhile.
HMODULE hold(HMODULE listed) {
  HMODULE library = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, reinterpret_cast<const wchar_t*>(listed),
                     &library);
  return library;
}

}  // namespace

// Only the first search has the folders that the program added, as PyTorch does, and only the second has
// PATH.
void* open_library(const char* name) {
  const auto added = LoadLibraryExA(name, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  return added != nullptr ? added : LoadLibraryA(name);
}

void* find_symbol(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

// Each import names its DLL, so no library stands before another.
void* next_definition(const char* /*name*/) { return nullptr; }

void* LibrarySearch::find() {
  if (void* library = found_) return library;
  const std::int64_t version = list_version();
  if (version == searched_version_) return found_;
  for (const auto listed : loaded_libraries()) {
    if (listed == nullptr || !has_name(name_of(listed))) continue;
    const auto library = hold(listed);
    if (library == nullptr) continue;
    if (find_symbol(library, symbol_) != nullptr) return found_ = library;
    FreeLibrary(library);
  }
  searched_version_ = version;
  return nullptr;
}

}  // namespace anyfft::detail::os
