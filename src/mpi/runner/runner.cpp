#include "mpi/runner/runner.hpp"

#include <anyfft/detail/rounding.hpp>
#include <new>
#include <thread>

namespace anyfft::detail::distributed {
namespace {

Device::LocalPlan make_local_plan(Device& device, const problem& local) {
  try {
    return device.make_plan(local);
  } catch (const error& failure) {
    if (failure.code() != errc::out_of_memory || failure.parameter() == "device") throw;
    throw error(failure.code(), "lengths", failure.reason());  // It names a field of the local problem.
  }
}

}  // namespace

Runner::Runner(const Task& task, const Limits& limits, Device& device, std::byte* shared_array)
    : device_(device),
      piece_bytes_(limits.piece_bytes),
      schedule_(make_schedule(task, limits, shared_array != nullptr)) {
  areas_[area_shared] = shared_array;
  if (task.problem.transform.is_folded) twiddler_.emplace(task.problem.transform);
  const bool through_host = needs_host_buffers(device);
  for (const Stage& stage : schedule_.stages) {
    LocalPlans& plans = plans_.emplace_back();
    Bytes engine_bytes = 0;
    for (const problem& local : stage.problems) {
      plans.push_back(make_local_plan(device, local));
      engine_bytes = std::max(engine_bytes, static_cast<Bytes>(plans.back().scratch_bytes));
    }
    aligned_scratch_bytes_ =
        std::max(aligned_scratch_bytes_, stage.scratch_bytes() + round_up(engine_bytes, area_alignment));
    if (const Bytes parcel_bytes = stage.largest_parcel_bytes(); through_host && parcel_bytes != 0) {
      host_buffer_bytes_ = std::max(host_buffer_bytes_, parcel_bytes);
      most_slots_ = std::max(most_slots_, stage.slots_used());
    }
  }
}

std::string Runner::recipe() const {
  return schedule_.recipe + (host_buffer_bytes_ != 0 ? "; through host buffers" : "");
}

WorkspaceBytes Runner::workspace_bytes() const {
  return {aligned_scratch_bytes_ != 0 ? aligned_scratch_bytes_ + area_alignment : 0,
          2 * host_buffer_bytes_ * most_slots_};
}

// Gives work to the device and waits for it, while messages go on. After a failure it does nothing.
template <class Work>
void Runner::on_device(const Work& work) {
  if (failure_) return;
  try {
    work();
    while (!device_.is_idle()) comm_->pause();
  } catch (...) {
    drain();
    if (comm_->is_broken()) throw;
    failure_ = std::current_exception();
  }
}

// What was queued before a failure may still be running, on arrays that the caller will free.
void Runner::drain() noexcept {
  try {
    while (!device_.is_idle()) std::this_thread::yield();
  } catch (...) {  // NOLINT(bugprone-empty-catch): a device that cannot be waited for has stopped.
  }
}

void Runner::run(Communicator& comm, Call call, const void* in, void* out, const Workspace& workspace,
                 void* stream) {
  comm_ = &comm;
  failure_ = nullptr;
  areas_[area_in] = const_cast<std::byte*>(static_cast<const std::byte*>(in));  // Written only in place.
  areas_[area_out] = static_cast<std::byte*>(out);
  host_buffers_ = workspace.host_buffers.get();
  std::byte* scratch = workspace.scratch.get();
  scratch += -reinterpret_cast<std::uintptr_t>(scratch) % area_alignment;
  try {
    on_device([&] { device_.begin(stream); });
    for (std::size_t i = 0; i < plans_.size(); ++i) {
      if (schedule_.stages[i].awaits_all) comm.agree(call, nullptr);
      run_stage(schedule_.stages[i], plans_[i], scratch);
    }
  } catch (...) {
    comm.alarm();
    for (const Direction direction : {incoming, outgoing}) {
      for (Requests& each : requests_[direction]) Communicator::abandon(each, direction);
    }
    device_.end();
    [[maybe_unused]] const auto* kept = new (std::nothrow) Workspace(workspace);  // MPI may still use it.
    throw;
  }
  device_.end();
  comm.agree(call, failure_);
}

// Parcel n has slot n % slots. Receiving comes first, since it frees the peers' slots.
void Runner::run_stage(const Stage& stage, const LocalPlans& plans, std::byte* scratch) {
  lay_out(stage, scratch);
  std::size_t awaited = 0, delivered = 0;  // Counts of incoming parcels,
  std::size_t sent = 0, gone = 0;          // and of outgoing ones.
  while (delivered < stage.incoming.size() || gone < stage.outgoing.size()) {
    if (awaited < std::min(stage.incoming.size(), delivered + slots)) {
      post(incoming, stage.incoming[awaited], awaited % slots);
      ++awaited;
    } else if (delivered < awaited && comm_->finished(requests_[incoming][delivered % slots])) {
      deliver(stage.incoming[delivered], delivered % slots);
      ++delivered;
    } else if (gone < sent && comm_->finished(requests_[outgoing][gone % slots])) {
      ++gone;
    } else if (sent < std::min(stage.outgoing.size(), gone + slots)) {
      send(stage.outgoing[sent], plans, sent % slots);
      ++sent;
    } else {
      comm_->pause();
    }
  }
}

// Work array 0, the outbox, the inbox, the engine's scratch, and at the far end work array 1. So the work
// arrays stay put from stage to stage, and a stage has the room of any that it does not use.
void Runner::lay_out(const Stage& stage, std::byte* scratch) {
  std::byte* next = scratch;
  for (const Area area : {area_work0, area_outbox, area_inbox}) {
    areas_[area] = next;
    slot_bytes_[area] = has_slots(area) ? stage.area_bytes[area] : 0;
    next += stage.area_bytes[area] * (has_slots(area) ? stage.slots_used() : 1);
  }
  engine_scratch_ = next;
  areas_[area_work1] = scratch + (aligned_scratch_bytes_ - stage.area_bytes[area_work1]);
}

void Runner::send(const Parcel& parcel, const LocalPlans& plans, std::size_t slot) {
  on_device([&] {
    if (const auto& pass = parcel.pass) {
      plans[pass->problem].run(address(pass->from, slot), address(pass->to, slot), engine_scratch_);
      if (twiddler_ && pass->twiddles) twiddler_->multiply(*pass->twiddles, address(pass->to, slot));
    }
    copy_all(parcel.packing, slot);
    copy_host_buffer(outgoing, parcel, slot);
  });
  post(outgoing, parcel, slot);
  on_device([&] { copy_all(parcel.deliveries, slot); });
}

void Runner::deliver(const Parcel& parcel, std::size_t slot) {
  on_device([&] {
    copy_host_buffer(incoming, parcel, slot);
    copy_all(parcel.deliveries, slot);
  });
}

void Runner::post(Direction direction, const Parcel& parcel, std::size_t slot) {
  Bytes earlier_bytes = 0;
  for (const Message& message : parcel.messages) {
    std::byte* const data =
        host_buffer_bytes_ != 0 ? host_buffer(direction, slot) + earlier_bytes : address(message.place, slot);
    earlier_bytes += message.bytes;
    for (Bytes at = 0; at < message.bytes; at += piece_bytes_) {
      comm_->post(direction, message.peer, data + at,
                  static_cast<int>(std::min(piece_bytes_, message.bytes - at)), requests_[direction][slot]);
    }
  }
}

void Runner::copy_all(const std::vector<Copy>& copies, std::size_t slot) {
  for (const Copy& copy : copies) device_.copy(copy.shape, address(copy.from, slot), address(copy.to, slot));
}

// A parcel's messages lie in its host buffer one after another.
void Runner::copy_host_buffer(Direction direction, const Parcel& parcel, std::size_t slot) {
  if (host_buffer_bytes_ == 0) return;
  Bytes earlier_bytes = 0;
  for (const Message& message : parcel.messages) {
    std::byte* from = address(message.place, slot);
    std::byte* to = host_buffer(direction, slot) + earlier_bytes;
    if (direction == incoming) std::swap(from, to);
    device_.copy({message.bytes}, from, to);
    earlier_bytes += message.bytes;
  }
}

std::byte* Runner::address(Place place, std::size_t slot) const {
  return areas_[place.area] + static_cast<Bytes>(slot) * slot_bytes_[place.area] + place.offset;
}

std::byte* Runner::host_buffer(Direction direction, std::size_t slot) const {
  return host_buffers_ + (2 * slot + direction) * host_buffer_bytes_;
}

}  // namespace anyfft::detail::distributed
