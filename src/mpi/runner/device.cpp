#include "mpi/runner/device.hpp"

#include <string>

#include "mpi/problem.hpp"
#include "os/environment.hpp"

namespace anyfft::detail::distributed {

std::shared_ptr<Device> make_device(const options& options, int cpu_sharers) {
  if (options.threads < 0) refuse("threads", "must be at least 0");
  if (options.device < -1) refuse("device", "must be at least -1");
  if (options.engine == engine::cuda) return make_cuda_device(options.device);
  if (options.engine != engine::cpu) refuse("engine", "must be cpu or cuda");
  return make_host_device(options.threads, cpu_sharers);
}

std::optional<bool> switch_in_environment(const char* variable) {
  const std::string_view value = os::environment(variable);
  if (value.empty()) return std::nullopt;
  if (value != "0" && value != "1")
    refuse(variable, "is \"" + std::string(value) + "\", but must be 0, 1 or unset");
  return value == "1";
}

bool needs_host_buffers(const Device& device) {
  const std::optional<bool> aware = switch_in_environment("ANYFFT_MPI_GPU_AWARE");
  const Device::Reach reach = device.reach_of_mpi();
  if (reach == Device::Reach::certain) return false;
  return !aware.value_or(reach == Device::Reach::likely);
}

}  // namespace anyfft::detail::distributed
