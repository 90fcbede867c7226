#include "api/plan.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <new>
#include <stdexcept>

#include "backends/cuda/engine.hpp"
#include "backends/sycl/engine.hpp"
#include "core/job.hpp"
#include "cpu/engine.hpp"
#include "cpu/jobs/engine.hpp"

namespace anyfft::detail {
namespace {

std::unique_ptr<Executable> build(const Problem& problem, const options& options,
                                  const std::shared_ptr<portable::Device>& sycl_device) {
  constexpr const char* too_long = "there is too little host memory for this transform's tables and scratch";
  try {
    if (options.engine == engine::sycl) return portable::build(problem, sycl_device, cpu::transform_in_place);
    if (options.engine == engine::cuda) return cuda::build(problem, options, cpu::transform_in_place);
    return problem.job ? cpu::build_job(problem, options) : cpu::build(problem, options);
  } catch (const std::bad_alloc&) {
    throw error(errc::out_of_memory, "axes", too_long);
  } catch (const std::length_error&) {
    throw error(errc::out_of_memory, "axes", too_long);
  }
}

std::unique_ptr<const Plan> plan_preparation(const Problem& problem, const options& options,
                                             const std::shared_ptr<portable::Device>& sycl_device) {
  if (!problem.job || !problem.job->filter) return nullptr;
  const Request request = problem.job->filter->preparation;
  return std::make_unique<const Plan>(
      request, options.engine == engine::cpu ? resolved(request, options) : options, sycl_device);
}

ArrayRule rule_for(const Problem& problem, bool output) {
  const Footprint& footprint = output ? problem.out_footprint : problem.in_footprint;
  if (const Job* const job = problem.job.get()) {
    return {problem.precision, output ? job->real_out : job->real_in, false, footprint,
            (output ? job->store : job->load).type};
  }
  return {problem.precision, holds_reals(problem.kind, output), problem.split, footprint};
}

// A job gets the threads that its transforms would.
int threads_for(const Request& request, int limit) {
  if (const auto* const plain = std::get_if<problem>(&request)) return cpu::threads_for(*plain, limit);
  Problem whole = validated(request, engine::cpu);
  whole.batch.push_back({std::max<std::int64_t>(whole.job->blocks, 1)});
  return cpu::threads_for({whole.precision, whole.kind, std::move(whole.axes), std::move(whole.batch)},
                          limit);
}

}  // namespace

options resolved(const Request& request, options given) {
  if (given.threads < 0)
    refuse("threads", "is " + std::to_string(given.threads) + ", but must be at least 0");
  if (given.device < -1) refuse("device", "is " + std::to_string(given.device) + ", but must be at least -1");
  if (given.queue != nullptr && given.engine != engine::sycl)
    refuse("queue", "is set, but only the sycl engine takes one");
  given.queue = nullptr;
  given.scratch_group = nullptr;
  switch (given.engine) {
    case engine::cpu:
      given.threads = threads_for(request, given.threads);
      given.device = -1;
      return given;
    case engine::cuda:
      validated(request, given.engine);  // A bad problem gets the same error with or without a GPU.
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

Plan::Plan(Request request, const anyfft::options& resolved_options,
           std::shared_ptr<portable::Device> sycl_device)
    : Plan(validated(request, resolved_options.engine), request, resolved_options, sycl_device) {}

Plan::Plan(const Problem& problem, Request& request, const anyfft::options& options,
           std::shared_ptr<portable::Device>& sycl_device)
    : request(std::move(request)),
      job(problem.job),
      options(options),
      sycl_device(std::move(sycl_device)),
      executable(build(problem, options, this->sycl_device)),
      preparation(plan_preparation(problem, options, this->sycl_device)),
      recipe(executable->recipe()),
      scratch_bytes(std::max(executable->scratch_bytes(), preparation ? preparation->scratch_bytes : 0)),
      checks_(rule_for(problem, false), rule_for(problem, true), problem.in_place,
              options.external_scratch ? scratch_bytes : 0),
      is_plain_(options.engine == engine::cpu && options.threads == 1 && !problem.job && !problem.split &&
                (!options.external_scratch || scratch_bytes == 0)),
      shortcut_(is_plain_ ? executable->shortcut() : Shortcut{}) {}

void Plan::execute(const anyfft_array& in, const anyfft_array& out, bool one_array,
                   const resources& resources, const void* filter) const {
  if (preparation && filter == nullptr)
    refuse("filter",
           "is missing: execute the plan that with_filter() gives, or in C anyfft_plan_with_filter()");
  checks_.check(in, out, one_array, resources.scratch);
  run(in, out, resources, filter);
}

std::size_t Plan::held_bytes() const {
  return executable->held_bytes() + (preparation ? preparation->executable->held_bytes() : 0);
}

std::size_t max_gpu_scratch_bytes(const problem& request) {
  const Problem problem = validated(request);
  return std::max(cuda::max_scratch_bytes(problem), portable::max_scratch_bytes(problem));
}

}  // namespace anyfft::detail
