// The engine that gpu.cpp times: the CUDA engine in anyfft-bench-gpu, the SYCL one in anyfft-bench-portable.
#pragma once

#include <anyfft/plan.hpp>
#include <cstddef>
#include <functional>
#include <memory>

namespace anyfft::bench {

struct GpuEngine {
  anyfft::options options;
  std::shared_ptr<std::byte> stream;  // The CUDA stream that its work goes to.
  std::function<void(const plan& plan, void* in, void* out)> execute;
};

const GpuEngine& gpu_engine();

}  // namespace anyfft::bench
