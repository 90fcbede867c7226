// The constants that a pass reads.
#pragma once

#include <complex>
#include <vector>

#include "gpu/plan/pass.hpp"

namespace anyfft::detail::gpu {

// The forward transform, in place. Only a convolution's fixed spectrum is made with it.
using HostTransform = void (*)(std::vector<std::complex<double>>& data);

// Writes pass.table_entries values.
template <class Real>
void fill_tables(const Pass& pass, HostTransform transform, std::complex<Real>* tables);

// For Rader's algorithm, the slot of each point of a line. Otherwise empty.
std::vector<int> permutation(const Pass& pass);

}  // namespace anyfft::detail::gpu
