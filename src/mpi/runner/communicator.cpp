#include "mpi/runner/communicator.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <array>
#include <atomic>
#include <chrono>
#include <cstring>
#include <new>
#include <string>
#include <thread>
#include <utility>

#include "mpi/runner/device.hpp"
#include "os/thread_count.hpp"

namespace anyfft::detail::distributed {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::microseconds;

// A rank that meets an MPI error tells the others, which would wait for it for ever.
constexpr int data_tag = 0, alarm_tag = 1;

// Yielding may hand a whole time slice to another program, so a rank with a CPU of its own first polls for a
// few tenths of a millisecond.
constexpr std::int64_t spins = 1000;
// A rank that has waited this long for the others to arrive sleeps between looks, at little relative cost.
constexpr microseconds patience{1000}, nap{20};
// How long abandoned messages are given to finish.
constexpr microseconds grace{100000};

// One rank's place on the board. It can be one round ahead of the others, so even and odd rounds are apart.
struct alignas(64) Ballots {
  static constexpr int round_shift = 8, call_shift = 1;  // The lowest bit says that the rank has failed.
  std::array<std::atomic<std::uint64_t>, 2> by_parity;
};

// Only oneMKL's descriptors plan on a communicator that they already have.
constexpr std::array call_names{"a constructor", "commit",          "anyfft_mpi_agree",
                                "execute",       "compute_forward", "compute_backward"};

[[noreturn]] void fail(errc code, const std::string& reason) { throw error(code, "comm", reason); }

[[noreturn]] void fail_with(int status) {
  std::array<char, 2048> text{};
  int length = 0;
  mpi_library().Error_string(status, text.data(), &length);
  fail(errc::device_failure, "MPI reported an error: " + std::string(text.data(), length));
}

bool is_finalized() {
  int finalized = 0;
  mpi_library().Finalized(&finalized);
  return finalized != 0;
}

// An exception as it travels.
struct Report {
  Report() = default;
  Report(errc code, std::string_view name, std::string_view text) : code(code) {
    name.copy(parameter.data(), parameter.size() - 1);
    text.copy(reason.data(), reason.size() - 1);
  }

  errc code{};
  std::array<char, 64> parameter{};
  std::array<char, 512> reason{};
};

Report report_of(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const error& known) {
    return {known.code(), known.parameter(), known.reason()};
  } catch (const std::bad_alloc&) {
    return {errc::out_of_memory, "lengths", "there is too little host memory"};
  } catch (const std::exception& other) {
    return {errc::device_failure, "device", other.what()};
  } catch (...) {
    return {errc::device_failure, "device", "an exception of unknown type was thrown"};
  }
}

// Gives it until the deadline to finish.
void let_go(Handle& request, Clock::time_point deadline) {
  const MpiLibrary& mpi = mpi_library();
  Status unread;
  for (int done = 0; mpi.Test(&request, &done, &unread) == 0 && done == 0 && Clock::now() < deadline;)
    std::this_thread::sleep_for(nap);
  if (request != mpi.request_null) mpi.Request_free(&request);
}

