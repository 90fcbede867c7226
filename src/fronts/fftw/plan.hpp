// What an fftw_plan points to: a shape, and a plan of the C API for each way that calls arrange their arrays.
// The way of the planner's arrays is planned at once, and any other by the first call that needs it.
#pragma once

#include <anyfft/anyfft.h>

#include <array>
#include <atomic>
#include <memory>
#include <string>
#include <utility>

#include "buffered.hpp"
#include "delegate.hpp"
#include "shape.hpp"

namespace ANYFFT_FFTW_NAMESPACE {

// Executing has no way to return an error, so it prints one and aborts.
[[noreturn, gnu::cold]] void abort_with(const char* message);

class Plan {
 public:
  Plan(Shape shape, const Arrays& arrays, int threads, unsigned flags, bool delegates = false);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan();

  void delegate_to(std::unique_ptr<Delegate> delegate) { delegate_ = std::move(delegate); }

  void execute() const { planned_.split ? execute(planned_) : execute(planned_.in, planned_.out); }

  // For arrays that are not split. The shortest transforms take a few nanoseconds, so this is inline.
  void execute(void* in, void* out) const {
    const anyfft_plan* const native = natives_[interleaved][in == out].load(std::memory_order_acquire);
    if (native == nullptr || anyfft_execute(native, in, out, nullptr) != ANYFFT_OK)
      execute_otherwise(in, out);
  }

  void execute(const Arrays& arrays) const noexcept;

  [[nodiscard]] std::string description() const;
  [[nodiscard]] double operation_count() const;
  [[nodiscard]] bool is_estimated() const { return (flags_ & FFTW_ESTIMATE) != 0; }

 private:
  // With `exchanged`, the numbers are interleaved but the imaginary parts come first.
  enum Storage { interleaved, exchanged, split, storage_count };

  [[gnu::noinline]] void execute_otherwise(void* in, void* out) const { execute({in, out}); }
  [[nodiscard]] Storage storage_of(const Arrays& arrays) const;
  [[nodiscard]] problem problem_for(Storage storage, bool in_place) const;
  // Null if only the buffered way serves these arrays.
  [[nodiscard]] const anyfft_plan* native_for(const Arrays& arrays) const;
  [[nodiscard]] const Buffered& buffered() const;
  [[nodiscard]] bool execute_natively(const Arrays& arrays) const;

  Arrays planned_;
  mutable std::array<std::array<std::atomic<anyfft_plan*>, 2>, storage_count> natives_{};  // [][in place]
  mutable std::atomic<const Buffered*> buffered_{nullptr};
  std::unique_ptr<Delegate> delegate_;
  Shape shape_;
  int threads_;
  unsigned flags_;
  bool is_empty_;
  bool is_always_buffered_ = shape_.only_copies_reals();
};

}  // namespace ANYFFT_FFTW_NAMESPACE

struct FFTW(plan_s) : ANYFFT_FFTW_NAMESPACE::Plan {
  using Plan::Plan;

  std::atomic<long> copies{1};
};
