// A schedule with its local plans, and the loop that carries it out.
#pragma once

#include <string>

#include "mpi/planner/schedule.hpp"
#include "mpi/runner/communicator.hpp"
#include "mpi/runner/device.hpp"
#include "mpi/runner/twiddler.hpp"

namespace anyfft::detail::distributed {

// The memory that a runner borrows for a call.
struct Workspace {
  Device::Memory scratch, host_buffers;
};

struct WorkspaceBytes {
  Bytes scratch = 0, host_buffers = 0;
};

class Runner {
 public:
  // Needs no MPI. The device must outlive it, as must the shared array if the ranks have one.
  Runner(const Task& task, const Limits& limits, Device& device, std::byte* shared_array = nullptr);

  [[nodiscard]] std::string recipe() const;
  // The scratch need only be aligned to one real.
  [[nodiscard]] WorkspaceBytes workspace_bytes() const;

  // Collective, once all ranks have agreed that their arguments are good. A rank whose device fails still
  // sends and receives all its messages, and then all ranks throw. No work is left on the device.
  void run(Communicator& comm, Call call, const void* in, void* out, const Workspace& workspace,
           void* stream);

 private:
  using LocalPlans = std::vector<Device::LocalPlan>;

  void run_stage(const Stage& stage, const LocalPlans& plans, std::byte* scratch);
  void lay_out(const Stage& stage, std::byte* scratch);
  void send(const Parcel& parcel, const LocalPlans& plans, std::size_t slot);
  void deliver(const Parcel& parcel, std::size_t slot);
  void post(Direction direction, const Parcel& parcel, std::size_t slot);
  void copy_all(const std::vector<Copy>& copies, std::size_t slot);
  void copy_host_buffer(Direction direction, const Parcel& parcel, std::size_t slot);
  template <class Work>
  void on_device(const Work& work);
  void drain() noexcept;
  [[nodiscard]] std::byte* address(Place place, std::size_t slot) const;
  [[nodiscard]] std::byte* host_buffer(Direction direction, std::size_t slot) const;

  Device& device_;
  Bytes piece_bytes_;
  Schedule schedule_;
  std::optional<Twiddler> twiddler_;
  std::vector<LocalPlans> plans_;  // For each stage.
  Bytes aligned_scratch_bytes_ = 0;
  Bytes host_buffer_bytes_ = 0;  // Of one. 0 if MPI is given the device's memory.
  int most_slots_ = 0;           // Of a stage with messages.

  // Of the call in hand.
  Communicator* comm_ = nullptr;
  std::array<std::array<Requests, slots>, 2> requests_;  // For each direction.
  std::exception_ptr failure_;
  std::byte* host_buffers_ = nullptr;

  // Of the stage in hand.
  std::array<std::byte*, area_count> areas_{};
  std::array<Bytes, area_count> slot_bytes_{};  // 0 for an area with no slots.
  std::byte* engine_scratch_ = nullptr;
};

}  // namespace anyfft::detail::distributed
