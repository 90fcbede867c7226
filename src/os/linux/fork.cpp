#include "os/fork.hpp"

#include <pthread.h>

#include <atomic>

namespace anyfft::detail::os {
namespace {

constinit std::mutex mutex;
constinit std::atomic<unsigned> generation{0};

void before_fork() { mutex.lock(); }
void in_parent() { mutex.unlock(); }
void in_child() {
  ++generation;
  mutex.unlock();
}

[[maybe_unused]] const int registered = pthread_atfork(before_fork, in_parent, in_child);

}  // namespace

std::mutex& fork_safe_mutex() { return mutex; }

unsigned fork_generation() { return generation.load(std::memory_order_relaxed); }

}  // namespace anyfft::detail::os
