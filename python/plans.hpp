// Calling the C API from Python: the GIL, errors, and how long a plan lives.
#pragma once

#include <anyfft/anyfft.h>
#include <nanobind/nanobind.h>

#include <memory>
#include <thread>
#include <tuple>

namespace anyfft::python {

namespace nb = nanobind;

// Before 3.14, Python ends a daemon thread that asks for the GIL at exit by unwinding it, which through C++
// aborts the process. Here the thread sleeps instead, as it does in later versions.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
    }
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

template <class Work>
anyfft_status without_gil(const Work& work) {
  const WithoutGil released;
  return work();
}

inline PyObject* exception_for(anyfft_status status) {
  switch (status) {
    case ANYFFT_INVALID_ARGUMENT:
      return PyExc_ValueError;
    case ANYFFT_OUT_OF_MEMORY:
      return PyExc_MemoryError;
    case ANYFFT_UNSUPPORTED:
      return PyExc_NotImplementedError;
    default:
      return PyExc_RuntimeError;
  }
}

// Needs the GIL.
inline void raise_if_failed(anyfft_status status) {
  if (status == ANYFFT_OK) return;
  PyErr_SetString(exception_for(status), anyfft_error_message());
  throw nb::python_error();
}

using SharedPlan = std::shared_ptr<const anyfft_plan>;

// Calls make(&plan).
template <class Make>
anyfft_status make_plan(SharedPlan& plan, const Make& make) {
  anyfft_plan* made = nullptr;
  const anyfft_status status = make(&made);
  plan.reset(made, anyfft_plan_destroy);
  return status;
}

inline void* address(std::uintptr_t number) {
  return reinterpret_cast<void*>(number);  // NOLINT(performance-no-int-to-ptr): as Python has them.
}

// Where a call runs.
struct Place {
  using Tuple = std::tuple<int, std::uintptr_t, bool>;

  Place() = default;
  explicit Place(const Tuple& given) { std::tie(device, stream, is_captured) = given; }

  [[nodiscard]] bool is_host() const { return device < 0; }

  [[nodiscard]] anyfft_options options(int threads) const {
    anyfft_options options = ANYFFT_OPTIONS_INIT;
    options.engine = is_host() ? ANYFFT_ENGINE_CPU : ANYFFT_ENGINE_CUDA;
    options.threads = threads;
    options.device = device;
    return options;
  }

  // Nothing tells us when a CUDA graph ends, so a plan that one captures is never destroyed.
  [[nodiscard]] anyfft_resources resources_for(const SharedPlan& plan) const {
    if (is_captured) new SharedPlan(plan);  // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks)
    anyfft_resources resources = ANYFFT_RESOURCES_INIT;
    resources.stream = address(stream);
    return resources;
  }

  int device = -1;
  std::uintptr_t stream = 0;
  bool is_captured = false;
};

// The parts of the module.
void define_transforms(nb::module_& module);
void define_jobs(nb::module_& module);

}  // namespace anyfft::python
