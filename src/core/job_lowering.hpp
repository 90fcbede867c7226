// The steps of a problem that has a job.
#pragma once

#include "core/lowering.hpp"

namespace anyfft::detail {

Lowered lower_job(const Problem& problem, Convolving convolving);

}  // namespace anyfft::detail
