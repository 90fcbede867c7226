#include "mpi/runner/communicator.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <array>
#include <chrono>
#include <cstring>
#include <new>
#include <string>
#include <thread>
#include <utility>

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

// Only oneMKL's descriptor plans on a communicator that it already has.
constexpr std::array call_names{"a constructor", "commit",          "anyfft_mpi_agree",
                                "execute",       "compute_forward", "compute_backward"};

[[noreturn]] void fail(errc code, const std::string& reason) { throw error(code, "comm", reason); }

[[noreturn]] void fail_with(int status) {
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  fail(errc::device_failure, "MPI reported an error: " + std::string(text.data(), length));
}

bool is_finalized() {
  int finalized = 0;
  MPI_Finalized(&finalized);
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
void let_go(MPI_Request& request, Clock::time_point deadline) {
  int done = 0;
  while (MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0 && Clock::now() < deadline)
    std::this_thread::sleep_for(nap);
  if (request != MPI_REQUEST_NULL) MPI_Request_free(&request);
}

}  // namespace

Membership membership(MPI_Comm comm) {
  int initialized = 0, inter = 0;
  MPI_Initialized(&initialized);
  if (initialized == 0 || is_finalized())
    fail(errc::invalid_argument, "can be used only between MPI_Init and MPI_Finalize");
  if (comm == MPI_COMM_NULL) fail(errc::invalid_argument, "is MPI_COMM_NULL");
  if (const int status = MPI_Comm_test_inter(comm, &inter); status != MPI_SUCCESS) fail_with(status);
  if (inter != 0) fail(errc::invalid_argument, "is an intercommunicator");
  Membership result{};
  MPI_Comm_rank(comm, &result.rank);
  MPI_Comm_size(comm, &result.ranks);
  return result;
}

Communicator::Communicator(MPI_Comm comm) : Communicator(membership(comm)) {
  MPI_Request request = MPI_REQUEST_NULL;
  // The caller's handler would end the program if no communicator is left.
  MPI_Errhandler callers = MPI_ERRHANDLER_NULL;
  MPI_Comm_get_errhandler(comm, &callers);
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  int status = MPI_Comm_idup(comm, &comm_, &request);
  for (int done = 0; status == MPI_SUCCESS && done == 0; std::this_thread::yield())
    status = MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  MPI_Comm_set_errhandler(comm, callers);
  MPI_Errhandler_free(&callers);
  if (status != MPI_SUCCESS) {
    broken_ = true;
    fail_with(status);
  }
  check(MPI_Comm_set_errhandler(comm_, MPI_ERRORS_RETURN));
  std::size_t cpu_set = 0;
  int cpus = 1;
  together(Call::create, [&] {
    buffer_ = std::make_unique<std::vector<std::byte>>(sizeof(Report));
    cpu_set = os::cpu_set_identity();
    cpus = os::usable_cpus();
  });
  cpu_sharers_ = static_cast<int>(std::ranges::count(gather(Call::create, cpu_set), cpu_set));
  crowded_ = cpu_sharers_ > cpus;
}

Communicator::Communicator(Communicator&& other) noexcept
    : membership_(other.membership_),
      comm_(std::exchange(other.comm_, MPI_COMM_NULL)),
      cpu_sharers_(other.cpu_sharers_),
      crowded_(other.crowded_),
      broken_(other.broken_),
      buffer_(std::move(other.buffer_)) {}

// A broken one is kept, or its stray messages might match those of the next.
Communicator::~Communicator() {
  if (broken_) {
    [[maybe_unused]] const auto* kept = buffer_.release();
  } else if (comm_ != MPI_COMM_NULL && !is_finalized()) {
    MPI_Comm_free(&comm_);
  }
}

void Communicator::check(int status) {
  if (status == MPI_SUCCESS) return;
  alarm();
  fail_with(status);
}

void Communicator::alarm() noexcept {
  if (std::exchange(broken_, true)) return;
  const Clock::time_point deadline = Clock::now() + grace;
  for (int peer = 0; peer < ranks(); ++peer) {
    MPI_Request request = MPI_REQUEST_NULL;
    if (peer != rank()) MPI_Isend(nullptr, 0, MPI_BYTE, peer, alarm_tag, comm_, &request);
    let_go(request, deadline);
  }
}

void Communicator::listen_for_alarm() {
  int heard = 0;
  MPI_Status status{};
  check(MPI_Iprobe(MPI_ANY_SOURCE, alarm_tag, comm_, &heard, &status));
  if (heard == 0) return;
  broken_ = true;
  MPI_Recv(nullptr, 0, MPI_BYTE, status.MPI_SOURCE, alarm_tag, comm_, MPI_STATUS_IGNORE);
  fail(errc::device_failure, "MPI reported an error on rank " + std::to_string(status.MPI_SOURCE));
}

void Communicator::abandon(Requests& requests, Direction direction) noexcept {
  const Clock::time_point deadline = Clock::now() + grace;
  for (MPI_Request& request : requests) {
    if (direction == incoming && request != MPI_REQUEST_NULL) MPI_Cancel(&request);
  }
  for (MPI_Request& request : requests) let_go(request, deadline);
  requests.clear();
}

