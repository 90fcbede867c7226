/* Bears the traces of a library that was linked in: a FUNCTION's name or a CONSTANT. The toolchain has no
 * static FFTW or oneMKL. Exits with 7 if nothing is preloaded. */
#include <stdio.h>
#include <stdlib.h>

#ifndef FUNCTION
#define FUNCTION transform
#endif
#ifndef CONSTANT
#define CONSTANT "done"
#endif

void FUNCTION(void) { puts(CONSTANT); }

int main(void) {
  FUNCTION();
  return getenv("LD_PRELOAD") == NULL ? 7 : 1;
}
