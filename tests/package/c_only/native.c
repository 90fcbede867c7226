/* Exits with 0 if a C program gets a right transform, and an error that names its parameter. */
#include <anyfft/anyfft.h>
#include <string.h>

int main(void) {
  const double signal[] = {2, 3, -1, 4}, expected[] = {8, 0, 3, 1, -6, 0};
  double bins[6] = {0};
  const int64_t length = 4;
  anyfft_axis axes[2];
  anyfft_problem problem = ANYFFT_PROBLEM_INIT;
  problem.kind = ANYFFT_REAL_FORWARD;
  anyfft_plan* plan = NULL;
  int wrong = anyfft_dense(&problem, 1, &length, 1, axes) || anyfft_plan_create(&problem, NULL, &plan) ||
              anyfft_execute(plan, signal, bins, NULL);
  for (int i = 0; i < 6; ++i) wrong |= bins[i] != expected[i];
  wrong |= anyfft_execute(plan, signal, NULL, NULL) != ANYFFT_INVALID_ARGUMENT ||
           strcmp(anyfft_error_parameter(), "out") != 0;
  anyfft_plan_destroy(plan);
  return wrong;
}
