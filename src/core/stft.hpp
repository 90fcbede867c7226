// Checks a short-time transform.
#pragma once

#include <anyfft/jobs.hpp>

#include "core/problem.hpp"

namespace anyfft::detail {

// Throws anyfft::error, naming the parameter, unless every engine can take it.
Problem validated(const stft& request);

}  // namespace anyfft::detail
