// What a pool of threads needs: to start and end them, to let them sleep, and to know their priority.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

#include "os/cpus.hpp"

namespace anyfft::detail::os {

class Thread {
 public:
  using Body = void* (*)(void* argument);

  // Returns false if the system has no more threads. The new one leaves the program's signals to the
  // program's own threads, and has the caller's priority. It starts on `cpus`: it could not move
  // there while a caller that is bound to one CPU keeps that busy.
  bool start(Body body, void* argument, const CpuSet& cpus);

  // Waits for the thread to end, unless none was started or it is the caller. Never on Windows, where
  // the caller may hold the loader's lock, which a thread needs to end.
  void join();

 private:
#ifdef _WIN32
  Body body_ = nullptr;
  void* argument_ = nullptr;
#else
  std::uintptr_t handle_ = 0;
#endif
};

// Sleeps if `word` holds `value`, until wake_all(word) or the timeout. May return early.
void sleep_while(const std::atomic<int>& word, int value, std::chrono::nanoseconds timeout);
void wake_all(std::atomic<int>& word);

// How the scheduler ranks a thread.
struct Priority {
  static Priority of_this_thread();

  // Whether the threads that it starts get it too.
  [[nodiscard]] bool is_inherited() const;

  bool operator==(const Priority&) const = default;

  int policy = 0, real_time_level = 0, nice = 0;
};

}  // namespace anyfft::detail::os
