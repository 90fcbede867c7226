// A schedule with its local plans, ready to run.
#pragma once

#include "mpi/communicator.hpp"
#include "mpi/schedule.hpp"

namespace anyfft::detail::distributed {

// The memory that pipelines borrow for a call.
struct Workspace {
  Backend::Memory scratch, staging;
};

Workspace allocate_workspace(Backend& backend, std::size_t scratch_bytes, std::size_t staging_bytes);

class Pipeline {
 public:
  // Collective. Both references must outlive it.
  Pipeline(Communicator& comm, Backend& backend, const mpi::problem& problem, Limits limits = {});

  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] const std::string& recipe() const { return schedule_.recipe; }
  [[nodiscard]] std::size_t scratch_bytes() const { return scratch_bytes_; }
  [[nodiscard]] std::size_t staging_bytes() const { return Bytes{2} * slots_ * staging_slot_bytes_; }

  // Throws unless the pointers suit this rank's share. In place they must be equal.
  void check_arrays(const void* in, const void* out, std::string_view placement_name) const;

  // Collective, once all ranks have agreed that their arguments are good. A rank whose engine fails still
  // sends and receives all its messages, and then all ranks throw.
  void run(Call call, const void* in, void* out, const Workspace& workspace, void* stream);

 private:
  using Slots = std::array<Requests, slots>;

  template <class Work>
  void locally(const Work& work);
  [[nodiscard]] std::byte* address(Place place, std::size_t batch) const;
  [[nodiscard]] std::byte* staging(bool outgoing, std::size_t batch) const;
  void copy_all(const std::vector<Copy>& copies, std::size_t batch);
  void stage_all(const Batch& batch, bool outgoing, std::size_t number);
  void post(const Batch& batch, bool outgoing, std::size_t number);
  void run_stage(const Stage& stage);

  Communicator& comm_;
  Backend& backend_;
  Request request_{};
  Schedule schedule_;
  std::vector<Backend::LocalPlan> plans_;
  Bytes piece_bytes_, scratch_bytes_ = 0, staging_slot_bytes_ = 0;
  int slots_ = 0;

  // Of the call in hand.
  std::array<std::byte*, area_count> areas_{};
  std::byte *engine_scratch_ = nullptr, *staging_ = nullptr;
  Slots sends_, receives_;
  std::exception_ptr failure_;
};

}  // namespace anyfft::detail::distributed
