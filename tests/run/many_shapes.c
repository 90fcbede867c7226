/* Runs more shapes than a report has rows, in a parent and its forked child at once. */
#include <fftw3.h>
#include <sys/wait.h>
#include <unistd.h>

enum { longest = 32, most = 600 };

int main(void) {
  static fftw_complex data[longest * most];
  const pid_t child = fork();
  for (int n = 2; n <= longest; ++n) {
    for (int count = 1; count <= most; ++count) {
      fftw_plan plan =
          fftw_plan_many_dft(1, &n, count, data, NULL, 1, n, data, NULL, 1, n, -1, FFTW_ESTIMATE);
      fftw_execute(plan);
      fftw_destroy_plan(plan);
    }
  }
  int status = 0;
  if (child != 0) waitpid(child, &status, 0);
  return status != 0;
}