void Communicator::pause() {
  listen_for_alarm();
  if (crowded_ || ++polls_ > spins) std::this_thread::yield();
}

void Communicator::wait(MPI_Request& request) {
  const Clock::time_point start = Clock::now();
  polls_ = 0;
  for (int done = 0;; pause()) {
    check(MPI_Test(&request, &done, MPI_STATUS_IGNORE));
    if (done != 0) return;
    if (Clock::now() - start > patience) std::this_thread::sleep_for(nap);
  }
}

void Communicator::broadcast(void* value, int bytes, int root, std::byte* buffer) {
  std::memcpy(buffer, value, bytes);
  MPI_Request request = MPI_REQUEST_NULL;
  check(MPI_Ibcast(buffer, bytes, MPI_BYTE, root, comm_, &request));
  wait(request);
  std::memcpy(value, buffer, bytes);
}

void Communicator::agree(Call call, const std::exception_ptr& failure) {
  if (is_finalized()) fail(errc::invalid_argument, "cannot be used after MPI_Finalize");
  if (broken_) fail(errc::device_failure, "cannot be used after an MPI error");
  // The least of each: so the first and the last call, and the lowest rank that failed.
  std::array<int, 3> votes{static_cast<int>(call), -static_cast<int>(call), failure ? rank() : ranks()};
  std::array<std::byte, sizeof(Report)> spare{};  // For telling the others that there is no buffer.
  std::byte* const buffer = buffer_ ? buffer_->data() : spare.data();
  MPI_Request request = MPI_REQUEST_NULL;
  std::memcpy(buffer, votes.data(), sizeof votes);
  check(MPI_Iallreduce(MPI_IN_PLACE, buffer, votes.size(), MPI_INT, MPI_MIN, comm_, &request));
  wait(request);
  std::memcpy(votes.data(), buffer, sizeof votes);
  const auto [first_call, last_call, culprit] = votes;
  if (first_call != -last_call) {
    fail(errc::invalid_argument, std::string("some ranks called ") + call_names.at(first_call) +
                                     ", and others " + call_names.at(-last_call));
  }
  if (culprit == ranks()) return;

  Report report = culprit == rank() ? report_of(failure) : Report();
  broadcast(&report, sizeof report, culprit, buffer);
  throw error(report.code, report.parameter.data(),
              report.reason.data() + (" (on rank " + std::to_string(culprit) + ")"));
}

void Communicator::gather_bytes(const void* own, std::size_t bytes, void* all) {
  std::memcpy(buffer_->data() + bytes * rank(), own, bytes);
  MPI_Request request = MPI_REQUEST_NULL;
  check(MPI_Iallgather(MPI_IN_PLACE, 0, MPI_BYTE, buffer_->data(), static_cast<int>(bytes), MPI_BYTE, comm_,
                       &request));
  wait(request);
  std::memcpy(all, buffer_->data(), bytes * ranks());
}

std::int64_t Communicator::largest(std::int64_t own) {
  std::memcpy(buffer_->data(), &own, sizeof own);
  MPI_Request request = MPI_REQUEST_NULL;
  check(MPI_Iallreduce(MPI_IN_PLACE, buffer_->data(), 1, MPI_INT64_T, MPI_MAX, comm_, &request));
  wait(request);
  std::memcpy(&own, buffer_->data(), sizeof own);
  return own;
}

void Communicator::require_same(std::initializer_list<Setting> settings) {
  std::array<std::int64_t, 16> first{};  // Those of rank 0.
  static_assert(sizeof first <= sizeof(Report));
  for (std::size_t i = 0; i < settings.size(); ++i) first.at(i) = settings.begin()[i].value;
  broadcast(&first, sizeof first, 0, buffer_->data());
  together(Call::plan, [&] {
    for (std::size_t i = 0; i < settings.size(); ++i) {
      const auto [name, value] = settings.begin()[i];
      if (value != first[i]) throw error(errc::invalid_argument, name, "differs from that of rank 0");
    }
  });
}

void Communicator::post(Direction direction, int peer, std::byte* data, int bytes, Requests& requests) {
  MPI_Request& request = requests.emplace_back(MPI_REQUEST_NULL);
  MPI_Request started = MPI_REQUEST_NULL;  // Undefined after an error.
  check(direction == outgoing ? MPI_Isend(data, bytes, MPI_BYTE, peer, data_tag, comm_, &started)
                              : MPI_Irecv(data, bytes, MPI_BYTE, peer, data_tag, comm_, &started));
  request = started;
}

bool Communicator::finished(Requests& requests) {
  int done = 1;
  if (!requests.empty())
    check(MPI_Testall(static_cast<int>(requests.size()), requests.data(), &done, MPI_STATUSES_IGNORE));
  if (done == 0) return false;
  requests.clear();
  polls_ = 0;
  return true;
}

}  // namespace anyfft::detail::distributed
