#include "mpi/communicator.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <array>
#include <chrono>
#include <cstring>
#include <new>
#include <string>
#include <thread>

#include "core/os.hpp"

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

constexpr std::array call_names{"a constructor", "commit", "execute", "compute_forward", "compute_backward"};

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

Communicator::Communicator(MPI_Comm comm) : membership_(membership(comm)) {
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
  if (status != MPI_SUCCESS) fail_with(status);
  check(MPI_Comm_set_errhandler(comm_, MPI_ERRORS_RETURN));
  const std::size_t cpus = os::cpu_set_identity();
  sharers_ = static_cast<int>(std::ranges::count(gather(cpus), cpus));
  crowded_ = sharers_ > os::usable_cpus();
}

// A broken one is kept, or its stray messages might match those of the next.
Communicator::~Communicator() {
  if (broken_) {
    [[maybe_unused]] const auto* kept = buffer_.release();
  } else if (!is_finalized()) {
    MPI_Comm_free(&comm_);
  }
}

void Communicator::check(int status) {
  if (status == MPI_SUCCESS) return;
  alarm();
  fail_with(status);
}

void Communicator::alarm() {
  if (broken_) return;
  broken_ = true;
  Requests alarms(ranks(), MPI_REQUEST_NULL);
  for (int peer = 0; peer < ranks(); ++peer) {
    if (peer != rank()) MPI_Isend(nullptr, 0, MPI_BYTE, peer, alarm_tag, comm_, &alarms[peer]);
  }
  abandon(alarms, false);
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

void Communicator::abandon(Requests& requests, bool receives) noexcept {
  const Clock::time_point deadline = Clock::now() + grace;
  for (MPI_Request& request : requests) {
    if (receives && request != MPI_REQUEST_NULL) MPI_Cancel(&request);
  }
  for (MPI_Request& request : requests) {
    int done = 0;
    while (MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0 &&
           Clock::now() < deadline)
      std::this_thread::sleep_for(nap);
    if (request != MPI_REQUEST_NULL) MPI_Request_free(&request);
  }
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

void Communicator::agree(Call call, const std::exception_ptr& failure) {
  if (is_finalized()) fail(errc::invalid_argument, "cannot be used after MPI_Finalize");
  if (broken_) fail(errc::device_failure, "cannot be used after an MPI error");
  // The least of each: so the first and the last call, and the lowest rank that failed.
  std::array<int, 3> votes{static_cast<int>(call), -static_cast<int>(call), failure ? rank() : ranks()};
  buffer_->resize(sizeof(Report));
  std::byte* const buffer = buffer_->data();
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
  std::memcpy(buffer, &report, sizeof report);
  check(MPI_Ibcast(buffer, sizeof report, MPI_BYTE, culprit, comm_, &request));
  wait(request);
  std::memcpy(&report, buffer, sizeof report);
  throw error(report.code, report.parameter.data(),
              report.reason.data() + (" (on rank " + std::to_string(culprit) + ")"));
}

void Communicator::gather_bytes(const void* own, std::size_t bytes, void* all) {
  buffer_->resize(bytes * ranks());
  std::memcpy(buffer_->data() + bytes * rank(), own, bytes);
  MPI_Request request = MPI_REQUEST_NULL;
  check(MPI_Iallgather(MPI_IN_PLACE, 0, MPI_BYTE, buffer_->data(), static_cast<int>(bytes), MPI_BYTE, comm_,
                       &request));
  wait(request);
  std::memcpy(all, buffer_->data(), buffer_->size());
}

void Communicator::require_same(std::initializer_list<Setting> settings) {
  std::vector<std::int64_t> own, all(settings.size() * ranks());
  own.reserve(settings.size());
  for (const Setting& setting : settings) own.push_back(setting.value);
  gather_bytes(own.data(), own.size() * sizeof own[0], all.data());
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i] == all[i % own.size()]) continue;
    throw error(errc::invalid_argument, settings.begin()[i % own.size()].name,
                "differs between ranks 0 and " + std::to_string(i / own.size()));
  }
}

void Communicator::send(int peer, const std::byte* data, int bytes, Requests& requests) {
  MPI_Request request = MPI_REQUEST_NULL;
  check(MPI_Isend(data, bytes, MPI_BYTE, peer, data_tag, comm_, &request));
  requests.push_back(request);
}

void Communicator::receive(int peer, std::byte* data, int bytes, Requests& requests) {
  MPI_Request request = MPI_REQUEST_NULL;
  check(MPI_Irecv(data, bytes, MPI_BYTE, peer, data_tag, comm_, &request));
  requests.push_back(request);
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
