// oneMKL's distributed descriptor: its parameters, and the two problems that they describe.
#include <anyfft/onemkl/distributed.hpp>
#include <optional>
#include <utility>

#include "fronts/mkl/descriptor/threads.hpp"
#include "fronts/mkl/descriptor/values.hpp"
#include "mpi/commit.hpp"

namespace anyfft::detail::onemkl {
namespace {

using descriptor::Configuration;
using distributed::Call;
using distributed::Committed;
using enum config_param;
using enum distributed_config_param;

// The parameters come in pairs, for the forward domain and the backward one.
constexpr std::array names{"fwd_divided_dimension", "bwd_divided_dimension",     "fwd_distribution",
                           "bwd_distribution",      "fwd_local_data_size_bytes", "bwd_local_data_size_bytes"};
constexpr std::array strides_of{FWD_STRIDES, BWD_STRIDES}, distance_of{FWD_DISTANCE, BWD_DISTANCE};

[[noreturn]] void refuse(distributed_config_param param, const std::string& reason) {
  const auto number = static_cast<std::size_t>(param);
  if (number >= names.size())
    throw error(errc::invalid_argument, "distributed_config_param", "is not a parameter");
  throw error(errc::invalid_argument, names[number], reason);
}

// 0 or 1, if it is one of the pair that `forward` starts.
std::size_t domain_of(distributed_config_param param, distributed_config_param forward,
                      const char* otherwise) {
  const std::size_t domain = static_cast<std::size_t>(param) - static_cast<std::size_t>(forward);
  if (domain > 1) refuse(param, otherwise);
  return domain;
}

void refuse_deprecated(config_param param) {
  for (const config_param each : {INPUT_STRIDES, OUTPUT_STRIDES, CONJUGATE_EVEN_STORAGE, PACKED_FORMAT,
                                  REAL_STORAGE, ORDERING, TRANSPOSE, NUMBER_OF_USER_THREADS, VERSION}) {
    if (param == each)
      descriptor::refuse(param, "is deprecated, and a distributed descriptor does not have it");
  }
}

[[noreturn]] void refuse_unimplemented(config_param param, const char* reason) {
  throw error(errc::unsupported, descriptor::name(param), reason);
}

// With rows that are `pitch` elements apart.
Integers row_major(const Integers& shape, std::int64_t pitch) {
  Integers strides(shape.size(), 1);
  for (std::size_t i = shape.size() - 1; i > 0; --i)
    strides[i - 1] = strides[i] * std::max<std::int64_t>(i + 1 == shape.size() ? pitch : shape[i], 1);
  return strides;
}

}  // namespace

struct Distributed::State {
  [[nodiscard]] std::size_t dimensions() const { return configuration->lengths().size(); }
  [[nodiscard]] bool is_dealt() const { return configuration->count() > 1 && !boxes[0]; }

  void require_sizes() const {
    if (!committed)
      throw error(errc::unavailable, descriptor::name(COMMIT_STATUS),
                  "is UNCOMMITTED, so sizes are not known yet");
  }

  // The distance between rows of the global array, which is all that its strides may choose.
  [[nodiscard]] std::int64_t pitch(std::size_t domain) const {
    const Integers lengths(configuration->lengths().begin(), configuration->lengths().end());
    const auto given = configuration->array(strides_of[domain]);
    const bool real = configuration->is_real(), reals = real && domain == 0;
    const std::int64_t row = lengths.back(), usual = !real ? row : (row / 2 + 1) * (reals ? 2 : 1);
    for (const std::int64_t each : {usual, reals && !configuration->in_place() ? row : usual}) {
      if (given[0] == 0 && std::ranges::equal(given.subspan(1), row_major(lengths, each))) return each;
    }
    descriptor::refuse(strides_of[domain],
                       "must be the default, or for reals out of place the same without padding. Other "
                       "layouts take fwd_distribution and bwd_distribution");
  }

  // This rank's box in one domain.
  [[nodiscard]] mpi::box local_box(const distributed::Transform& transform, std::size_t domain) const {
    const std::int64_t count = configuration->count(), global_pitch = pitch(domain);
    const auto cut_along = static_cast<int>(divided[domain]);
    const bool reals = transform.is_real() && domain == 0;
    mpi::box box = boxes[domain] ? *boxes[domain]
                   : is_dealt()  ? distributed::slab(transform, reals, 0, 0, 1)
                                : distributed::slab(transform, reals, cut_along, comm->rank(), comm->ranks());
    Integers shape(dimensions());
    std::ranges::transform(box.upper, box.lower, shape.begin(), std::minus{});
    if (!boxes[domain]) {
      const bool whole_rows = is_dealt() || cut_along + 1 < transform.dimensions;
      box.strides = row_major(shape, whole_rows ? global_pitch : shape.back());
    }
    const bool spaced = count > 1 && configuration->was_set(distance_of[domain]);
    if (!is_dealt() && !spaced) return box;

    const mpi::box batch =
        is_dealt() ? mpi::block({count}, {comm->ranks()}, comm->rank()) : mpi::box{{0}, {count}};
    box.lower.insert(box.lower.begin(), batch.lower[0]);
    box.upper.insert(box.upper.begin(), batch.upper[0]);
    box.strides.insert(box.strides.begin(),
                       spaced ? configuration->integer(distance_of[domain]) : shape[0] * box.strides[0]);
    return box;
  }

