/* Stands in for the header of oneMKL 2026.2: the toolchain's, with the names that are deprecated there. */
#define DFTI_INPUT_STRIDES DFTI_INPUT_STRIDES __attribute__((deprecated))
#define DFTI_OUTPUT_STRIDES DFTI_OUTPUT_STRIDES __attribute__((deprecated))
#define DFTI_INPUT_DISTANCE DFTI_INPUT_DISTANCE __attribute__((deprecated))
#define DFTI_OUTPUT_DISTANCE DFTI_OUTPUT_DISTANCE __attribute__((deprecated))

#include_next <mkl_dfti.h>

#undef DFTI_INPUT_STRIDES
#undef DFTI_OUTPUT_STRIDES
#undef DFTI_INPUT_DISTANCE
#undef DFTI_OUTPUT_DISTANCE
