// The C API's record of each thread's last failure.
#include <anyfft/anyfft.h>

#include <array>
#include <cstdio>

namespace {

// Plain arrays need no memory when none is left, and no destructor, so they work in exit handlers too.
struct Failure {
  std::array<char, 128> parameter;
  std::array<char, 4096> message;
  int reason_start;
};

thread_local Failure last{};

}  // namespace

anyfft_status anyfft_set_error(anyfft_status status, const char* parameter, const char* reason) {
  Failure next{};  // The arguments may point into the last one.
  (void)std::snprintf(next.parameter.data(), next.parameter.size(), "%s",
                      parameter != nullptr ? parameter : "");
  next.reason_start =
      std::snprintf(next.message.data(), next.message.size(), "anyfft: %s: ", next.parameter.data());
  (void)std::snprintf(&next.message[next.reason_start], next.message.size() - next.reason_start, "%s",
                      reason != nullptr ? reason : "");
  last = next;
  return status;
}

const char* anyfft_error_message() { return last.message.data(); }
const char* anyfft_error_parameter() { return last.parameter.data(); }
const char* anyfft_error_reason() { return &last.message[last.reason_start]; }
