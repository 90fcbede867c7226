#include "fronts/mkl/cluster/descriptor.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "fronts/mkl/descriptor/threads.hpp"
#include "fronts/mkl/dfti/descriptor.hpp"

namespace anyfft::detail::cluster {
namespace {

using distributed::Call, distributed::Communicator, distributed::refuse;

constexpr const char* commit_status = "DFTI_COMMIT_STATUS";

// `refused` is the status of a bad argument.
template <class Action>
MKL_LONG status_of(const Action& action, MKL_LONG refused) noexcept {
  const auto attempt = [&]() -> MKL_LONG {
    try {
      action();
      return DFTI_NO_ERROR;
    } catch (const error& failure) {
      if (failure.parameter() != "comm" && failure.parameter() != commit_status) throw;
      dfti::explain(failure);
      return failure.parameter() == "comm" ? CDFT_MPI_ERROR : DFTI_BAD_DESCRIPTOR;
    }
  };
  return dfti::status_of(attempt, refused);
}

[[noreturn]] void refuse_parameter(std::int64_t parameter, const char* verb) {
  refuse("parameter", "is " + std::to_string(parameter) + ", which this descriptor cannot " + verb);
}

Membership member_of(const Communicator& comm) { return {comm.rank(), comm.ranks()}; }

Settings checked_settings(std::int64_t precision, std::int64_t domain,
                          std::span<const std::int64_t> lengths) {
  if (precision != DFTI_SINGLE && precision != DFTI_DOUBLE)
    refuse("DFTI_PRECISION", "must be DFTI_SINGLE or DFTI_DOUBLE");
  if (domain != DFTI_REAL && domain != DFTI_COMPLEX)
    refuse("DFTI_FORWARD_DOMAIN", "must be DFTI_REAL or DFTI_COMPLEX");
  Settings settings{precision == DFTI_SINGLE ? precision::f32 : precision::f64,
                    domain == DFTI_REAL,
                    {lengths.begin(), lengths.end()}};
  distributed::validated_transform({.lengths = settings.lengths});
  if (settings.is_real_line() && lengths[0] % 2 != 0)
    throw error(errc::unsupported, "DFTI_LENGTHS", "must be even for a real transform of rank 1");
  return settings;
}

// Whether the value is the first of the two choices.
bool choose(const char* parameter, const Setting& value, int first, int second) {
  if (value != Setting(std::int64_t{first}) && value != Setting(std::int64_t{second}))
    refuse(parameter, "must be " + std::to_string(first) + " or " + std::to_string(second));
  return value == Setting(std::int64_t{first});
}

void change(Settings& settings, std::int64_t parameter, const Setting& value) {
  switch (parameter) {
    case DFTI_PLACEMENT:
      settings.in_place = choose("DFTI_PLACEMENT", value, DFTI_INPLACE, DFTI_NOT_INPLACE);
      return;
    case DFTI_ORDERING:
      settings.scrambled = choose("DFTI_ORDERING", value, DFTI_BACKWARD_SCRAMBLED, DFTI_ORDERED);
      return;
    case DFTI_TRANSPOSE:
      if (settings.lengths.size() == 1) break;
      settings.transposed = choose("DFTI_TRANSPOSE", value, DFTI_ALLOW, DFTI_NONE);
      return;
    case DFTI_FORWARD_SCALE:
    case DFTI_BACKWARD_SCALE:
      if (!std::holds_alternative<double>(value)) refuse("scale", "must be a real number");
      settings.scales[parameter == DFTI_FORWARD_SCALE ? 0 : 1] = std::get<double>(value);
      return;
    default:
      break;
  }
  refuse_parameter(parameter, "set");
}

// Reals of either precision, by their index.
class Reals {
 public:
  Reals(void* data, precision precision) : data_(data), single_(precision == precision::f32) {}

  [[nodiscard]] double read(std::int64_t index) const {
    return single_ ? static_cast<float*>(data_)[index] : static_cast<double*>(data_)[index];
  }
  void write(std::int64_t index, double value) const {
    single_ ? void(static_cast<float*>(data_)[index] = static_cast<float>(value))
            : void(static_cast<double*>(data_)[index] = value);
  }

