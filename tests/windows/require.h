#pragma once

#include <stdio.h>
#include <stdlib.h>

static inline void require(int holds, const char* claim) {
  if (holds) return;
  (void)fputs("False: ", stderr);
  (void)fputs(claim, stderr);
  _exit(1);
}

#define REQUIRE(claim) require(claim, #claim "\n")
