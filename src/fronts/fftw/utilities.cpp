// Memory, and the names that programs read or only look for.
#include <cstdint>

#include "os/memory.hpp"
#include "precision.hpp"

using namespace ANYFFT_FFTW_NAMESPACE;

namespace {

void* allocate(std::size_t count, std::size_t size) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) return nullptr;
  return anyfft::detail::os::allocate_aligned(bytes, 64);
}

}  // namespace

void* FFTW(malloc)(std::size_t bytes) { return allocate(bytes, 1); }
Real* FFTW(alloc_real)(std::size_t count) { return static_cast<Real*>(allocate(count, sizeof(Real))); }
Complex* FFTW(alloc_complex)(std::size_t count) {
  return static_cast<Complex*>(allocate(count, sizeof(Complex)));
}
void FFTW(free)(void* memory) { anyfft::detail::os::free_aligned(memory); }
int FFTW(alignment_of)(Real* address) { return reinterpret_cast<std::uintptr_t>(address) % 16; }

// A program holds copies of these, of the sizes that they had in the FFTW it was linked with. So they are
// short.
const char FFTW(version)[] = "fftw-3.3.11-anyfft";
const char FFTW(cc)[] = "";
const char FFTW(codelet_optim)[] = "";

// Not in fftw3.h.
#pragma GCC visibility push(default)
extern "C" {

// GROMACS takes FFTW to be vectorised if these link.
int FFTW(have_simd_sse2)() { return 1; }
int FFTW(have_simd_avx)() { return 1; }
int FFTW(have_simd_avx2)() { return 1; }

// Bindings use the hooks to lock the planner, which needs no lock here.
void FFTW(set_planner_hooks)(void (* /*before*/)(), void (* /*after*/)()) {}
}
#pragma GCC visibility pop
