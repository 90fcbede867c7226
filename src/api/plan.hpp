// A problem on the engine that its options name, with the checks on each call.
#pragma once

#include <anyfft/anyfft.h>

#include <anyfft/detail/array_checks.hpp>
#include <anyfft/plan.hpp>
#include <cstddef>
#include <memory>
#include <string>

#include "core/engine.hpp"
#include "core/problem.hpp"

namespace anyfft::detail {

namespace portable {
class Device;
}

// Replaces "the current device" and "as many threads as are allowed" by what they mean now, and clears
// what does not tell one Plan from another.
options resolved(const problem& request, options given);

class Plan {
 public:
  Plan(anyfft::problem request, const anyfft::options& resolved_options,
       std::shared_ptr<portable::Device> sycl_device = nullptr);

  // Returns false, having done nothing, unless the plan has a shortcut and the arrays are right.
  [[nodiscard]] bool take_shortcut(const anyfft_array& in, const anyfft_array& out, bool one_array) const {
    if (shortcut_.function == nullptr || !checks_.accepts(in, out, one_array)) return false;
    shortcut_.function(shortcut_.context, checks_.in().real_part(in), writable(checks_.out().real_part(out)));
    return true;
  }

  void execute(const anyfft_array& in, const anyfft_array& out, bool one_array,
               const resources& resources) const;

  const anyfft::problem request;
  const anyfft::options options;
  const std::shared_ptr<portable::Device> sycl_device;  // In place of the queue, which no Plan holds.
  const std::unique_ptr<Executable> executable;
  const std::string recipe;
  const std::size_t scratch_bytes;

 private:
  Plan(const Problem& problem, anyfft::problem& request, const anyfft::options& options,
       std::shared_ptr<portable::Device>& sycl_device);

  // One struct serves for both sides, but the output's pointers were never const.
  static unsigned char* writable(const unsigned char* out) { return const_cast<unsigned char*>(out); }

  Shortcut shortcut_;
  ArrayChecks checks_;
};

// The largest scratch_bytes of any GPU engine, on any device that is here.
std::size_t max_gpu_scratch_bytes(const problem& request);

}  // namespace anyfft::detail
