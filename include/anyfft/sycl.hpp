// Calls of the SYCL engine's plans that wait for events, and return one.
#pragma once

#include <anyfft/error.hpp>
#include <anyfft/plan.hpp>
#include <sycl/sycl.hpp>
#include <vector>

namespace anyfft {
namespace detail {

inline anyfft_submission submission_of(const std::vector<sycl::event>& dependencies, sycl::event& done) {
  return {sizeof(anyfft_submission), dependencies.size(), dependencies.data(), &done, nullptr};
}

template <class... Arrays>
sycl::event submit_arrays(const plan& plan, const std::vector<sycl::event>& dependencies, void* scratch,
                          const Arrays&... arrays) {
  sycl::event done;
  const anyfft_submission submission = submission_of(dependencies, done);
  plan.execute(arrays..., resources{.scratch = scratch, .submission = &submission});
  return done;
}

}  // namespace detail

inline namespace v3 {

// As plan.execute(in, out, {.scratch = scratch}), but the work starts after the dependencies. The event
// completes when the result is there.
inline sycl::event submit(const plan& plan, const detail::Input& in, const detail::Output& out,
                          const std::vector<sycl::event>& dependencies = {}, void* scratch = nullptr) {
  return detail::submit_arrays(plan, dependencies, scratch, in, out);
}

// In place.
inline sycl::event submit(const plan& plan, const detail::Output& data,
                          const std::vector<sycl::event>& dependencies = {}, void* scratch = nullptr) {
  return detail::submit_arrays(plan, dependencies, scratch, data);
}

}  // namespace v3
}  // namespace anyfft
