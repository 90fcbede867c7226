// The SYCL devices of this machine, for the anyfft command of the same release. Not for programs.
#pragma once

#include <anyfft/export.hpp>
#include <anyfft/plan.hpp>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace anyfft::detail {

struct SyclEntry {
  std::string name;
  anyfft::engine engine;  // That a queue on it gets.
  bool fp64;
  std::string why_no_plan;  // Empty if the engine works.
};

// An in-order queue of the default device.
class SyclQueue {
 public:
  SyclQueue() = default;
  SyclQueue(const SyclQueue&) = delete;
  SyclQueue& operator=(const SyclQueue&) = delete;
  virtual ~SyclQueue() = default;

  virtual void* address() = 0;  // For options::queue.
  [[nodiscard]] virtual std::string device_name() const = 0;
  virtual std::shared_ptr<std::byte> allocate(std::size_t bytes) = 0;
  // These two return when the queue is empty.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void wait() = 0;
};

}  // namespace anyfft::detail

// These are in libanyfft_sycl, which the command opens at run time. This one appends every SYCL device.
extern "C" ANYFFT_API void anyfft_detail_sycl_inventory(std::vector<anyfft::detail::SyclEntry>& found);
// A new one, which is the caller's.
extern "C" ANYFFT_API anyfft::detail::SyclQueue* anyfft_detail_sycl_queue();
