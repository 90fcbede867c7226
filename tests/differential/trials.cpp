#include "differential/trials.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iostream>
#include <new>

#include "differential/fenced_memory.hpp"

namespace anyfft::verify {
namespace {

constexpr int most_failures = 5;

struct Progress {
  int done = 0;
  Trial before, current;
};

[[noreturn]] void run_in_child(Progress& progress, int count, const std::function<void(Trial&)>& attempt) {
  const rlimit no_core_dump{};
  setrlimit(RLIMIT_CORE, &no_core_dump);
  for (; progress.done < count && progress.current.tally.failed < most_failures; ++progress.done) {
    progress.before = progress.current;
    try {
      attempt(progress.current);
    } catch (const std::exception& difference) {
      std::cerr << "Trial " << progress.done << ": " << difference.what() << '\n';
      ++progress.current.tally.failed;
    }
    progress.current.intel_crashed = false;
  }
  _exit(0);
}

}  // namespace

const DftiLibrary& ours() {
  static const DftiLibrary library("libanyfft_dfti.so");
  return library;
}

const DftiLibrary& intels() {
  static const DftiLibrary library("libmkl_rt.so.2");
  return library;
}

Tally run_trials(const Trial& first, int count, const std::function<void(Trial&)>& attempt) {
  const FencedMemory shared(sizeof(Progress), MAP_SHARED);
  Progress& progress = *new (shared.data()) Progress{0, first, first};
  while (true) {
    std::cout.flush();
    const pid_t child = fork();
    if (child == 0) run_in_child(progress, count, attempt);
    int status = -1;
    if (child < 0 || waitpid(child, &status, 0) != child) throw std::runtime_error("no child process");
    if (!progress.current.intel_is_computing) {
      if (status == 0) return progress.current.tally;
      std::cerr << "Trial " << progress.done << " ended its process with the status " << status << '\n';
      ++progress.current.tally.failed;
      return progress.current.tally;
    }
    progress.current = progress.before;
    progress.current.intel_crashed = true;
  }
}

}  // namespace anyfft::verify
