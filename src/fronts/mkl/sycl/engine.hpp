// The seam between a SYCL queue and the engine that serves its device.
#pragma once

#include <anyfft/detail/sycl_queue.hpp>
#include <anyfft/onemkl/library.hpp>
#include <anyfft/plan.hpp>
#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <sycl/sycl.hpp>

#include "fronts/mkl/descriptor/plans.hpp"

namespace anyfft::detail::onemkl {

// A call's memory, in this order. What a call lacks is null; in place, that includes the input.
enum Slot : std::size_t { slot_in, slot_in_imag, slot_out, slot_out_imag, slot_workspace, slot_count };
template <class T>
using Slots = std::array<T, slot_count>;

// Keeps a transform alive for a task, whatever becomes of the descriptor. It holds no SYCL object.
using Job = std::shared_ptr<const descriptor::Transform>;

// With the addresses at which the engine sees the slots, which have been checked already.
inline void run(const descriptor::Transform& transform, const Slots<void*>& memory,
                resources resources = {}) {
  const std::size_t in = memory[slot_in] != nullptr ? slot_in : slot_out;
  resources.scratch = memory[slot_workspace];
  transform.run({memory[in], memory[in + 1], memory[slot_out], memory[slot_out_imag]}, resources);
}

// The two input slots are read; the others are read and written, since gaps must survive.
template <sycl::target Target>
class Accessors {
 public:
  Accessors(sycl::handler& group, const Slots<Buffer*>& buffers) {
    for (std::size_t slot = 0; slot < slot_count; ++slot) {
      if (buffers[slot] == nullptr) continue;
      if (slot < slot_out) {
        read_[slot].emplace(*buffers[slot], group);
      } else {
        written_[slot].emplace(*buffers[slot], group);
      }
    }
  }

  // Inside the task. `address` takes an accessor.
  template <class Address>
  [[nodiscard]] Slots<void*> pointers(const Address& address) const {
    Slots<void*> result{};
    for (std::size_t slot = 0; slot < slot_count; ++slot) {
      if (read_[slot]) result[slot] = address(*read_[slot]);
      if (written_[slot]) result[slot] = address(*written_[slot]);
    }
    return result;
  }

 private:
  Slots<std::optional<sycl::accessor<std::byte, 1, sycl::access_mode::read, Target>>> read_;
  Slots<std::optional<sycl::accessor<std::byte, 1, sycl::access_mode::read_write, Target>>> written_;
};

struct Engine {
  anyfft::engine engine;
  int device;  // For options::device.
  sycl::event (*submit_usm)(sycl::queue& queue, const Events& dependencies, const Job& job,
                            const Slots<void*>& pointers);
  void (*submit_buffers)(sycl::queue& queue, const Job& job, const Slots<Buffer*>& buffers);
};

// In DPC++ 2025.3 about one host task in 500 overtakes a barrier on an out-of-order queue. A command for the
// device never does, and this is the cheapest one.
sycl::event after_barriers(sycl::queue& queue, const Events& dependencies = {});

// The one that serves the device, or that ANYFFT_ENGINE asks for.
anyfft::engine choose_engine(const sycl::device& device);

// That engine, for calls on this queue.
Engine engine_for(const sycl::queue& queue);

}  // namespace anyfft::detail::onemkl
