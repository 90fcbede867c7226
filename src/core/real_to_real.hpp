// The real-to-real kinds, each as loads and stores around one real or complex transform.
#pragma once

#include <anyfft/problem.hpp>
#include <cstddef>

#include "core/step.hpp"

namespace anyfft::detail {

// Gives a step that has its views and lengths the transform, loads and stores of one kind.
void lower_real_to_real(r2r_kind kind, bool orthonormal, std::size_t dimension, Step& step);

}  // namespace anyfft::detail
