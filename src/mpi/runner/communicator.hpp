// The library's use of MPI: a private communicator, on which no wait keeps the CPU and every failure
// reaches all ranks. So between collective calls nothing may throw, or allocate, outside together().
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "mpi/runner/mpi_library.hpp"
#include "os/shared_memory.hpp"

namespace anyfft::detail::distributed {

// The collective calls, so that ranks which make different ones find out.
enum class Call { create, plan, agree, execute, compute_forward, compute_backward };

enum Direction : std::uint8_t { incoming, outgoing };

using Requests = std::vector<Handle>;

// Throws unless MPI is running and `comm` is an intracommunicator.
struct Membership {
  int rank, ranks;
};
Membership membership(Handle comm);

class Communicator {
 public:
  // Collective. Duplicates `comm`.
  explicit Communicator(Handle comm);
  Communicator(Communicator&& other) noexcept;
  Communicator& operator=(Communicator&&) = delete;
  ~Communicator();

  [[nodiscard]] int rank() const { return membership_.rank; }
  [[nodiscard]] int ranks() const { return membership_.ranks; }
  // How many ranks, this one included, have this process's CPUs.
  [[nodiscard]] int cpu_sharers() const { return cpu_sharers_; }

  // Collective. If any rank has a failure, all throw that of the lowest as an anyfft::error.
  void agree(Call call, const std::exception_ptr& failure);

  // Collective. Runs `action`, which must not communicate, and agrees on its outcome.
  template <class Action>
  void together(Call call, const Action& action) {
    std::exception_ptr failure;
    try {
      action();
    } catch (...) {
      failure = std::current_exception();
    }
    agree(call, failure);
  }

  // Collective.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  std::vector<T> gather(Call call, const T& own) {
    std::vector<T> all;
    together(call, [&] {
      all.resize(ranks());
      if (buffer_->size() < sizeof own * all.size()) buffer_->resize(sizeof own * all.size());
    });
    gather_bytes(&own, sizeof own, all.data());
    return all;
  }

  // Collective.
  std::int64_t largest(std::int64_t own);
  bool is_true_on_all(bool own) { return largest(own ? 0 : 1) == 0; }

  // Collective. What `root` passes.
  std::string text_of(int root, const std::string& own);

  // Collective. Memory that all ranks map, or none on any if they are not on one host. What a rank has
  // written there before agree(), all see after it.
  os::SharedMemory share(std::size_t bytes) {
    return board_.data() != nullptr ? map_on_all(bytes) : os::SharedMemory();
  }

  // Collective, while planning. Throws, naming the first setting that differs between ranks.
  struct Setting {
    const char* name;
    std::int64_t value;
  };
  void require_same(std::span<const Setting> settings);
  void require_same(std::initializer_list<Setting> settings) { require_same(std::span(settings)); }

  // Starts to send or to receive. Messages between two ranks keep their order.
  void post(Direction direction, int peer, std::byte* data, int bytes, Requests& requests);
  // Says whether all have finished, and then forgets them.
  bool finished(Requests& requests);
  // For loops that wait. Lets MPI and other processes run.
  void pause();

  // After an MPI error, on any rank, every call throws. MPI may still use the memory of unfinished messages.
  [[nodiscard]] bool is_broken() const { return broken_; }
  // Breaks it on every rank, for one that cannot go on with what the others expect of it.
  void alarm() noexcept;
  // Cancels what it can of unfinished messages, and forgets them all.
  static void abandon(Requests& requests, Direction direction) noexcept;

 private:
  explicit Communicator(Membership membership) : membership_(membership) {}

  // The least of each over the ranks: so the first and the last call, and the lowest rank that failed.
  struct Votes {
    std::int64_t call, negated_call, culprit;
  };

  os::SharedMemory map_on_all(std::size_t bytes);
  Votes vote_on_board(Call call, bool failed);
  void check(int status);
  void listen_for_alarm();
  template <class IsOver>
  void wait_until(const IsOver& is_over);
  bool has_finished(Handle& request);
  void wait(Handle& request);
  void take_least(void* numbers, int count, std::byte* buffer);
  void broadcast(void* value, int bytes, int root, std::byte* buffer);
  void gather_bytes(const void* own, std::size_t bytes, void* all);

  const MpiLibrary& mpi_ = mpi_library();
  Membership membership_;
  Handle comm_ = mpi_.comm_null;
  int cpu_sharers_ = 1;
  bool crowded_ = true;  // The sharers are more than their CPUs.
  bool broken_ = false;
  std::int64_t polls_ = 0;  // Since something last finished.
  // Of collectives, which cannot be cancelled: it is never freed if one may be unfinished.
  std::unique_ptr<std::vector<std::byte>> buffer_;
  os::SharedMemory board_;   // Where ranks on one host vote, in a tenth of the time of a collective.
  std::uint64_t round_ = 0;  // Of those votes.
};

// Collective. Returns the pointer that `make` does, to an object whose optional `comm` duplicates `given`.
template <class Make>
auto with_communicator(Handle given, const Make& make) {
  Communicator comm(given);
  decltype(make()) owner;
  comm.together(Call::create, [&] { owner = make(); });
  owner->comm.emplace(std::move(comm));
  return owner;
}

}  // namespace anyfft::detail::distributed