const void* in_place() {
  return reinterpret_cast<const void*>(mpi_library().in_place);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

Membership membership(Handle comm) {
  const MpiLibrary& mpi = mpi_library();
  int initialized = 0, inter = 0;
  mpi.Initialized(&initialized);
  if (initialized == 0 || is_finalized())
    fail(errc::invalid_argument, "can be used only between MPI_Init and MPI_Finalize");
  // A caller that passes an int leaves the other bytes undefined.
  if (std::memcmp(&comm, &mpi.comm_null, mpi.handle_bytes) == 0)
    fail(errc::invalid_argument, "is MPI_COMM_NULL");
  if (const int status = mpi.Comm_test_inter(comm, &inter); status != 0) fail_with(status);
  if (inter != 0) fail(errc::invalid_argument, "is an intercommunicator");
  Membership result{};
  mpi.Comm_rank(comm, &result.rank);
  mpi.Comm_size(comm, &result.ranks);
  return result;
}

Communicator::Communicator(Handle comm) : Communicator(membership(comm)) {
  // The caller's handler would end the program if no communicator is left.
  Handle request, callers;
  Status unread;
  mpi_.Comm_get_errhandler(comm, &callers);
  mpi_.Comm_set_errhandler(comm, mpi_.errors_return);
  int status = mpi_.Comm_idup(comm, &comm_, &request);
  for (int done = 0; status == 0 && done == 0; std::this_thread::yield())
    status = mpi_.Test(&request, &done, &unread);
  mpi_.Comm_set_errhandler(comm, callers);
  mpi_.Errhandler_free(&callers);
  if (status != 0) {
    broken_ = true;
    fail_with(status);
  }
  check(mpi_.Comm_set_errhandler(comm_, mpi_.errors_return));
  std::size_t cpu_set = 0;
  int cpus = 1;
  bool may_share = true;
  together(Call::create, [&] {
    buffer_ = std::make_unique<std::vector<std::byte>>(sizeof(Report));
    cpu_set = os::cpu_set_identity();
    cpus = os::usable_cpus();
    may_share = switch_in_environment("ANYFFT_MPI_SHARED_MEMORY").value_or(true);
  });
  cpu_sharers_ = static_cast<int>(std::ranges::count(gather(Call::create, cpu_set), cpu_set));
  crowded_ = cpu_sharers_ > cpus;
  if (ranks() > 1 && is_true_on_all(may_share)) board_ = map_on_all(ranks() * sizeof(Ballots));
}

Communicator::Communicator(Communicator&& other) noexcept
    : membership_(other.membership_),
      comm_(std::exchange(other.comm_, mpi_.comm_null)),
      cpu_sharers_(other.cpu_sharers_),
      crowded_(other.crowded_),
      broken_(other.broken_),
      buffer_(std::move(other.buffer_)),
      board_(std::move(other.board_)),
      round_(other.round_) {}

// A broken one is kept, or its stray messages might match those of the next.
Communicator::~Communicator() {
  if (broken_) {
    [[maybe_unused]] const auto* kept = buffer_.release();
  } else if (comm_ != mpi_.comm_null && !is_finalized()) {
    mpi_.Comm_free(&comm_);
  }
}

void Communicator::check(int status) {
  if (status == 0) return;
  alarm();
  fail_with(status);
}

void Communicator::alarm() noexcept {
  if (std::exchange(broken_, true)) return;
  const Clock::time_point deadline = Clock::now() + grace;
  for (int peer = 0; peer < ranks(); ++peer) {
    Handle request = mpi_.request_null;
    if (peer != rank()) mpi_.Isend(nullptr, 0, mpi_.byte, peer, alarm_tag, comm_, &request);
    let_go(request, deadline);
  }
}

void Communicator::listen_for_alarm() {
  int heard = 0;
  Status status;
  check(mpi_.Iprobe(mpi_.any_source, alarm_tag, comm_, &heard, &status));
  if (heard == 0) return;
  broken_ = true;
  const int source = status.words.at(mpi_.source_word);
  mpi_.Recv(nullptr, 0, mpi_.byte, source, alarm_tag, comm_, &status);
  fail(errc::device_failure, "MPI reported an error on rank " + std::to_string(source));
}

void Communicator::abandon(Requests& requests, Direction direction) noexcept {
  const Clock::time_point deadline = Clock::now() + grace;
  for (Handle& request : requests) {
    if (direction == incoming && request != mpi_library().request_null) mpi_library().Cancel(&request);
  }
  for (Handle& request : requests) let_go(request, deadline);
  requests.clear();
}

void Communicator::pause() {
  listen_for_alarm();
  if (crowded_ || ++polls_ > spins) std::this_thread::yield();
}

template <class IsOver>
void Communicator::wait_until(const IsOver& is_over) {
  const Clock::time_point start = Clock::now();
  for (polls_ = 0; !is_over(); pause()) {
    if (Clock::now() - start > patience) std::this_thread::sleep_for(nap);
  }
}

bool Communicator::has_finished(Handle& request) {
  int done = 0;
  Status unread;
  check(mpi_.Test(&request, &done, &unread));
  return done != 0;
}

void Communicator::wait(Handle& request) {
  wait_until([&] { return has_finished(request); });
}

void Communicator::broadcast(void* value, int bytes, int root, std::byte* buffer) {
  std::memcpy(buffer, value, bytes);
  Handle request;
  check(mpi_.Ibcast(buffer, bytes, mpi_.byte, root, comm_, &request));
  wait(request);
  std::memcpy(value, buffer, bytes);
}

void Communicator::take_least(void* numbers, int count, std::byte* buffer) {
  std::memcpy(buffer, numbers, count * sizeof(std::int64_t));
  Handle request;
  check(mpi_.Iallreduce(in_place(), buffer, count, mpi_.int64, mpi_.min, comm_, &request));
  wait(request);
  std::memcpy(numbers, buffer, count * sizeof(std::int64_t));
}

Communicator::Votes Communicator::vote_on_board(Call call, bool failed) {
  const std::uint64_t round = ++round_;
  const auto ballot_of = [&](int voter) -> std::atomic<std::uint64_t>& {
    return reinterpret_cast<Ballots*>(board_.data())[voter].by_parity[round % 2];
  };
  ballot_of(rank()) =
      round << Ballots::round_shift | static_cast<unsigned>(call) << Ballots::call_shift | (failed ? 1 : 0);
  Votes least{INT64_MAX, INT64_MAX, ranks()};
  int voter = 0;
  wait_until([&] {
    for (; voter < ranks(); ++voter) {
      const std::uint64_t ballot = ballot_of(voter);
      if (ballot >> Ballots::round_shift != round) return false;
      const std::int64_t theirs = static_cast<std::uint8_t>(ballot) >> Ballots::call_shift;
      least = {std::min(least.call, theirs), std::min(least.negated_call, -theirs),
               std::min<std::int64_t>(least.culprit, ballot % 2 != 0 ? voter : ranks())};
    }
    return true;
  });
  return least;
}

void Communicator::agree(Call call, const std::exception_ptr& failure) {
  if (is_finalized()) fail(errc::invalid_argument, "cannot be used after MPI_Finalize");
  if (broken_) fail(errc::device_failure, "cannot be used after an MPI error");
  alignas(Votes) std::array<std::byte, sizeof(Report)> spare{};  // For telling that there is no buffer.
  std::byte* const buffer = buffer_ ? buffer_->data() : spare.data();
  Votes votes{static_cast<int>(call), -static_cast<int>(call), failure ? rank() : ranks()};
  if (board_.data() != nullptr) {
    votes = vote_on_board(call, failure != nullptr);
  } else {
    take_least(&votes, sizeof votes / sizeof votes.call, buffer);
  }
  const auto [first_call, last_call, culprit] = votes;
  if (first_call != -last_call) {
    fail(errc::invalid_argument, std::string("some ranks called ") + call_names.at(first_call) +
                                     ", and others " + call_names.at(-last_call));
  }
  if (culprit == ranks()) return;

  Report report = culprit == rank() ? report_of(failure) : Report();
  broadcast(&report, sizeof report, static_cast<int>(culprit), buffer);
  throw error(report.code, report.parameter.data(),
              report.reason.data() + (" (on rank " + std::to_string(culprit) + ")"));
}

void Communicator::gather_bytes(const void* own, std::size_t bytes, void* all) {
  std::memcpy(buffer_->data() + bytes * rank(), own, bytes);
  Handle request;
  check(mpi_.Iallgather(in_place(), 0, mpi_.byte, buffer_->data(), static_cast<int>(bytes), mpi_.byte, comm_,
                        &request));
  wait(request);
  std::memcpy(all, buffer_->data(), bytes * ranks());
}

std::int64_t Communicator::largest(std::int64_t own) {
  std::int64_t negated = -own;
  take_least(&negated, 1, buffer_->data());
  return -negated;
}

std::string Communicator::text_of(int root, const std::string& own) {
  const std::int64_t size = largest(rank() == root ? std::ssize(own) : 0);
  std::string text;
  together(Call::agree, [&] {
    text = rank() == root ? own : std::string(size, ' ');
    if (std::ssize(*buffer_) < size) buffer_->resize(size);
  });
  broadcast(text.data(), static_cast<int>(size), root, buffer_->data());
  return text;
}

os::SharedMemory Communicator::map_on_all(std::size_t bytes) {
  os::SharedMemory::Ticket ticket;
  if (rank() == 0) ticket = os::SharedMemory::open(bytes);
  const std::unique_ptr<os::SharedMemory::Ticket, void (*)(os::SharedMemory::Ticket*)> closer(
      rank() == 0 ? &ticket : nullptr, [](auto* own) { os::SharedMemory::close(*own); });
  broadcast(&ticket, sizeof ticket, 0, buffer_->data());
  os::SharedMemory memory(ticket, bytes);
  return is_true_on_all(memory.data() != nullptr) ? std::move(memory) : os::SharedMemory();
}

void Communicator::require_same(std::span<const Setting> settings) {
  std::array<std::int64_t, 16> first{};  // Those of rank 0.
  static_assert(sizeof first <= sizeof(Report));
  for (std::size_t i = 0; i < settings.size(); ++i) first.at(i) = settings[i].value;
  broadcast(&first, sizeof first, 0, buffer_->data());
  together(Call::plan, [&] {
    for (std::size_t i = 0; i < settings.size(); ++i) {
      const auto [name, value] = settings[i];
      if (value != first[i]) throw error(errc::invalid_argument, name, "differs from that of rank 0");
    }
  });
}

void Communicator::post(Direction direction, int peer, std::byte* data, int bytes, Requests& requests) {
  Handle& request = requests.emplace_back(mpi_.request_null);
  Handle started;  // Undefined after an error.
  check(direction == outgoing ? mpi_.Isend(data, bytes, mpi_.byte, peer, data_tag, comm_, &started)
                              : mpi_.Irecv(data, bytes, mpi_.byte, peer, data_tag, comm_, &started));
  request = started;
}

bool Communicator::finished(Requests& requests) {
  while (!requests.empty() && has_finished(requests.back())) requests.pop_back();
  if (requests.empty()) polls_ = 0;
  return requests.empty();
}

}  // namespace anyfft::detail::distributed