  // Forward and backward.
  [[nodiscard]] std::array<mpi::problem, 2> problems() const {
    if (configuration->is_split())
      refuse_unimplemented(COMPLEX_STORAGE, "is REAL_REAL, but distributed data is interleaved");
    if (configuration->external_workspace())
      refuse_unimplemented(WORKSPACE_PLACEMENT,
                           "is WORKSPACE_EXTERNAL, but a distributed descriptor has no set_workspace");
    if (boxes[0].has_value() != boxes[1].has_value())
      refuse(boxes[0] ? bwd_distribution : fwd_distribution, "is not set, but that of the other domain is");
    const bool real = configuration->is_real();
    mpi::problem forward{
        .precision = configuration->precision(),
        .kind = real ? kind::real_forward : kind::forward,
        .lengths = {configuration->lengths().begin(), configuration->lengths().end()},
        .count = configuration->count(),
        .placement = configuration->in_place() ? placement::in_place : placement::out_of_place,
        .scale = configuration->scale(FORWARD_SCALE)};
    const distributed::Transform transform = distributed::validated_transform(forward);
    forward.in = local_box(transform, 0);
    forward.out = local_box(transform, 1);
    mpi::problem backward = forward;
    backward.kind = real ? kind::real_backward : kind::backward;
    backward.scale = configuration->scale(BACKWARD_SCALE);
    std::swap(backward.in, backward.out);
    return {forward, backward};
  }

  // A complaint of the native API about one direction, in the descriptor's words.
  [[nodiscard]] error reworded(const error& native, bool forward) const {
    const std::string_view parameter = native.parameter();
    const std::size_t domain = parameter.starts_with("in") == forward ? 0 : 1;
    std::string_view subject = parameter;
    if (parameter.ends_with(".strides") && configuration->count() > 1 &&
        configuration->was_set(distance_of[domain])) {
      subject = descriptor::name(distance_of[domain]);
    } else if (parameter == "in" || parameter == "out" || parameter.ends_with(".strides")) {
      subject = names[static_cast<std::size_t>(fwd_distribution) + domain];
    }
    for (const auto& [word, param] : {std::pair{"precision", PRECISION},
                                      {"kind", FORWARD_DOMAIN},
                                      {"lengths", LENGTHS},
                                      {"count", NUMBER_OF_TRANSFORMS},
                                      {"placement", PLACEMENT},
                                      {"scale", forward ? FORWARD_SCALE : BACKWARD_SCALE}}) {
      if (parameter == word) subject = descriptor::name(param);
    }
    return {native.code(), subject, native.reason()};
  }

