// Apart from kernels.hpp, so that a change to the public headers does not recompile the kernels.
#pragma once

#include <anyfft/problem.hpp>
#include <vector>

#include "cpu/kernels/kernels.hpp"
#include "cpu/kernels/operations.hpp"

namespace anyfft::detail::cpu {

// The instruction sets that this CPU runs and ANYFFT_ISA allows, widest first. The narrower ones serve
// lengths that would leave a wide vector half empty.
const std::vector<Kernels>& available_kernels(precision precision);

// Those of the widest.
const OperationKernels& operation_kernels(Bytes complex_bytes);

}  // namespace anyfft::detail::cpu
