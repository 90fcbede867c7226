// A problem on the engine that its options name, with the checks on each call.
#pragma once

#include <anyfft/anyfft.h>

#include <anyfft/detail/array_checks.hpp>
#include <anyfft/plan.hpp>
#include <cstddef>
#include <memory>
#include <string>

#include "api/request.hpp"
#include "core/engine.hpp"
#include "core/problem.hpp"

namespace anyfft::detail {

namespace portable {
class Device;
}

// Replaces "the current device" and "as many threads as are allowed" by what they mean now, and clears
// what does not tell one Plan from another.
options resolved(const Request& request, options given);

class Plan {
 public:
  Plan(Request request, const anyfft::options& resolved_options,
       std::shared_ptr<portable::Device> sycl_device = nullptr);

  // Whether the plan is plain and the arrays are right, so that the call needs no other check.
  [[nodiscard]] bool accepts(const anyfft_array& in, const anyfft_array& out, bool one_array) const {
    return is_plain_ && checks_.accepts(in, out, one_array);
  }

  // For arrays of the right types. Returns false, having done nothing, if they or the plan need more than
  // that.
  [[nodiscard]] bool take_shortcut(const void* in, const void* out) const {
    if (shortcut_.function == nullptr || !checks_.accepts(in, out)) [[unlikely]]
      return false;
    shortcut_.function(shortcut_.context, checks_.in().real_part({in, nullptr, 0}),
                       writable(checks_.out().real_part({out, nullptr, 0})));
    return true;
  }

  // Takes arrays that are accepted.
  void run(const anyfft_array& in, const anyfft_array& out, const resources& resources,
           const void* filter = nullptr) const {
    executable->run(
        {checks_.in().real_part(in), checks_.in().imag_part(in), writable(checks_.out().real_part(out)),
         writable(checks_.out().imag_part(out)), filter, resources.user_data},
        resources);
  }

  // Checks the arrays, and runs.
  void execute(const anyfft_array& in, const anyfft_array& out, bool one_array, const resources& resources,
               const void* filter = nullptr) const;

  // Tables and own scratch: what keeping this in the plan cache costs.
  [[nodiscard]] std::size_t held_bytes() const;

  const Request request;
  const std::shared_ptr<const Job> job;  // Null for a plain transform.
  const anyfft::options options;
  const std::shared_ptr<portable::Device> sycl_device;  // In place of the queue, which no Plan holds.
  const std::unique_ptr<Executable> executable;
  const std::unique_ptr<const Plan> preparation;  // Of a convolution's filter.
  const std::string recipe;
  const std::size_t scratch_bytes;

 private:
  Plan(const Problem& problem, Request& request, const anyfft::options& options,
       std::shared_ptr<portable::Device>& sycl_device);

  // One struct serves for both sides, but the output's pointers were never const.
  static unsigned char* writable(const unsigned char* out) { return const_cast<unsigned char*>(out); }

  ArrayChecks checks_;
  bool is_plain_;      // It runs on the calling thread alone, with no job, split side or required scratch.
  Shortcut shortcut_;  // Only if it is plain.
};

// The largest scratch_bytes of any GPU engine, on any device that is here.
std::size_t max_gpu_scratch_bytes(const problem& request);

}  // namespace anyfft::detail
