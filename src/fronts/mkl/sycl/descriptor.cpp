// The SYCL descriptor's states, and the one place where errors become oneMKL's exceptions.
#include <anyfft/error.hpp>
#include <anyfft/onemkl/library.hpp>
#include <new>
#include <optional>
#include <stdexcept>

#include "fronts/mkl/descriptor/values.hpp"
#include "fronts/mkl/sycl/committed.hpp"

namespace anyfft::detail::onemkl {
namespace {

using descriptor::Configuration;
using descriptor::Dialect;
using descriptor::Direction;

// An error that anyfft::errc has no name for.
struct StateError : std::logic_error {
  StateError(Fault fault, const char* message) : std::logic_error(message), fault(fault) {}
  Fault fault;
};

Direction direction(bool forward) { return forward ? Direction::forward : Direction::backward; }
const char* compute_name(bool forward) { return forward ? "compute_forward" : "compute_backward"; }

}  // namespace

struct Descriptor::State {
  explicit State(const Configuration& configuration) : configuration(configuration) {}

  Committed& require_commit(Fault fault) {
    if (!committed)
      throw StateError(fault, "COMMIT_STATUS: is UNCOMMITTED; call commit, and again after any change");
    return *committed;
  }

  template <class Workspace>
  void set_workspace(const Workspace& workspace) {
    Committed& target = require_commit(Fault::uninitialized);
    Configuration external = configuration;
    set_value(external, config_param::WORKSPACE_PLACEMENT,
              {.type = Value::Type::named, .integer = static_cast<int>(config_value::WORKSPACE_EXTERNAL)});
    target.set_workspace(external, workspace);
    configuration = external;
  }

  Configuration configuration;
  std::optional<sycl::queue> queue;  // Of the last commit, even if that failed or has been undone.
  std::optional<Committed> committed;
  WorkspaceUse workspace_use;
};

template <class Action>
auto Descriptor::guarded(const char* function, const Action& action) const {
  std::optional<sycl::device> device;
  try {
    return action();
  } catch (const StateError& failure) {
    raise_(failure.fault, function, failure.what(), nullptr);
    throw;
  } catch (const error& failure) {
    if (state_ != nullptr && state_->queue) device = state_->queue->get_device();
    const sycl::device* where = device ? &*device : nullptr;
    raise_(fault_of(failure.code(), where), function,
           std::string(failure.parameter()) + ": " + std::string(failure.reason()), where);
    throw;
  } catch (const std::bad_alloc&) {
    raise_(Fault::host_bad_alloc, function, "LENGTHS: the transform does not fit in host memory", nullptr);
    throw;
  }
}

Descriptor::State& Descriptor::state() const {
  if (state_ == nullptr) throw StateError(Fault::uninitialized, "the descriptor has been moved from");
  return *state_;
}

Descriptor::Descriptor(Namespace space, Raise raise, oneapi::mkl::dft::precision precision,
                       oneapi::mkl::dft::domain domain, const std::int64_t* lengths, std::size_t rank)
    : raise_(raise) {
  guarded("descriptor", [&] {
    state_ = std::make_unique<State>(Configuration(
        space == Namespace::mkl ? Dialect::mkl : Dialect::math,
        precision == oneapi::mkl::dft::precision::SINGLE ? anyfft::precision::f32 : anyfft::precision::f64,
        domain == oneapi::mkl::dft::domain::REAL, {lengths, rank}));
  });
}

// A copy shares the plans, which are immutable, but not the workspace, which is not.
Descriptor::Descriptor(const Descriptor& other) : raise_(other.raise_) {
  guarded("descriptor", [&] {
    const State& original = other.state();
    state_ = std::make_unique<State>(original.configuration);
    state_->queue = original.queue;
    if (original.committed) state_->committed.emplace(*original.committed).forget_workspace();
  });
}

Descriptor& Descriptor::operator=(const Descriptor& other) {
  if (this != &other) *this = Descriptor(other);
  return *this;
}

Descriptor::Descriptor(Descriptor&& other) noexcept = default;
Descriptor& Descriptor::operator=(Descriptor&& other) noexcept = default;
Descriptor::~Descriptor() = default;

void Descriptor::set(config_param param, const Value& value) {
  guarded("set_value", [&] {
    if (set_value(state().configuration, param, value)) state().committed.reset();
  });
}

void Descriptor::get(config_param param, const Destination& destination) const {
  guarded("get_value", [&] {
    const Configuration& configuration = state().configuration;
    descriptor::readable(param, configuration.dialect());
    if (destination.pointer == nullptr) descriptor::refuse(param, "the destination is a null pointer");
    const auto write_size = [&](std::size_t bytes) {
      write(param, std::array{static_cast<std::int64_t>(bytes)}, destination);
    };
    switch (param) {
      case config_param::COMMIT_STATUS:
        write(param, state().committed ? config_value::COMMITTED : config_value::UNCOMMITTED, destination);
        break;
      case config_param::WORKSPACE_BYTES:
      case config_param::WORKSPACE_EXTERNAL_BYTES:
        write_size(state().require_commit(Fault::size_before_commit).plans().workspace_bytes());
        break;
      case config_param::WORKSPACE_ESTIMATE_BYTES:
      case config_param::WORKSPACE_ESTIMATE:
        write_size(descriptor::workspace_estimate(configuration));
        break;
      default:
        get_value(configuration, param, destination);
    }
  });
}

void Descriptor::commit(sycl::queue& queue) {
  guarded("commit", [&] {
    State& self = state();
    if (self.configuration.dialect() == Dialect::math && self.queue && *self.queue != queue)
      self.queue->wait();
    self.queue = queue;
    self.committed.emplace(self.configuration, queue);
  });
}

void Descriptor::set_workspace(void* workspace) {
  guarded("set_workspace", [&] { state().set_workspace(workspace); });
}

void Descriptor::set_workspace(const Buffer& workspace) {
  guarded("set_workspace", [&] { state().set_workspace(workspace); });
}

sycl::event Descriptor::compute(bool forward, const Containers<void>& arrays,
                                const Events& dependencies) const {
  return guarded(compute_name(forward), [&] {
    return state()
        .require_commit(Fault::invalid_argument)
        .compute(direction(forward), arrays, dependencies, state().workspace_use);
  });
}

void Descriptor::compute(bool forward, const Containers<Buffer>& buffers) const {
  guarded(compute_name(forward),
          [&] { state().require_commit(Fault::invalid_argument).compute(direction(forward), buffers); });
}

std::string Descriptor::describe() const {
  return guarded("describe", [&] {
    const plan& plan = state().require_commit(Fault::uninitialized).plans().first().native();
    return "engine " + std::string(name(plan.engine())) + ", recipe " + plan.recipe();
  });
}

}  // namespace anyfft::detail::onemkl
