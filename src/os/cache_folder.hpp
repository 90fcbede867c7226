// Where the user's programs keep what they can make again.
#pragma once

#include <filesystem>

namespace anyfft::detail::os {

// The folder that ANYFFT_CACHE_DIR names, or else ours among the user's caches. Empty if there is none, or
// that variable is "off".
std::filesystem::path cache_folder();

}  // namespace anyfft::detail::os
