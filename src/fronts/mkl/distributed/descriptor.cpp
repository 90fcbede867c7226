// The calls of oneMKL's distributed descriptor.
#include <anyfft/detail/c_boundary.hpp>
#include <anyfft/onemkl/distributed.hpp>
#include <optional>
#include <utility>

#include "fronts/mkl/descriptor/threads.hpp"
#include "fronts/mkl/descriptor/values.hpp"
#include "fronts/mkl/distributed/settings.hpp"
#include "mpi/plan.hpp"

namespace anyfft::detail::onemkl {

struct DistributedState {
  DistributedSettings settings;
  std::optional<distributed::Communicator> comm{};
  std::optional<distributed::Plan> plan{};  // While it is committed. Its tasks are forward and backward.
};

namespace {

using distributed::Call;
using enum config_param;
using enum distributed_config_param;

// `param` must be one of the pair that `first` starts.
DomainIndex domain_of(distributed_config_param param, distributed_config_param first, const char* otherwise) {
  const std::size_t domain = static_cast<std::size_t>(param) - static_cast<std::size_t>(first);
  if (domain > backward_domain) refuse(param, otherwise);
  return static_cast<DomainIndex>(domain);
}

void refuse_deprecated(config_param param) {
  for (const config_param each : {INPUT_STRIDES, OUTPUT_STRIDES, CONJUGATE_EVEN_STORAGE, PACKED_FORMAT,
                                  REAL_STORAGE, ORDERING, TRANSPOSE, NUMBER_OF_USER_THREADS, VERSION}) {
    if (param == each)
      descriptor::refuse(param, "is deprecated, and a distributed descriptor does not have it");
  }
}

const distributed::Plan& plan_for_sizes(const DistributedState& state) {
  if (state.plan) return *state.plan;
  throw error(errc::unavailable, descriptor::name(COMMIT_STATUS),
              "is UNCOMMITTED, so sizes are not known yet");
}

std::shared_ptr<distributed::Device> device_at(const Site& site, const DistributedState& state) {
  if (site.device) return site.device;
  if (site.cuda_device >= 0) return distributed::make_cuda_device(site.cuda_device);
  return distributed::make_host_device(descriptor::thread_limit(state.settings.configuration),
                                       state.comm->cpu_sharers());
}

void make_plan(DistributedState& state, const std::function<Site()>& locate) {
  const DistributedSettings& settings = state.settings;
  distributed::Communicator& comm = *state.comm;
  DomainIndex direction = forward_domain;  // That an error is about.
  try {
    std::array<mpi::problem, 2> problems;
    std::int64_t pitch = 0;
    std::shared_ptr<distributed::Device> device;
    comm.together(Call::plan, [&] {
      problems = settings.problems(comm.rank(), comm.ranks());
      pitch = settings.pitch(forward_domain);
      device = device_at(locate(), state);
    });
    const bool custom = settings.custom_boxes[forward_domain].has_value();
    comm.require_same({{"fwd_distribution", custom ? 1 : 0},
                       {"fwd_divided_dimension", custom ? 0 : settings.divided_dimensions[forward_domain]},
                       {"bwd_divided_dimension", custom ? 0 : settings.divided_dimensions[backward_domain]}});
    std::array<distributed::Task, 2> tasks{agreed_task(comm, problems[forward_domain])};
    comm.require_same({{"FWD_STRIDES", pitch}});
    direction = backward_domain;
    tasks[backward_domain] = agreed_task(comm, problems[backward_domain]);
    state.plan.emplace(comm, device, tasks, false);
  } catch (const error& native) {
    throw settings.reworded(native, direction);
  }
}

void check_call(const DistributedState& state, DomainIndex direction, bool one_array, const void* in,
                void* out) {
  if (!state.plan)
    descriptor::refuse(COMMIT_STATUS, "is UNCOMMITTED; call commit, and again after any change");
  const bool in_place = state.settings.configuration.in_place();
  if (in_place && in != out)
    descriptor::refuse(PLACEMENT, "is INPLACE, the default, but the call has an output apart from its input");
  if (!in_place && one_array) descriptor::refuse(PLACEMENT, "is NOT_INPLACE, but the call has no output");
  try {
    state.plan->check_arrays(direction, Input(in), Output(out), one_array, nullptr);
  } catch (const error& native) {
    if (native.parameter() != "placement") throw;
    descriptor::refuse(PLACEMENT, "is NOT_INPLACE, but the input and the output share memory");
  }
}

}  // namespace

DistributedDescriptor::DistributedDescriptor(MPI_Comm comm, oneapi::mkl::dft::precision precision,
                                             oneapi::mkl::dft::domain domain, const Integers& lengths,
                                             anyfft_status& status) {
  status = as_status([&] {
    state_ = distributed::with_communicator(comm, [&] {
      if (lengths.size() == 1 || lengths.size() > 3)
        refuse_unimplemented(LENGTHS, "a distributed transform has rank 2 or 3");
      const bool single = precision == oneapi::mkl::dft::precision::SINGLE;
      const descriptor::Configuration configuration(descriptor::Dialect::mkl,
                                                    single ? anyfft::precision::f32 : anyfft::precision::f64,
                                                    domain == oneapi::mkl::dft::domain::REAL, lengths);
      return std::make_unique<DistributedState>(DistributedState{{configuration}});
    });
  });
}

DistributedDescriptor::~DistributedDescriptor() = default;

anyfft_status DistributedDescriptor::set(config_param param, const Value& value) {
  return as_status([&] {
    refuse_deprecated(param);
    if (set_value(state_->settings.configuration, param, value)) state_->plan.reset();
  });
}

anyfft_status DistributedDescriptor::set(distributed_config_param param, std::int64_t value) {
  return as_status([&] {
    const DomainIndex domain = domain_of(param, fwd_divided_dimension,
                                         param > bwd_distribution ? "is read-only" : "takes three vectors");
    const auto last = static_cast<std::int64_t>(state_->settings.dimensions()) - 1;
    if (value < 0 || value > last)
      refuse(param, "is " + std::to_string(value) + ", but must be from 0 to " + std::to_string(last));
    if (std::exchange(state_->settings.divided_dimensions[domain], value) != value) state_->plan.reset();
  });
}

anyfft_status DistributedDescriptor::set(distributed_config_param param, const Integers& lower,
                                         const Integers& upper, const Integers& strides) {
  return as_status([&] {
    const DomainIndex domain =
        domain_of(param, fwd_distribution, param > bwd_distribution ? "is read-only" : "takes an integer");
    const std::size_t size = state_->settings.dimensions();
    if (lower.size() != size || upper.size() != size || strides.size() != size)
      refuse(param, "takes vectors of size " + std::to_string(size));
    bool empty = false;
    for (std::size_t i = 0; i < size; ++i) {
      if (lower[i] < 0 || lower[i] > upper[i])
        refuse(param, "needs 0 <= lower_bound <= upper_bound in every dimension");
      empty |= lower[i] == upper[i];
    }
    if (!empty && (strides.back() < 1 || !std::ranges::is_sorted(strides, std::greater{})))
      refuse(param, "needs strides that are positive and do not increase");
    const mpi::box box{lower, upper, strides};
    if (std::exchange(state_->settings.custom_boxes[domain], box) != box) state_->plan.reset();
  });
}

anyfft_status DistributedDescriptor::get(config_param param, const Destination& destination) const {
  return as_status([&] {
    refuse_deprecated(param);
    descriptor::readable(param, descriptor::Dialect::mkl);
    if (destination.pointer == nullptr) descriptor::refuse(param, "the destination is a null pointer");
    if (param == COMMIT_STATUS) {
      write(param, state_->plan ? config_value::COMMITTED : config_value::UNCOMMITTED, destination);
    } else if (param == WORKSPACE_BYTES || param == WORKSPACE_EXTERNAL_BYTES) {
      write(param, std::array{plan_for_sizes(*state_).scratch_bytes()}, destination);
    } else if (param == WORKSPACE_ESTIMATE_BYTES || param == WORKSPACE_ESTIMATE) {
      refuse_unimplemented(param, "depends on the other ranks; read WORKSPACE_BYTES after the commit");
    } else {
      get_value(state_->settings.configuration, param, destination);
    }
  });
}

anyfft_status DistributedDescriptor::get(distributed_config_param param, std::int64_t* value) const {
  return as_status([&] {
    if (value == nullptr) refuse(param, "the destination is a null pointer");
    if (param == fwd_local_data_size_bytes || param == bwd_local_data_size_bytes) {
      *value =
          plan_for_sizes(*state_).problem(forward_domain).array_bytes(param == bwd_local_data_size_bytes);
    } else {
      const DomainIndex domain = domain_of(param, fwd_divided_dimension, "is read into three vectors");
      *value = state_->settings.divided_dimensions[domain];
    }
  });
}

anyfft_status DistributedDescriptor::get(distributed_config_param param, Integers* lower, Integers* upper,
                                         Integers* strides) const {
  return as_status([&] {
    const DistributedSettings& settings = state_->settings;
    const auto& box = settings.custom_boxes[domain_of(param, fwd_distribution, "is read into an integer")];
    if (!box) refuse(param, "has not been set");
    for (const Integers* each : {lower, upper, strides}) {
      if (each == nullptr) refuse(param, "a destination is a null pointer");
      if (each->size() != settings.dimensions())
        refuse(param, "is read into vectors of size " + std::to_string(settings.dimensions()));
    }
    *lower = box->lower;
    *upper = box->upper;
    *strides = box->strides;
  });
}

anyfft_status DistributedDescriptor::commit(const std::function<Site()>& locate) {
  state_->plan.reset();
  return as_status([&] { make_plan(*state_, locate); });
}

anyfft_status DistributedDescriptor::compute(bool forward, bool one_array, const void* in, void* out,
                                             const std::function<void()>& await) {
  const Call call = forward ? Call::compute_forward : Call::compute_backward;
  const DomainIndex direction = forward ? forward_domain : backward_domain;
  return as_status([&] {
    state_->comm->together(call, [&] {
      check_call(*state_, direction, one_array, in, out);
      await();
    });
    state_->plan->execute(direction, call, in, out, {});
  });
}

}  // namespace anyfft::detail::onemkl
