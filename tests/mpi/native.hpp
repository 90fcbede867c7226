// What the tests of the native distributed API share. With ANYFFT_TEST_ENGINE=cuda the data is on the GPU,
// which the ranks share.
#pragma once

#include <utility>

#include "mpi/commit.hpp"
#include "mpi/harness.hpp"
#include "support/expect.hpp"
#include "verify/cuda.hpp"

namespace anyfft::verify {

namespace inner = detail::distributed;
using Complex = std::complex<double>;

inline const Target& target() {
  static const char* const name = std::getenv("ANYFFT_TEST_ENGINE");
  static const Target cpu;
  static const Gpu gpu;
  return name != nullptr && std::string_view(name) == "cuda" ? gpu : cpu;
}

inline mpi::problem usual(const Lengths& lengths, kind kind = kind::forward,
                          placement placement = placement::out_of_place) {
  return mpi::slabs(MPI_COMM_WORLD, precision::f64, kind, lengths, placement);
}

inline testing::AssertionResult works(const mpi::problem& problem) {
  const mpi::plan plan(MPI_COMM_WORLD, problem, target().options());
  return computes(plan.problem(), plan.in_bytes(), plan.out_bytes(),
                  [&](const Call& call) {
                    target().lend(call.block, [&](std::byte* memory, void* stream) {
                      plan.execute(static_cast<void*>(memory + call.in),
                                   static_cast<void*>(memory + call.out), {.stream = stream});
                    });
                  })
         << "; " << plan.recipe();
}

// The host as a GPU behind an MPI that cannot reach it: work is put off until it has been waited for.
class LateBackend final : public inner::Backend {
 public:
  [[nodiscard]] std::int64_t chunk_bytes() const override { return host_->chunk_bytes(); }
  [[nodiscard]] bool needs_staging() const override { return true; }
  Memory allocate(std::size_t bytes, bool staging) override { return host_->allocate(bytes, staging); }
  LocalPlan prepare(const problem& problem) override {
    const LocalPlan plan = host_->prepare(problem);
    return {plan.scratch_bytes, [this, plan](const void* in, void* out, void* scratch) {
              queue_.emplace_back([=] { plan.run(in, out, scratch); });
            }};
  }
  void copy(const inner::Strided& shape, const std::byte* from, std::byte* to) override {
    queue_.emplace_back([=, this] { host_->copy(shape, from, to); });
    if (std::exchange(refuses_a_copy, false)) throw error(errc::device_failure, "device", "refused");
  }
  bool is_idle() override {
    const auto due = std::exchange(queue_, {});
    if (!due.empty() && std::exchange(fails, false)) throw error(errc::device_failure, "device", "failed");
    for (const auto& work : due) work();
    return due.empty();
  }

  [[nodiscard]] bool has_work() const { return !queue_.empty(); }

  bool fails = false, refuses_a_copy = false;  // Once.

 private:
  std::shared_ptr<Backend> host_ = inner::make_backend({.threads = 1}, 1);
  std::vector<std::function<void()>> queue_;
};

// What mpi::plan does, with other limits.
struct Limited {
  Limited(const std::shared_ptr<inner::Backend>& backend, const mpi::problem& problem,
          const inner::Limits& limits, inner::Approach first = inner::Approach::pipeline)
      : task(agreed_task(comm, problem)),
        committed(commit(comm, backend, {&task, 1}, false, limits, first)) {}
  void run(const void* in, void* out, void* stream = nullptr) {
    committed.runners[0]->run(comm, inner::Call::execute, in, out, committed.workspace, stream);
  }

  inner::Communicator comm{MPI_COMM_WORLD};
  inner::Task task;
  inner::Committed committed;
};

}  // namespace anyfft::verify
