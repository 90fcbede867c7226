// Runs beside a copy of libanyfft, and no libanyfft_sycl. Exits with 0 if the SYCL engine says what it lacks.
#include <anyfft/anyfft.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  const anyfft_axis axis = {8, 1, 1};
  anyfft_problem problem = ANYFFT_PROBLEM_INIT;
  problem.rank = 1;
  problem.axes = &axis;
  anyfft_options options = ANYFFT_OPTIONS_INIT;
  options.engine = ANYFFT_ENGINE_SYCL;
  options.queue = &options;  // Only libanyfft_sycl would look at it.
  anyfft_plan* plan = NULL;
  const anyfft_status status = anyfft_plan_create(&problem, &options, &plan);
  puts(anyfft_error_message());
  return status != ANYFFT_UNAVAILABLE || strstr(anyfft_error_reason(), "libanyfft_sycl") == NULL;
}
