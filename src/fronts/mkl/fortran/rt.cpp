// For a program that did not choose its integers by linking one of our other two libraries. They are those of
// the interface layer that it has loaded. With none, they are those that the environment names.
#include <algorithm>
#include <array>
#include <cctype>
#include <string_view>

#include "fronts/mkl/descriptor/intel.hpp"
#include "fronts/mkl/fortran/integers.hpp"
#include "os/environment.hpp"
#include "os/libraries.hpp"

namespace anyfft::detail::fortran {
namespace {

using Names = std::array<std::string_view, 4>;
constexpr Names ilp64_names{"libmkl_intel_ilp64", "libmkl_gf_ilp64", "libanyfft_mkl_ilp64",
                            "libanyfft_fortran_ilp64"};
constexpr Names lp64_names{"libmkl_intel_lp64", "libmkl_gf_lp64", "libanyfft_mkl_lp64",
                           "libanyfft_fortran_lp64"};
constinit os::LibrarySearch ilp64_layer(ilp64_names, "dfti_create_descriptor_1d_");
constinit os::LibrarySearch lp64_layer(lp64_names, "dfti_create_descriptor_1d_");

// The value may be in either case, and have "GNU" beside it.
bool environment_asks_for_ilp64() {
  const auto upper = [](unsigned char letter) { return std::toupper(letter); };
  return !std::ranges::search(os::environment("MKL_INTERFACE_LAYER"), std::string_view("ILP64"), {}, upper,
                              upper)
              .empty();
}

// Intel's libmkl_rt loads its layer in the first call, having heeded mkl_set_interface_layer() and the
// environment.
void make_intel_load_its_layer() {
  using Routine = int(const std::int64_t* status, const std::int64_t* error_class);
  constexpr std::int64_t zero = 0;  // In either size.
  if (void* const routine = descriptor::intels_function("dfti_error_class_external_"))
    reinterpret_cast<Routine*>(routine)(&zero, &zero);
}

Integers find_integers() {
  make_intel_load_its_layer();
  if (ilp64_layer.find() != nullptr) return Integers::ilp64();
  return lp64_layer.find() == nullptr && environment_asks_for_ilp64() ? Integers::ilp64() : Integers::lp64();
}

}  // namespace

Integers mkl_integers() {
  static const Integers integers = find_integers();
  return integers;
}

}  // namespace anyfft::detail::fortran
