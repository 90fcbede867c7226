// Checks a compute call's containers against the descriptor, before anything is queued.
#pragma once

#include "fronts/mkl/sycl/engine.hpp"

namespace anyfft::detail::onemkl {

template <class Container>
struct Call {
  const descriptor::Transform& transform;
  Slots<Container*> slots;  // Without the workspace.
};

Call<void> checked_call(const descriptor::Plans& plans, descriptor::Direction direction,
                        const Containers<void>& arrays);
Call<Buffer> checked_call(const descriptor::Plans& plans, descriptor::Direction direction,
                          const Containers<Buffer>& buffers);

}  // namespace anyfft::detail::onemkl
