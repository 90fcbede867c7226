#include "api/plan.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <new>
#include <stdexcept>

#include "backends/cuda/engine.hpp"
#include "backends/sycl/engine.hpp"
#include "cpu/engine.hpp"

namespace anyfft::detail {
namespace {

[[noreturn]] void refuse(std::string_view parameter, std::string_view reason) {
  throw error(errc::invalid_argument, parameter, reason);
}

std::unique_ptr<Executable> build(const Problem& problem, const options& options,
                                  const std::shared_ptr<portable::Device>& sycl_device) {
  constexpr const char* too_long = "there is too little host memory for this transform's tables and scratch";
  try {
    if (options.engine == engine::sycl) return portable::build(problem, sycl_device, cpu::transform_in_place);
    if (options.engine == engine::cuda) return cuda::build(problem, options, cpu::transform_in_place);
    return cpu::build(problem, options);
  } catch (const std::bad_alloc&) {
    throw error(errc::out_of_memory, "axes", too_long);
  } catch (const std::length_error&) {
    throw error(errc::out_of_memory, "axes", too_long);
  }
}

ArrayRule rule_for(const Problem& problem, bool output) {
  return {problem.precision, holds_reals(problem.kind, output), problem.split,
          output ? problem.out_footprint : problem.in_footprint};
}

}  // namespace

options resolved(const problem& request, options given) {
  if (given.threads < 0)
    refuse("threads", "is " + std::to_string(given.threads) + ", but must be at least 0");
  if (given.device < -1) refuse("device", "is " + std::to_string(given.device) + ", but must be at least -1");
  if (given.queue != nullptr && given.engine != engine::sycl)
    refuse("queue", "is set, but only the sycl engine takes one");
  given.queue = nullptr;
  given.scratch_group = nullptr;
  switch (given.engine) {
    case engine::cpu:
      given.threads = cpu::threads_for(request, given.threads);
      given.device = -1;
      return given;
    case engine::cuda:
      validated(request);  // A bad problem gets the same error with or without a GPU.
      given.threads = 0;
      given.device = cuda::resolve_device(given.device);
      return given;
    case engine::sycl:
      given.threads = 0;
      given.device = -1;
      return given;
  }
  refuse("engine", "is not one of its named values");
}

Plan::Plan(anyfft::problem request, const anyfft::options& resolved_options,
           std::shared_ptr<portable::Device> sycl_device)
    : Plan(validated(request), request, resolved_options, sycl_device) {}

Plan::Plan(const Problem& problem, anyfft::problem& request, const anyfft::options& options,
           std::shared_ptr<portable::Device>& sycl_device)
    : request(std::move(request)),
      options(options),
      sycl_device(std::move(sycl_device)),
      executable(build(problem, options, this->sycl_device)),
      recipe(executable->recipe()),
      scratch_bytes(executable->scratch_bytes()),
      shortcut_(executable->shortcut()),
      checks_(rule_for(problem, false), rule_for(problem, true), problem.in_place,
              options.external_scratch ? scratch_bytes : 0),
      is_plain_(options.engine == engine::cpu && options.threads == 1 &&
                this->request.storage != storage::split &&
                (!options.external_scratch || scratch_bytes == 0)) {}

void Plan::execute(const anyfft_array& in, const anyfft_array& out, bool one_array,
                   const resources& resources) const {
  checks_.check(in, out, one_array, resources.scratch);
  run(in, out, resources);
}

std::size_t max_gpu_scratch_bytes(const problem& request) {
  const Problem problem = validated(request);
  return std::max(cuda::max_scratch_bytes(problem), portable::max_scratch_bytes(problem));
}

}  // namespace anyfft::detail
