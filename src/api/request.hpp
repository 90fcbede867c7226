// What a plan is made from.
#pragma once

#include <anyfft/anyfft.h>

#include <anyfft/plan.hpp>
#include <variant>

#include "core/problem.hpp"

namespace anyfft::detail {

using Request = std::variant<problem, convolution, stft>;

problem from_c(const anyfft_problem* given);
convolution from_c(const anyfft_convolution* given);
stft from_c(const anyfft_stft* given);

// The engine decides how far a convolution is padded, and which form of the caller's code it needs.
Problem validated(const Request& request, engine engine);

}  // namespace anyfft::detail
