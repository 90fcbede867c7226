// The table-driven kernels, for USM and for buffers. Each is a device image of its own, so that a commit
// compiles only those that it needs.
#pragma once

#include <sycl/sycl.hpp>

#include "backends/sycl/location.hpp"
#include "backends/sycl/tables/table_kernel.hpp"

namespace anyfft::detail::portable {

// Of the one for USM. The other is compiled when a call first needs it.
sycl::kernel_id kernel_id(precision precision, KernelSize size, int sub_group);

// `output` is a buffer that the call writes, or null if it has no buffers.
void enqueue(sycl::handler& group, const TableKernel& pass, const gpu::Launch& launch,
             const Locations& locations, SyclBuffer* output);

}  // namespace anyfft::detail::portable
