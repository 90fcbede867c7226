// The C API's problems, plans and calls.
#include <anyfft/anyfft.h>

#include <algorithm>
#include <anyfft/detail/c_boundary.hpp>
#include <anyfft/detail/giving_way.hpp>
#include <chrono>
#include <cstdio>
#include <optional>

#include "api/plan_cache.hpp"
#include "backends/sycl/runtime.hpp"
#include "core/job.hpp"
#include "cpu/threads.hpp"
#include "os/os.hpp"

using namespace anyfft;
using namespace anyfft::detail;

struct anyfft_plan {
  std::shared_ptr<const Plan> plan;
  std::shared_ptr<portable::Queue> queue{};  // Only with the SYCL engine.
  bool follows_openmp = false;               // It has threads, and the program left their count open.
  std::shared_ptr<void>
      filter{};  // A convolution's, prepared. It owns nothing if the memory is the caller's.
};

namespace {

anyfft_plan make_plan(Request request, const options& options) {
  if (options.engine != engine::sycl) {
    anyfft_plan made{find_or_make_plan(std::move(request), options)};
    made.follows_openmp = options.threads == 0 && made.plan->options.threads > 1;
    return made;
  }
  validated(request, options.engine);  // A bad problem gets the same error with or without SYCL.
  auto queue = portable::open_queue(options);
  auto plan = find_or_make_plan(std::move(request), options, queue->device());
  if (!options.external_scratch) with_caches_giving_way([&] { queue->reserve_scratch(plan->scratch_bytes); });
  return {std::move(plan), std::move(queue)};
}

anyfft_plan make_and_report(Request request, const options& options) {
  static const bool verbose = os::environment("ANYFFT_VERBOSE") == "1";
  if (!verbose) return make_plan(std::move(request), options);
  const auto start = std::chrono::steady_clock::now();
  anyfft_plan made = make_plan(std::move(request), options);
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  (void)std::fprintf(stderr, "anyfft: engine %s, recipe %s, scratch %zu bytes, commit %.3f ms\n",
                     anyfft_engine_name(anyfft_plan_engine(&made)), made.plan->recipe.c_str(),
                     made.plan->scratch_bytes, time.count());
  return made;
}

anyfft_submission submission_from(const resources& resources) {
  if (resources.stream != nullptr)
    throw error(errc::invalid_argument, "stream", "is set, but a SYCL plan runs in the queue of its options");
  if (resources.submission == nullptr) return ANYFFT_SUBMISSION_INIT;
  const anyfft_submission known = read_struct("submission", resources.submission);
  if (known.dependency_count != 0 && known.dependencies == nullptr) refuse_null("submission.dependencies");
  return known;
}

template <class CRequest>
anyfft_status create(const CRequest* request, const anyfft_options* options, anyfft_plan** plan) {
  return as_status([&] {
    non_null("plan", plan) = nullptr;
    *plan = new anyfft_plan(make_and_report(from_c(request), from_c(options)));
  });
}

// `plan` is the handle's own, or its filter's preparation.
void run(const anyfft_plan& handle, const Plan& plan, const anyfft_array& in, const anyfft_array& out,
         bool one_array, const resources& resources) {
  const auto execute = [&](const anyfft::resources& with) {
    plan.execute(in, out, one_array, with, handle.filter.get());
  };
  if (handle.queue != nullptr) {
    handle.queue->submit(submission_from(resources), [&](portable::Stream& stream) {
      if (handle.filter != nullptr) stream.keep(handle.filter);
      execute({.stream = &stream, .scratch = resources.scratch, .user_data = resources.user_data});
    });
  } else if (resources.submission != nullptr) {
    throw error(errc::invalid_argument, "submission",
                "is set, but only a plan of the sycl engine has a queue");
  } else if (plan.options.engine == engine::cpu) {
    std::optional<cpu::FollowOpenMp> following;
    if (handle.follows_openmp) following.emplace();
    // Only the scratch of a call that overlaps another is allocated here, and before any data is touched.
    with_caches_giving_way([&] { execute(resources); });
  } else {
    execute(resources);
  }
}

[[gnu::noinline]] anyfft_status check_and_execute(const anyfft_plan* plan, const anyfft_array* in,
                                                  const anyfft_array* out,
                                                  const anyfft_resources* resources) {
  return as_status([&] {
    const anyfft_array& output = non_null("out", out);
    const anyfft_plan& handle = non_null("plan", plan);
    run(handle, *handle.plan, in != nullptr ? *in : output, output, in == nullptr, from_c(resources));
  });
}

[[gnu::noinline]] anyfft_status run_accepted(const Plan& plan, const anyfft_array& in,
                                             const anyfft_array& out, const anyfft_resources* resources) {
  return as_status([&] { with_caches_giving_way([&] { plan.run(in, out, from_c(resources)); }); });
}

// The shortest transforms take a few nanoseconds, so their way has no handler and no further call.
[[gnu::always_inline]] inline anyfft_status execute(const anyfft_plan* plan, const anyfft_array* in,
                                                    const anyfft_array* out,
                                                    const anyfft_resources* resources) {
  const bool has_plain_resources =
      resources == nullptr || (resources->size == sizeof(*resources) && resources->submission == nullptr);
  if (plan != nullptr && out != nullptr && has_plain_resources) {
    const anyfft_array& input = in != nullptr ? *in : *out;
    if (const Plan& native = *plan->plan; native.accepts(input, *out, in == nullptr)) {
      const bool brings_scratch = resources != nullptr && resources->scratch != nullptr;
      if (!brings_scratch && native.take_shortcut(input.data, out->data)) return ANYFFT_OK;
      return run_accepted(native, input, *out, resources);
    }
  }
  return check_and_execute(plan, in, out, resources);
}

anyfft_array untyped(const void* data, const void* imag) {
  constexpr std::uint32_t split = ANYFFT_HOLDS_F32 | ANYFFT_HOLDS_F64 | ANYFFT_HOLDS_SPLIT;
  return {data, imag, imag != nullptr ? split : holds<void>};
}

[[gnu::noinline]] anyfft_status execute_untyped(const anyfft_plan* plan, const void* in, void* out,
                                                const anyfft_resources* resources) {
  const anyfft_array input = untyped(in, nullptr), output = untyped(out, nullptr);
  return execute(plan, &input, &output, resources);
}

anyfft_plan with_filter(anyfft_plan handle, const void* filter, void* memory, const resources& resources) {
  const Plan& plan = *handle.plan;
  if (!plan.preparation) refuse("plan", "is not a convolution's, so it takes no filter");
  check_pointer("filter", filter, stored_bytes(plan.job->filter->preparation.precision, data_type::native));
  if (memory == nullptr) {
    handle.filter =
        with_caches_giving_way([&] { return plan.executable->allocate(plan.job->filter->bytes); });
  } else if (reinterpret_cast<std::uintptr_t>(memory) % 16 != 0) {
    refuse("memory", "is not aligned to 16 bytes");
  } else if (memory == filter) {
    refuse("memory", "is the filter itself, which cannot be prepared in place");
  } else {
    handle.filter = std::shared_ptr<void>(std::shared_ptr<void>(), memory);
  }
  run(handle, *plan.preparation, untyped(filter, nullptr), untyped(handle.filter.get(), nullptr), false,
      resources);
  return handle;
}

}  // namespace