 private:
  void* data_;
  bool single_;
};

void answer(const Descriptor& descriptor, const Communicator& comm, std::int64_t parameter,
            const Destination& to) {
  const Settings& settings = descriptor.settings;
  const Membership member = member_of(comm);
  if (to.pointer == nullptr) refuse_null("value");
  switch (parameter) {
    case CDFT_LOCAL_SIZE:
      return to.write_count(settings.local_size(member));
    case CDFT_LOCAL_NX:
    case CDFT_LOCAL_OUT_NX:
      return to.write_count(settings.range(parameter == CDFT_LOCAL_OUT_NX, member).count);
    case CDFT_LOCAL_X_START:
    case CDFT_LOCAL_OUT_X_START:
      return to.write_start(settings.range(parameter == CDFT_LOCAL_OUT_X_START, member).start);
    case CDFT_MPI_COMM:
      return to.write_comm(descriptor.given_comm);
    case DFTI_DIMENSION:
      return to.write_count(std::ssize(settings.lengths));
    case DFTI_LENGTHS:
      return to.write_lengths(settings.lengths);
    case DFTI_FORWARD_DOMAIN:
      return to.write_choice(settings.real ? DFTI_REAL : DFTI_COMPLEX);
    case DFTI_PRECISION:
      return to.write_choice(settings.precision == precision::f32 ? DFTI_SINGLE : DFTI_DOUBLE);
    case DFTI_COMMIT_STATUS:
      return to.write_choice(descriptor.plan ? DFTI_COMMITTED : DFTI_UNCOMMITTED);
    case DFTI_PLACEMENT:
      return to.write_choice(settings.in_place ? DFTI_INPLACE : DFTI_NOT_INPLACE);
    case DFTI_ORDERING:
      return to.write_choice(settings.scrambled ? DFTI_BACKWARD_SCRAMBLED : DFTI_ORDERED);
    case DFTI_FORWARD_SCALE:
    case DFTI_BACKWARD_SCALE:
      return Reals(to.pointer, settings.precision)
          .write(0, settings.scales[parameter == DFTI_FORWARD_SCALE ? 0 : 1]);
    default:
      refuse_parameter(parameter, "tell");
  }
}

// Collective. Takes a real line's last bin into the PERM format after a forward transform, or out of it
// before a backward one.
void move_last_bin(const Settings& settings, Communicator& comm, Call call, void* bins) {
  const std::int64_t pairs = settings.lengths[0] / 2;
  const auto last_holder = static_cast<int>(std::min<std::int64_t>(pairs, comm.ranks()) - 1);
  struct Place {
    int rank;
    std::int64_t index;
  } from{last_holder, 2 * (pairs - distributed::cut(pairs, comm.ranks(), last_holder))}, to{0, 1};
  if (call == Call::compute_backward) std::swap(from, to);
  const Reals reals(bins, settings.precision);
  const double value = comm.gather(call, comm.rank() == from.rank ? reals.read(from.index) : 0)[from.rank];
  if (comm.rank() != to.rank) return;
  reals.write(to.index, value);
  if (call == Call::compute_backward) reals.write(to.index + 1, 0);
}

// Runs action(its communicator), unless the handle is null.
template <class Owner, class Action>
MKL_LONG status_on(Owner* descriptor, MKL_LONG refused, const Action& action) noexcept {
  if (descriptor == nullptr || !descriptor->comm) return DFTI_BAD_DESCRIPTOR;
  return status_of([&, &comm = *descriptor->comm] { action(comm); }, refused);
}

}  // namespace

MKL_LONG create(distributed::Handle comm, Descriptor** handle, std::int64_t precision, std::int64_t domain,
                std::span<const std::int64_t> lengths) noexcept {
  if (handle != nullptr) *handle = nullptr;
  const auto make = [&] {
    if (handle == nullptr) refuse_null("handle");
    return std::make_unique<Descriptor>(Descriptor{checked_settings(precision, domain, lengths), comm});
  };
  return status_of([&] { *handle = distributed::with_communicator(comm, make).release(); },
                   DFTI_INVALID_CONFIGURATION);
}

MKL_LONG release(Descriptor** handle) noexcept {
  if (handle == nullptr || *handle == nullptr) return DFTI_BAD_DESCRIPTOR;
  delete std::exchange(*handle, nullptr);
  return DFTI_NO_ERROR;
}

MKL_LONG set(Descriptor* descriptor, std::int64_t parameter, Setting value) noexcept {
  return status_on(descriptor, DFTI_INVALID_CONFIGURATION, [&](Communicator& /*comm*/) {
    if (parameter == CDFT_WORKSPACE) return;  // The plan has its own, and preserves the input without it.
    change(descriptor->settings, parameter, value);
    descriptor->plan.reset();
  });
}

MKL_LONG get(const Descriptor* descriptor, std::int64_t parameter, const Destination& destination) noexcept {
  return status_on(descriptor, DFTI_INVALID_CONFIGURATION,
                   [&](const Communicator& comm) { answer(*descriptor, comm, parameter, destination); });
}

MKL_LONG commit(Descriptor* descriptor) noexcept {
  return status_on(descriptor, DFTI_INCONSISTENT_CONFIGURATION, [&](Communicator& comm) {
    const Settings& settings = descriptor->settings;
    descriptor->plan.reset();
    std::array<mpi::problem, 2> problems;
    std::shared_ptr<distributed::Device> device;
    comm.together(Call::plan, [&] {
      problems = settings.problems(member_of(comm));
      const int threads = descriptor::thread_limit(
          {descriptor::Dialect::c, settings.precision, settings.real, settings.lengths});
      device = distributed::make_host_device(threads, comm.cpu_sharers());
    });
    comm.require_same({{"DFTI_TRANSPOSE", settings.transposed ? 1 : 0}});
    const std::array tasks{agreed_task(comm, problems[0]), agreed_task(comm, problems[1])};
    descriptor->plan.emplace(comm, device, tasks, false);
  });
}

MKL_LONG compute(Descriptor* descriptor, bool forward, void* in, std::optional<void*> out) noexcept {
  return status_on(descriptor, DFTI_INCONSISTENT_CONFIGURATION, [&](Communicator& comm) {
    const Settings& settings = descriptor->settings;
    const Call call = forward ? Call::compute_forward : Call::compute_backward;
    const std::size_t task = forward ? 0 : 1;
    void* const result = out.value_or(in);
    distributed::Plan* const plan = descriptor->plan ? &*descriptor->plan : nullptr;
    comm.together(call, [&] {
      if (plan == nullptr) refuse(commit_status, "is DFTI_UNCOMMITTED; commit, and again after any change");
      plan->check_arrays(task, Input(in), Output(result), !out, nullptr);
    });
    if (settings.is_real_line() && !forward) move_last_bin(settings, comm, call, in);
    plan->execute(task, call, in, result, {});
    if (settings.is_real_line() && forward) move_last_bin(settings, comm, call, result);
  });
}

}  // namespace anyfft::detail::cluster