  std::optional<distributed::Communicator> comm;
  std::optional<Configuration> configuration;
  std::array<std::int64_t, 2> divided{0, 1};
  std::array<std::optional<mpi::box>, 2> boxes;
  std::array<distributed::Request, 2> requests{};  // Forward and backward, as last committed.
  std::optional<Committed> committed;
};

Distributed::Distributed(MPI_Comm comm, oneapi::mkl::dft::precision precision,
                         oneapi::mkl::dft::domain domain, const Integers& lengths)
    : state_(distributed::with_communicator(comm, [] { return std::make_unique<State>(); })) {
  state_->comm->together(Call::create, [&] {
    if (lengths.size() == 1 || lengths.size() > 3)
      refuse_unimplemented(LENGTHS, "a distributed transform has rank 2 or 3");
    state_->configuration.emplace(
        descriptor::Dialect::mkl,
        precision == oneapi::mkl::dft::precision::SINGLE ? anyfft::precision::f32 : anyfft::precision::f64,
        domain == oneapi::mkl::dft::domain::REAL, lengths);
  });
}

Distributed::~Distributed() = default;

void Distributed::set(config_param param, const Value& value) {
  refuse_deprecated(param);
  if (set_value(*state_->configuration, param, value)) state_->committed.reset();
}

void Distributed::set(distributed_config_param param, std::int64_t value) {
  const std::size_t domain = domain_of(param, fwd_divided_dimension,
                                       param > bwd_distribution ? "is read-only" : "takes three vectors");
  if (value < 0 || value >= static_cast<std::int64_t>(state_->dimensions()))
    refuse(param, "is " + std::to_string(value) + ", but must be from 0 to " +
                      std::to_string(state_->dimensions() - 1));
  if (std::exchange(state_->divided[domain], value) != value) state_->committed.reset();
}

void Distributed::set(distributed_config_param param, const Integers& lower, const Integers& upper,
                      const Integers& strides) {
  const std::size_t domain =
      domain_of(param, fwd_distribution, param > bwd_distribution ? "is read-only" : "takes an integer");
  const std::size_t size = state_->dimensions();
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
  if (std::exchange(state_->boxes[domain], box) != box) state_->committed.reset();
}

void Distributed::get(config_param param, const Destination& destination) const {
  refuse_deprecated(param);
  descriptor::readable(param, descriptor::Dialect::mkl);
  if (destination.pointer == nullptr) descriptor::refuse(param, "the destination is a null pointer");
  if (param == COMMIT_STATUS) {
    write(param, state_->committed ? config_value::COMMITTED : config_value::UNCOMMITTED, destination);
  } else if (param == WORKSPACE_BYTES || param == WORKSPACE_EXTERNAL_BYTES) {
    state_->require_sizes();
    write(param, std::array{state_->committed->scratch_bytes}, destination);
  } else if (param == WORKSPACE_ESTIMATE_BYTES || param == WORKSPACE_ESTIMATE) {
    refuse_unimplemented(param, "depends on the other ranks; read WORKSPACE_BYTES after the commit");
  } else {
    get_value(*state_->configuration, param, destination);
  }
}

void Distributed::get(distributed_config_param param, std::int64_t* value) const {
  if (value == nullptr) refuse(param, "the destination is a null pointer");
  if (param == fwd_local_data_size_bytes || param == bwd_local_data_size_bytes) {
    state_->require_sizes();
    *value = state_->requests[0].array_bytes(param == bwd_local_data_size_bytes);
  } else {
    *value = state_->divided[domain_of(param, fwd_divided_dimension, "is read into three vectors")];
  }
}

void Distributed::get(distributed_config_param param, Integers* lower, Integers* upper,
                      Integers* strides) const {
  const std::optional<mpi::box>& box =
      state_->boxes[domain_of(param, fwd_distribution, "is read into an integer")];
  if (!box) refuse(param, "has not been set");
  for (const Integers* each : {lower, upper, strides}) {
    if (each == nullptr) refuse(param, "a destination is a null pointer");
    if (each->size() != state_->dimensions())
      refuse(param, "is read into vectors of size " + std::to_string(state_->dimensions()));
  }
  *lower = box->lower;
  *upper = box->upper;
  *strides = box->strides;
}

void Distributed::commit(const std::function<Site()>& locate) {
  State& self = *state_;
  self.committed.reset();
  std::shared_ptr<distributed::Backend> backend;
  std::array<mpi::problem, 2> problems;
  std::int64_t pitch = 0;
  bool forward = true;
  try {
    self.comm->together(Call::commit, [&] {
      problems = self.problems();
      pitch = self.pitch(0);
      const Site site = locate();
      const options options{.engine = site.cuda_device >= 0 ? engine::cuda : engine::cpu,
                            .threads = descriptor::thread_limit(*self.configuration),
                            .device = site.cuda_device};
      backend = site.backend ? site.backend : distributed::make_backend(options, self.comm->sharers());
    });
    const bool custom = self.boxes[0].has_value();
    self.comm->require_same({{"fwd_distribution", custom ? 1 : 0},
                             {"fwd_divided_dimension", custom ? 0 : self.divided[0]},
                             {"bwd_divided_dimension", custom ? 0 : self.divided[1]}});
    std::array<distributed::Task, 2> tasks{agreed_task(*self.comm, problems[0])};
    self.comm->require_same({{"FWD_STRIDES", pitch}});
    forward = false;
    tasks[1] = agreed_task(*self.comm, problems[1]);
    self.requests = {tasks[0].request, tasks[1].request};
    self.committed = distributed::commit(*self.comm, backend, tasks, false);
  } catch (const error& native) {
    throw self.reworded(native, forward);
  }
}

void Distributed::compute(bool forward, bool one_array, const void* in, void* out,
                          const std::function<void()>& await) {
  State& self = *state_;
  const Call call = forward ? Call::compute_forward : Call::compute_backward;
  const std::size_t direction = forward ? 0 : 1;
  self.comm->together(call, [&] {
    if (!self.committed)
      descriptor::refuse(COMMIT_STATUS, "is UNCOMMITTED; call commit, and again after any change");
    const bool in_place = self.configuration->in_place();
    if (in_place ? in != out : one_array) {
      descriptor::refuse(PLACEMENT,
                         in_place ? "is INPLACE, the default, but the call has an output apart from its input"
                                  : "is NOT_INPLACE, but the call has no output");
    }
    self.requests[direction].check_arrays(in, out, descriptor::name(PLACEMENT));
    await();
  });
  self.committed->runners[direction]->run(*self.comm, call, in, out, self.committed->workspace, nullptr);
}

}  // namespace anyfft::detail::onemkl