anyfft_status anyfft_dense(anyfft_problem* problem, size_t rank, const int64_t* lengths, int64_t count,
                           anyfft_axis* axes) {
  return as_status([&] {
    const anyfft_problem known = read_struct("problem", problem);
    anyfft::problem dense{.kind = static_cast<kind>(known.kind),
                          .placement = static_cast<placement>(known.placement)};
    if (known.in_lengths != nullptr)
      dense.in_lengths = copy_of<std::int64_t>("in_lengths", known.in_lengths, rank);
    if (known.out_lengths != nullptr)
      dense.out_lengths = copy_of<std::int64_t>("out_lengths", known.out_lengths, rank);
    lay_out_densely(dense, copy_of<std::int64_t>("lengths", lengths, rank), count);
    anyfft_axis* next = &non_null("axes", axes);
    for (const auto* list : {&dense.axes, &dense.batch}) {
      for (const axis& each : *list) *next++ = {each.length, each.in_stride, each.out_stride};
    }
    problem->rank = rank;
    problem->axes = axes;
    problem->batch_rank = dense.batch.size();
    problem->batch = axes + rank;
  });
}

anyfft_status anyfft_validate(const anyfft_problem* problem) {
  return as_status([&] { validated(from_c(problem)); });
}

const char* anyfft_engine_name(anyfft_engine engine) {
  return engine == ANYFFT_ENGINE_CUDA ? "cuda" : engine == ANYFFT_ENGINE_SYCL ? "sycl" : "cpu";
}

