// What a program has set on a distributed descriptor, and the two problems that this describes.
#pragma once

#include <anyfft/mpi.hpp>
#include <anyfft/onemkl/distributed.hpp>
#include <array>
#include <optional>

#include "fronts/mkl/descriptor/configuration.hpp"

namespace anyfft::detail::onemkl {

// Many parameters come in pairs. This indexes those, and the direction that starts in the domain.
enum DomainIndex : std::size_t { forward_domain, backward_domain };

[[noreturn]] void refuse(distributed_config_param param, const std::string& reason);
[[noreturn]] void refuse_unimplemented(config_param param, const char* reason);

struct DistributedSettings {
  [[nodiscard]] std::size_t dimensions() const { return configuration.lengths().size(); }

  // The distance between rows of the global array, which is all that its strides may choose.
  [[nodiscard]] std::int64_t pitch(DomainIndex domain) const;
  // Of one rank: forward and backward.
  [[nodiscard]] std::array<mpi::problem, 2> problems(int rank, int ranks) const;
  // A complaint about the problem that starts in `source`, in the descriptor's words.
  [[nodiscard]] error reworded(const error& native, DomainIndex source) const;

  descriptor::Configuration configuration;
  std::array<std::int64_t, 2> divided_dimensions{0, 1};
  std::array<std::optional<mpi::box>, 2> custom_boxes{};
};

}  // namespace anyfft::detail::onemkl
