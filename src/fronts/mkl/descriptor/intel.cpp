#include "fronts/mkl/descriptor/intel.hpp"

#include <array>
#include <string_view>

#include "os/libraries.hpp"

namespace anyfft::detail::descriptor {

void* intels_function(const char* name) {
  if (void* const function = os::next_definition(name)) return function;
  static constexpr std::array<std::string_view, 3> intels{"libmkl_rt", "libmkl_intel_", "libmkl_gf_"};
  // Only Intel's library has this function, whereas those of mklroot can be loaded under its names.
  static constinit os::LibrarySearch search(intels, "dgemm_");
  void* const library = search.find();
  return library != nullptr ? os::find_symbol(library, name) : nullptr;
}

}  // namespace anyfft::detail::descriptor
