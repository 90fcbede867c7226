// The parcels that one rank sends and receives in an exchange.
#pragma once

#include "mpi/planner/stage.hpp"

namespace anyfft::detail::distributed {

// All ranks order their messages by one key, so the least that is unfinished can always go: no deadlock.
// A message is packed or unpacked only where it is not contiguous.
Stage exchange_stage(const Task& task, const StageOutline& outline, const Chunking& chunking);

}  // namespace anyfft::detail::distributed
