#include "guest/trap.hpp"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>

namespace anyfft::guest {

void run_with_trap(const Transform& transform, const std::function<void()>& visit) {
  const std::size_t bytes = transform.rows.points() * sizeof(Complex);
  void* const out = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(out, MAP_FAILED);
  static std::function<void()> on_fault;
  on_fault = [&] {
    visit();
    mprotect(out, bytes, PROT_READ | PROT_WRITE);
  };
  struct sigaction action{}, before{};
  action.sa_handler = [](int /*signal*/) { on_fault(); };
  sigaction(SIGSEGV, &action, &before);
  EXPECT_TRUE(transform.is_right(static_cast<Complex*>(out)));
  sigaction(SIGSEGV, &before, nullptr);
  munmap(out, bytes);
}

bool visit_worker(const Transform& transform, const std::function<void()>& visit) {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<bool> came = false;
  run_with_trap(transform, [&] {
    if (std::this_thread::get_id() != caller && !came.exchange(true)) visit();
    for (int looks = 0; looks < 30000 && !came; ++looks)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  });
  return came;
}

}  // namespace anyfft::guest
