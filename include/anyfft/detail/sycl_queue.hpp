// What the SYCL engine and the fronts over it both know of queues and their memory. Not for programs.
#pragma once

#include <anyfft/error.hpp>
#include <bit>
#include <cstddef>
#include <exception>
#include <optional>
#include <span>
#include <sycl/sycl.hpp>

namespace anyfft::detail {

using SyclBuffer = sycl::buffer<std::byte, 1>;

// What anyfft_submission::detail points to.
struct SubmissionDetail {
  // If there are any, each array and the scratch of the call is an address_of_buffer(). Some may be null, and
  // the last that is not is one that the call writes. The caller has checked their sizes.
  std::span<SyclBuffer* const> buffers{};
  // What the SYCL runtime threw, which the C API reports only as ANYFFT_DEVICE_FAILURE.
  std::exception_ptr sycl_exception{};
};

// A buffer has no address until its kernel runs, so each gets a range of its own to stand for it.
inline constexpr int buffer_range_bits = 56;

// Stands for the start of buffers[index]. It cannot be dereferenced.
inline void* address_of_buffer(std::size_t index) {
  return std::bit_cast<void*>((index + 1) << buffer_range_bits);
}

inline bool is_recording(const sycl::queue& queue) {
  return queue.ext_oneapi_get_state() == sycl::ext::oneapi::experimental::queue_state::recording;
}

// For a queue of our own: wait_and_throw() then throws the first error, where by default it would terminate.
inline void rethrow_first(const sycl::exception_list& errors) {
  if (errors.size() != 0) std::rethrow_exception(*errors.begin());
}

// Why the SYCL engine cannot run on a queue of this device, or null.
inline const char* why_unsuitable(const sycl::device& device) {
  constexpr std::size_t least_local_bytes = 32 << 10;  // SYCL allows less only to a custom device.
  if (!device.has(sycl::aspect::usm_device_allocations)) return "its device has no USM device allocations";
  if (device.get_info<sycl::info::device::local_mem_size>() < least_local_bytes)
    return "its device has less than 32 KB of local memory";
  return nullptr;
}

// A kernel that met an ordinary host pointer would take the whole context down.
class PointerCheck {
 public:
  explicit PointerCheck(const sycl::queue& queue) {
    const sycl::device device = queue.get_device();
    if (!device.is_cpu() && !device.has(sycl::aspect::usm_system_allocations)) context_ = queue.get_context();
  }

  // Throws, naming the argument, unless the pointer is null or the queue's kernels can reach it.
  void operator()(const char* name, const void* pointer) const {
    if (context_ && pointer != nullptr &&
        sycl::get_pointer_type(pointer, *context_) == sycl::usm::alloc::unknown)
      throw error(errc::invalid_argument, name, "is not USM of the queue's context");
  }

 private:
  std::optional<sycl::context> context_;  // None if the device reaches all memory.
};

}  // namespace anyfft::detail
