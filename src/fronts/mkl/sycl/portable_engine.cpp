// Runs the portable engine's kernels in the queue.
#include "fronts/mkl/sycl/portable_engine.hpp"

#include <anyfft/error.hpp>
#include <anyfft/sycl.hpp>
#include <exception>
#include <span>

namespace anyfft::detail::onemkl {
namespace {

// What the SYCL runtime throws reaches the program as it is, as it does with the other engines.
sycl::event submit_job(const Events& dependencies, const Job& job, const Slots<void*>& pointers,
                       std::span<Buffer* const> buffers) {
  SubmissionDetail detail{.buffers = buffers};
  sycl::event done;
  anyfft_submission submission = submission_of(dependencies, done);
  submission.detail = &detail;
  try {
    run(*job, pointers, {.submission = &submission});
  } catch (const error&) {
    if (detail.sycl_exception) std::rethrow_exception(detail.sycl_exception);
    throw;
  }
  return done;
}

// The job's plan has the queue already.
sycl::event submit_on_usm(sycl::queue& /*queue*/, const Events& dependencies, const Job& job,
                          const Slots<void*>& pointers) {
  return submit_job(dependencies, job, pointers, {});
}

void submit_on_buffers(sycl::queue& /*queue*/, const Job& job, const Slots<Buffer*>& buffers) {
  Slots<void*> addresses{};
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    if (buffers[slot] != nullptr) addresses[slot] = address_of_buffer(slot);
  }
  submit_job({}, job, addresses, buffers);
}

}  // namespace

Engine portable_engine() { return {engine::sycl, -1, submit_on_usm, submit_on_buffers}; }

}  // namespace anyfft::detail::onemkl
