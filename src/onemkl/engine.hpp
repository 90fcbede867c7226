// The seam between a SYCL queue and the engine that serves its device.
#pragma once

#include <anyfft/onemkl/library.hpp>
#include <anyfft/plan.hpp>
#include <array>
#include <cstddef>
#include <memory>
#include <sycl/sycl.hpp>

#include "descriptor/plans.hpp"

namespace anyfft::detail::onemkl {

// A call's memory, in this order. What a call lacks is null; in place, that includes the input.
enum Slot : std::size_t { slot_in, slot_in_imag, slot_out, slot_out_imag, slot_workspace, slot_count };
template <class T>
using Slots = std::array<T, slot_count>;

// Keeps a transform alive for a task, whatever becomes of the descriptor. It holds no SYCL object.
using Job = std::shared_ptr<const descriptor::Transform>;

// With the addresses at which the engine sees the slots, which have been checked already.
inline void run(const descriptor::Transform& transform, const Slots<void*>& memory, void* stream = nullptr) {
  const std::size_t in = memory[slot_in] != nullptr ? slot_in : slot_out;
  transform.run({memory[in], memory[in + 1], memory[slot_out], memory[slot_out_imag]},
                {.stream = stream, .scratch = memory[slot_workspace]});
}

struct Engine {
  anyfft::engine engine;
  int device;  // For options::device.
  sycl::event (*submit_usm)(sycl::queue& queue, const Events& dependencies, const Job& job,
                            const Slots<void*>& pointers);
  // The two input slots are read; the others are read and written, since gaps must survive.
  void (*submit_buffers)(sycl::queue& queue, const Job& job, const Slots<Buffer*>& buffers);
};

// Throws an anyfft::error with errc::unavailable if no engine serves the device.
Engine engine_for(const sycl::device& device);

}  // namespace anyfft::detail::onemkl
