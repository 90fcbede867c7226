#include "mpi/runner.hpp"

#include <new>
#include <thread>

namespace anyfft::detail::distributed {

// What was queued before a failure may still be running, on arrays that the caller will free.
void Runner::drain() noexcept {
  try {
    while (!backend_.is_idle()) std::this_thread::yield();
  } catch (...) {  // NOLINT(bugprone-empty-catch): an engine that cannot be waited for has stopped.
  }
}

void Runner::post(bool outgoing, int peer, std::byte* data, Bytes bytes, std::size_t slot) {
  for (Bytes at = 0; at < bytes; at += piece_bytes_) {
    comm_->post(outgoing, peer, data + at, static_cast<int>(std::min(piece_bytes_, bytes - at)),
                requests(outgoing, slot));
  }
}

void Runner::run(Communicator& comm, Call call, const void* in, void* out, const Workspace& workspace,
                 void* stream) {
  areas_[area_in] = const_cast<std::byte*>(static_cast<const std::byte*>(in));  // Written only in place.
  areas_[area_out] = static_cast<std::byte*>(out);
  std::byte* const scratch = workspace.scratch.get();
  comm_ = &comm;
  failure_ = nullptr;
  try {
    locally([&] { backend_.begin(stream); });
    run_all(scratch + -reinterpret_cast<std::uintptr_t>(scratch) % alignment, workspace.staging.get());
  } catch (...) {
    comm.alarm();
    for (Requests& each : receives_) Communicator::abandon(each, true);
    for (Requests& each : sends_) Communicator::abandon(each, false);
    backend_.end();
    [[maybe_unused]] const auto* kept = new (std::nothrow) Workspace(workspace);  // MPI may still use it.
    throw;
  }
  backend_.end();
  comm.agree(call, failure_);
}

}  // namespace anyfft::detail::distributed
