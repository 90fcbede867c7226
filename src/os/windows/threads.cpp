#include "os/threads.hpp"

#include <process.h>

#include "os/windows/api.hpp"

// Whether the process is exiting. Windows has then ended its other threads, whatever locks they held.
extern "C" BOOLEAN RtlDllShutdownInProgress();

namespace anyfft::detail::os {

bool Thread::start(Body body, void* argument, const CpuSet& cpus) {
  if (RtlDllShutdownInProgress() != 0) return false;
  body_ = body;
  argument_ = argument;
  const auto run = [](void* self) -> unsigned {
    static_cast<Thread*>(self)->body_(static_cast<Thread*>(self)->argument_);
    return 0;
  };
  const std::uintptr_t number = _beginthreadex(nullptr, 0, run, this, CREATE_SUSPENDED, nullptr);
  auto* const thread = reinterpret_cast<HANDLE>(number);  // NOLINT(performance-no-int-to-ptr)
  if (thread == nullptr) return false;
  bind_thread(thread, cpus);
  SetThreadPriority(thread, GetThreadPriority(GetCurrentThread()));
  ResumeThread(thread);
  CloseHandle(thread);
  return true;
}

void Thread::join() {}

void sleep_while(const std::atomic<int>& word, int value, std::chrono::nanoseconds timeout) {
  WaitOnAddress(const_cast<std::atomic<int>*>(&word), &value, sizeof value,
                static_cast<DWORD>(std::chrono::ceil<std::chrono::milliseconds>(timeout).count()));
}

void wake_all(std::atomic<int>& word) {
  if (RtlDllShutdownInProgress() == 0) WakeByAddressAll(&word);
}

Priority Priority::of_this_thread() { return {.nice = -GetThreadPriority(GetCurrentThread())}; }

bool Priority::is_inherited() const { return true; }

}  // namespace anyfft::detail::os
