#include "gpu_engine.hpp"

#include "verify/cuda.hpp"

namespace anyfft::bench {

const GpuEngine& gpu_engine() {
  static const GpuEngine cuda{
      {.engine = engine::cuda}, verify::cuda_stream(), [](const plan& plan, void* in, void* out) {
        plan.execute(in, out, {cuda.stream.get()});
      }};
  return cuda;
}

}  // namespace anyfft::bench
