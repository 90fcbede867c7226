// One rank's part of a transform, ready to run: what a pipeline and a relay have in common.
#pragma once

#include <string>

#include "mpi/communicator.hpp"
#include "mpi/limits.hpp"
#include "mpi/view.hpp"

namespace anyfft::detail::distributed {

// The memory that runners borrow for a call: the engine's, and for a GPU the host's.
struct Workspace {
  Backend::Memory scratch, staging;
};

struct Footprint {
  Bytes scratch = 0, staging = 0;
};

class Runner {
 public:
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  virtual ~Runner() = default;

  [[nodiscard]] virtual std::string recipe() const = 0;
  // With no room for aligning the scratch, which must be aligned to `alignment`.
  [[nodiscard]] virtual Footprint footprint() const = 0;

  // Collective, once all ranks have agreed that their arguments are good. A rank whose engine fails still
  // sends and receives all its messages, and then all ranks throw. No work is left on the engine.
  void run(Communicator& comm, Call call, const void* in, void* out, const Workspace& workspace,
           void* stream);

 protected:
  // The backend must outlive it.
  Runner(Backend& backend, const Limits& limits) : backend_(backend), piece_bytes_(limits.piece_bytes) {}

  // The input and the output are in `areas_`.
  virtual void run_all(std::byte* scratch, std::byte* staging) = 0;

  // Gives work to the engine and waits for it, while messages go on.
  template <class Work>
  void locally(const Work& work) {
    if (failure_) return;
    try {
      work();
      while (!backend_.is_idle()) comm_->pause();
    } catch (...) {
      drain();
      if (comm_->is_broken()) throw;
      failure_ = std::current_exception();
    }
  }

  // Starts a message.
  void post(bool outgoing, int peer, std::byte* data, Bytes bytes, std::size_t slot);
  // Whether all of a slot's messages have finished.
  bool finished(bool outgoing, std::size_t slot) { return comm_->finished(requests(outgoing, slot)); }
  void pause() { comm_->pause(); }

  Backend& backend_;
  std::array<std::byte*, area_count> areas_{};

 private:
  Requests& requests(bool outgoing, std::size_t slot) { return (outgoing ? sends_ : receives_)[slot]; }
  void drain() noexcept;

  Bytes piece_bytes_;

  // Of the call in hand.
  Communicator* comm_ = nullptr;
  std::array<Requests, slots> sends_, receives_;
  std::exception_ptr failure_;
};

}  // namespace anyfft::detail::distributed
