/* A cosine whose spectrum is known, for the programs of this folder. */
#pragma once

#include <math.h>

enum { length = 24, frequency = 5 };

static inline void make_wave(double* wave) {
  for (int i = 0; i < length; ++i) wave[i] = cos(2 * M_PI * frequency * i / length);
}

/* Takes the real and imaginary parts of length / 2 + 1 bins. */
static inline int is_its_spectrum(const double* bins) {
  double error = 0;
  for (int i = 0; i < length + 2; ++i) error += fabs(bins[i] - (i == 2 * frequency ? length / 2 : 0));
  return error < 1e-11;
}
