// Intel's own library, for the handles that it made.
#pragma once

namespace anyfft::detail::descriptor {

// The function of that name in a library that the program has beside the caller's, or null.
void* intels_function(const char* name);

}  // namespace anyfft::detail::descriptor
