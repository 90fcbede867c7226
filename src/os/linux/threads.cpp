#include "os/threads.hpp"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <csignal>
#include <utility>

namespace anyfft::detail::os {
namespace {

bool is_real_time(int policy) {
  policy &= ~SCHED_RESET_ON_FORK;
  return policy == SCHED_FIFO || policy == SCHED_RR || policy == SCHED_DEADLINE;
}

}  // namespace

bool Thread::start(Body body, void* argument, const CpuSet& cpus) {
  sigset_t blocked, before;
  sigfillset(&blocked);
  for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPROF}) sigdelset(&blocked, own);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  pthread_attr_t on_cpus;
  pthread_attr_init(&on_cpus);
  pthread_attr_setaffinity_np(&on_cpus, cpus.mask().size_bytes(),
                              reinterpret_cast<const cpu_set_t*>(cpus.mask().data()));
  pthread_t thread{};
  // A sandbox may forbid binding, and a container may have lost those CPUs.
  const bool started = pthread_create(&thread, &on_cpus, body, argument) == 0 ||
                       pthread_create(&thread, nullptr, body, argument) == 0;
  pthread_attr_destroy(&on_cpus);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (started) handle_ = thread;
  return started;
}

void Thread::join() {
  const pthread_t thread = std::exchange(handle_, 0);
  if (thread == 0 || pthread_equal(thread, pthread_self()) != 0) return;
  int cancellation = 0;  // A thread that is cancelled here would leave its pool busy.
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
  pthread_join(thread, nullptr);
  pthread_setcancelstate(cancellation, nullptr);
}

void sleep_while(const std::atomic<int>& word, int value, std::chrono::nanoseconds timeout) {
  const timespec time{timeout.count() / std::nano::den, timeout.count() % std::nano::den};
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, value, &time, nullptr, 0);
}

void wake_all(std::atomic<int>& word) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, INT_MAX, nullptr, nullptr, 0);
}

// On Linux these calls are about one thread, whatever their names say.
Priority Priority::of_this_thread() {
  const int policy = sched_getscheduler(0);
  sched_param parameters{};
  if (is_real_time(policy)) sched_getparam(0, &parameters);
  return {policy, parameters.sched_priority, getpriority(PRIO_PROCESS, 0)};
}

bool Priority::is_inherited() const {
  return (policy & SCHED_RESET_ON_FORK) == 0 || (!is_real_time(policy) && nice >= 0);
}

}  // namespace anyfft::detail::os
