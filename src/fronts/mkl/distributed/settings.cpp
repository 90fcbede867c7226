#include "fronts/mkl/distributed/settings.hpp"

#include <algorithm>
#include <utility>

#include "mpi/blocks.hpp"
#include "mpi/problem.hpp"

namespace anyfft::detail::onemkl {
namespace {

using enum config_param;
using enum distributed_config_param;

constexpr std::array names{"fwd_divided_dimension", "bwd_divided_dimension",     "fwd_distribution",
                           "bwd_distribution",      "fwd_local_data_size_bytes", "bwd_local_data_size_bytes"};
constexpr std::array strides_of{FWD_STRIDES, BWD_STRIDES}, distance_of{FWD_DISTANCE, BWD_DISTANCE};

// With rows that are `pitch` elements apart.
Integers row_major(std::span<const std::int64_t> shape, std::int64_t pitch) {
  Integers strides(shape.size(), 1);
  for (std::size_t i = shape.size() - 1; i > 0; --i)
    strides[i - 1] = strides[i] * std::max<std::int64_t>(i + 1 == shape.size() ? pitch : shape[i], 1);
  return strides;
}

bool has_distance(const descriptor::Configuration& configuration, DomainIndex domain) {
  return configuration.count() > 1 && configuration.was_set(distance_of[domain]);
}

// Without custom boxes, a rank has a slab of the one transform, or whole transforms of a batch.
mpi::box default_box(const DistributedSettings& settings, DomainIndex domain, int rank, int ranks) {
  const descriptor::Configuration& configuration = settings.configuration;
  const bool halved = configuration.is_real() && domain == backward_domain, whole = configuration.count() > 1;
  const auto divided = static_cast<std::size_t>(settings.divided_dimensions[domain]);
  mpi::box box =
      distributed::slab(configuration.lengths(), halved, divided, whole ? 0 : rank, whole ? 1 : ranks);
  Integers shape(settings.dimensions());
  std::ranges::transform(box.upper, box.lower, shape.begin(), std::minus{});
  const bool whole_rows = whole || divided + 1 < shape.size();
  box.strides = row_major(shape, whole_rows ? settings.pitch(domain) : shape.back());
  return box;
}

mpi::box local_box(const DistributedSettings& settings, DomainIndex domain, int rank, int ranks) {
  const descriptor::Configuration& configuration = settings.configuration;
  const std::optional<mpi::box>& custom = settings.custom_boxes[domain];
  mpi::box box = custom ? *custom : default_box(settings, domain, rank, ranks);
  const std::int64_t count = configuration.count();
  const bool dealt_out = count > 1 && !custom, spaced = has_distance(configuration, domain);
  if (!dealt_out && !spaced) return box;

  const mpi::box batch = dealt_out ? mpi::block({count}, {ranks}, rank) : mpi::box{{0}, {count}};
  const std::int64_t distance =
      spaced ? configuration.integer(distance_of[domain]) : (box.upper[0] - box.lower[0]) * box.strides[0];
  box.lower.insert(box.lower.begin(), batch.lower[0]);
  box.upper.insert(box.upper.begin(), batch.upper[0]);
  box.strides.insert(box.strides.begin(), distance);
  return box;
}

}  // namespace

void refuse(distributed_config_param param, const std::string& reason) {
  const auto number = static_cast<std::size_t>(param);
  if (number >= names.size())
    throw error(errc::invalid_argument, "distributed_config_param", "is not a parameter");
  throw error(errc::invalid_argument, names[number], reason);
}

void refuse_unimplemented(config_param param, const char* reason) {
  throw error(errc::unsupported, descriptor::name(param), reason);
}

std::int64_t DistributedSettings::pitch(DomainIndex domain) const {
  const auto given = configuration.array(strides_of[domain]);
  const bool real = configuration.is_real(), reals = real && domain == forward_domain;
  const std::int64_t row = configuration.lengths().back(),
                     usual = !real ? row : (row / 2 + 1) * (reals ? 2 : 1);
  for (const std::int64_t each : {usual, reals && !configuration.in_place() ? row : usual}) {
    if (given[0] == 0 && std::ranges::equal(given.subspan(1), row_major(configuration.lengths(), each)))
      return each;
  }
  descriptor::refuse(strides_of[domain],
                     "must be the default, or for reals out of place the same without padding. Other "
                     "layouts take fwd_distribution and bwd_distribution");
}

std::array<mpi::problem, 2> DistributedSettings::problems(int rank, int ranks) const {
  if (configuration.is_split())
    refuse_unimplemented(COMPLEX_STORAGE, "is REAL_REAL, but distributed data is interleaved");
  if (configuration.external_workspace())
    refuse_unimplemented(WORKSPACE_PLACEMENT,
                         "is WORKSPACE_EXTERNAL, but a distributed descriptor has no set_workspace");
  if (custom_boxes[forward_domain].has_value() != custom_boxes[backward_domain].has_value()) {
    refuse(custom_boxes[forward_domain] ? bwd_distribution : fwd_distribution,
           "is not set, but that of the other domain is");
  }
  const bool real = configuration.is_real();
  mpi::problem forward{.precision = configuration.precision(),
                       .kind = real ? kind::real_forward : kind::forward,
                       .lengths = {configuration.lengths().begin(), configuration.lengths().end()},
                       .count = configuration.count(),
                       .placement = configuration.in_place() ? placement::in_place : placement::out_of_place,
                       .scale = configuration.scale(FORWARD_SCALE)};
  distributed::validated_transform(forward);  // So that no stride below overflows.
  // Other global strides are refused even where no box would use them.
  for (const DomainIndex domain : {forward_domain, backward_domain}) (void)pitch(domain);
  forward.in = local_box(*this, forward_domain, rank, ranks);
  forward.out = local_box(*this, backward_domain, rank, ranks);
  mpi::problem backward = forward;
  backward.kind = real ? kind::real_backward : kind::backward;
  backward.scale = configuration.scale(BACKWARD_SCALE);
  std::swap(backward.in, backward.out);
  return {forward, backward};
}

error DistributedSettings::reworded(const error& native, DomainIndex source) const {
  const std::string_view parameter = native.parameter();
  const bool forward = source == forward_domain;
  const DomainIndex domain = parameter.starts_with("in") == forward ? forward_domain : backward_domain;
  std::string_view subject = parameter;
  if (parameter.ends_with(".strides") && has_distance(configuration, domain)) {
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

}  // namespace anyfft::detail::onemkl