anyfft_status anyfft_plan_create(const anyfft_problem* problem, const anyfft_options* options,
                                 anyfft_plan** plan) {
  return create(problem, options, plan);
}

anyfft_status anyfft_plan_convolution(const anyfft_convolution* convolution, const anyfft_options* options,
                                      anyfft_plan** plan) {
  return create(convolution, options, plan);
}

anyfft_status anyfft_plan_stft(const anyfft_stft* stft, const anyfft_options* options, anyfft_plan** plan) {
  return create(stft, options, plan);
}

size_t anyfft_plan_filter_bytes(const anyfft_plan* plan) {
  return plan != nullptr && plan->plan->preparation ? plan->plan->job->filter->bytes : 0;
}

anyfft_status anyfft_plan_with_filter(const anyfft_plan* plan, const void* filter, void* memory,
                                      const anyfft_resources* resources, anyfft_plan** result) {
  return as_status([&] {
    non_null("result", result) = nullptr;
    *result = new anyfft_plan(with_filter(non_null("plan", plan), filter, memory, from_c(resources)));
  });
}

anyfft_status anyfft_plan_out_layout(const anyfft_plan* plan, anyfft_layout* layout) {
  return as_status([&] {
    const Plan& made = *non_null("plan", plan).plan;
    if (std::holds_alternative<problem>(made.request))
      refuse("plan", "was made from a problem, which has the layout");
    non_null("layout", layout) = to_c("out.strides", made.job->out_layout);
  });
}

void anyfft_plan_destroy(anyfft_plan* plan) { delete plan; }

anyfft_status anyfft_plan_problem(const anyfft_plan* plan, anyfft_problem* problem) {
  return as_status([&] {
    const auto* const request = std::get_if<anyfft::problem>(&non_null("plan", plan).plan->request);
    if (request == nullptr)
      refuse("plan", "was made from a convolution or a short-time transform, not a problem");
    write_struct("problem", to_c(*request), problem);
  });
}

anyfft_engine anyfft_plan_engine(const anyfft_plan* plan) {
  return static_cast<anyfft_engine>(plan != nullptr ? plan->plan->options.engine : engine::cpu);
}

const char* anyfft_plan_recipe(const anyfft_plan* plan) {
  return plan != nullptr ? plan->plan->recipe.c_str() : "";
}

size_t anyfft_plan_scratch_bytes(const anyfft_plan* plan) {
  return plan != nullptr ? plan->plan->scratch_bytes : 0;
}

anyfft_status anyfft_max_scratch_bytes(const anyfft_problem* problem, int32_t threads, size_t* bytes) {
  return as_status([&] {
    std::size_t& most = non_null("bytes", bytes);
    const auto on_cpu = find_or_make_plan(from_c(problem), {.threads = threads, .external_scratch = true});
    most = std::max(on_cpu->scratch_bytes, max_gpu_scratch_bytes(std::get<anyfft::problem>(on_cpu->request)));
  });
}

void anyfft_clear_plan_cache() { drop_cached_plans(); }

void anyfft_plan_keep(const anyfft_plan* plan) try {
  if (plan != nullptr) keep_plan(plan->plan);
} catch (const std::bad_alloc&) {
  return;  // It is only a wish.
}

anyfft_status anyfft_execute(const anyfft_plan* plan, const void* in, void* out,
                             const anyfft_resources* resources) {
  if (plan != nullptr && resources == nullptr && plan->plan->take_shortcut(in, out)) [[likely]]
    return ANYFFT_OK;
  return execute_untyped(plan, in, out, resources);
}

anyfft_status anyfft_execute_split(const anyfft_plan* plan, const void* in_real, const void* in_imag,
                                   void* out_real, void* out_imag, const anyfft_resources* resources) {
  const anyfft_array input = untyped(in_real, in_imag), output = untyped(out_real, out_imag);
  return check_and_execute(plan, &input, &output, resources);
}

anyfft_status anyfft_execute_typed(const anyfft_plan* plan, const anyfft_array* in, const anyfft_array* out,
                                   const anyfft_resources* resources) {
  return execute(plan, in, out, resources);
}
