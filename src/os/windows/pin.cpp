// A DLL that links this is never unloaded, as with -z nodelete on Linux. Workers outlive a FreeLibrary(), and
// waiting for them there would deadlock: a thread needs the loader's lock to end.
#include "os/windows/api.hpp"

extern "C" [[gnu::constructor]] void pin_this_library() {
  HMODULE library = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                     reinterpret_cast<const wchar_t*>(&pin_this_library), &library);
}
