// What the tests of the native distributed API share. With ANYFFT_TEST_ENGINE=cuda the data is on the GPU,
// which the ranks share.
#pragma once

#include <cstdlib>
#include <utility>

#include "mpi/harness.hpp"
#include "mpi/plan.hpp"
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

// Sets a variable of the environment while it lives. To the library, an empty value is none.
class Variable {
 public:
  Variable(const char* name, const char* value) : name_(name) { setenv(name, value, 1); }
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { setenv(name_, before_.c_str(), 1); }

 private:
  const char* name_;
  std::string before_ = std::getenv(name_) != nullptr ? std::getenv(name_) : "";
};

// The host as a GPU: work is put off until it has been waited for.
class LateDevice final : public inner::Device {
 public:
  explicit LateDevice(Reach reach = Reach::unlikely) : reach_(reach) {}

  [[nodiscard]] std::int64_t chunk_bytes() const override { return host_->chunk_bytes(); }
  [[nodiscard]] Reach reach_of_mpi() const override { return reach_; }
  Memory allocate_scratch(std::size_t bytes) override { return host_->allocate_scratch(bytes); }
  Memory allocate_host_buffers(std::size_t bytes) override { return host_->allocate_host_buffers(bytes); }
  LocalPlan make_plan(const problem& problem) override {
    const LocalPlan plan = host_->make_plan(problem);
    return {plan.scratch_bytes, [this, plan](const void* in, void* out, void* scratch) {
              queue_.emplace_back([=] { plan.run(in, out, scratch); });
            }};
  }
  void copy(const inner::CopyShape& shape, const std::byte* from, std::byte* to) override {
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
  Reach reach_;
  std::shared_ptr<Device> host_ = inner::make_host_device(1, 1);
  std::vector<std::function<void()>> queue_;
};

// What mpi::plan does, on any device and with any limits.
struct InnerPlan {
  InnerPlan(const std::shared_ptr<inner::Device>& device, const mpi::problem& problem,
            const inner::Limits& limits)
      : task(agreed_task(comm, problem)), plan(comm, device, {&task, 1}, false, limits) {}
  void run(const void* in, void* out, void* stream = nullptr) {
    comm.agree(inner::Call::execute, nullptr);
    plan.execute(0, inner::Call::execute, in, out, {.stream = stream});
  }

  inner::Communicator comm{MPI_COMM_WORLD};
  inner::Task task;
  inner::Plan plan;
};

inline testing::AssertionResult works_on(const std::shared_ptr<inner::Device>& device, const Target& memory,
                                         const mpi::problem& problem, const inner::Limits& limits = {}) {
  InnerPlan made(device, problem, limits);
  const inner::RankProblem& own = made.task.problem;
  return computes(with_strides(problem, own), own.array_bytes(false), own.array_bytes(true),
                  [&](const Call& call) {
                    memory.lend(call.block, [&](std::byte* block, void* stream) {
                      made.run(block + call.in, block + call.out, stream);
                    });
                  })
         << "; " << made.plan.recipe(0);
}

}  // namespace anyfft::verify
