// anyfft._native: translates two arrays into a problem, and runs it without the GIL. The Python package has
// checked their shapes and element types.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <anyfft/error.hpp>
#include <anyfft/plan.hpp>
#include <optional>
#include <span>
#include <thread>

namespace nb = nanobind;

namespace {

using Extents = std::span<const std::int64_t>;

struct View {
  // Whether strides in whole elements describe it, from an address that the engines accept.
  [[nodiscard]] bool is_regular(anyfft::precision precision) const {
    const std::uintptr_t real_bytes = precision == anyfft::precision::f32 ? 4 : 8;
    for (std::size_t i = 0; i < shape.size(); ++i) {
      if (shape[i] > 1 && strides[i] % element_bytes != 0) return false;
    }
    return reinterpret_cast<std::uintptr_t>(data) % real_bytes == 0;
  }

  void* data;
  Extents shape, strides;  // Strides count bytes.
  std::int64_t element_bytes;
};

// NumPy exports a buffer in a fraction of the time that it takes for DLPack.
class Buffer {
 public:
  Buffer(nb::handle array, int flags) {
    if (PyObject_GetBuffer(array.ptr(), &buffer_, PyBUF_STRIDES | flags) != 0) throw nb::python_error();
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { PyBuffer_Release(&buffer_); }

  [[nodiscard]] View view() const {
    const std::size_t rank = buffer_.ndim;
    return {buffer_.buf, {buffer_.shape, rank}, {buffer_.strides, rank}, buffer_.itemsize};
  }

 private:
  Py_buffer buffer_{};
};

class Tensor {
 public:
  explicit Tensor(const nb::ndarray<>& array) : array_(array) {
    // CuPy divides its negative strides as unsigned numbers. An unsigned product undoes that.
    for (const std::uint64_t stride : Extents(array.stride_ptr(), array.ndim())) {
      strides_.push_back(static_cast<std::int64_t>(stride * array.itemsize()));
    }
  }

  [[nodiscard]] View view() const {
    return {array_.data(),
            {array_.shape_ptr(), array_.ndim()},
            strides_,
            static_cast<std::int64_t>(array_.itemsize())};
  }

 private:
  const nb::ndarray<>& array_;
  std::vector<std::int64_t> strides_;
};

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

// A problem but for its layout. Along a transformed axis the arrays may be longer than it needs.
struct Transform {
  [[nodiscard]] anyfft::problem problem_for(const View& in, const View& out) const {
    anyfft::problem problem{.precision = precision, .kind = kind, .scale = scale};
    if (in.data == out.data) problem.placement = anyfft::placement::in_place;
    const auto along = [&](std::size_t i, std::int64_t length) {
      return anyfft::axis{length, in.strides[i] / in.element_bytes, out.strides[i] / out.element_bytes};
    };
    problem.axes.reserve(axes.size());
    for (std::size_t i = 0; i < axes.size(); ++i) problem.axes.push_back(along(axes[i], lengths[i]));
    for (std::size_t i = 0; i < out.shape.size(); ++i) {
      if (std::ranges::count(axes, i) == 0) problem.batch.push_back(along(i, out.shape[i]));
    }
    return problem;
  }

  // The package writes the mirrored half of a real array's spectrum, which the plan does not check.
  void check_whole_spectrum(const View& out) const {
    if (kind != anyfft::kind::real_forward || out.shape[axes.back()] != lengths.back()) return;
    anyfft::problem whole = problem_for(out, out);
    whole.kind = anyfft::kind::forward;
    anyfft::validate(whole);
  }

  // False, with nothing done, if the input must be copied first. A `device` of -1 is the host.
  bool run(const View& in, const View& out, int device, std::uintptr_t stream) {
    if (!out.is_regular(precision)) throw nb::value_error("out is not aligned to its elements");
    if (!in.is_regular(precision)) return false;
    const anyfft::problem problem = problem_for(in, out);
    std::optional<anyfft::plan> plan;
    if (kept && kept->problem() == problem) plan = kept;
    if (keeps && !plan) check_whole_spectrum(out);  // Only a Plan takes an array of the caller's.
    {
      const WithoutGil released;
      const auto engine = device < 0 ? anyfft::engine::cpu : anyfft::engine::cuda;
      if (!plan) plan.emplace(problem, anyfft::options{engine, threads, device});
      // A large plan goes with this call, but not on a GPU: to free it would be to wait for the stream.
      if (!keeps && device >= 0) anyfft_plan_keep(plan->handle());
      // NOLINTNEXTLINE(performance-no-int-to-ptr): Python has streams as integers.
      plan->execute(in.data, out.data, {.stream = reinterpret_cast<void*>(stream)});
    }
    if (keeps) kept.swap(plan);
    return true;
  }

  anyfft::precision precision;
  anyfft::kind kind;
  std::vector<std::size_t> axes;
  std::vector<std::int64_t> lengths;
  double scale;
  int threads;
  bool keeps;  // Holds its latest plan. Otherwise only the library's bounded cache does.
  std::optional<anyfft::plan> kept{};  // Guarded by the GIL.
};

PyObject* exception_for(anyfft::errc code) {
  switch (code) {
    case anyfft::errc::invalid_argument:
      return PyExc_ValueError;
    case anyfft::errc::out_of_memory:
      return PyExc_MemoryError;
    case anyfft::errc::unsupported:
      return PyExc_NotImplementedError;
    default:
      return PyExc_RuntimeError;
  }
}

}  // namespace

NB_MODULE(_native, module) {     // NOLINT(performance-unnecessary-value-param)
  nb::set_leak_warnings(false);  // Cached transforms may outlive the module.
  nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const anyfft::error& error) {
      PyErr_SetString(exception_for(error.code()), error.what());
    }
  });

  module.attr("version") = ANYFFT_VERSION;
  module.attr("max_rank") = anyfft::max_rank;
  module.def("clear_plan_cache", anyfft::clear_plan_cache, nb::call_guard<WithoutGil>(),
             "Free the tables and scratch of recent transforms. Plan objects keep theirs.");

  nb::enum_<anyfft::precision>(module, "Precision")
      .value("f32", anyfft::precision::f32)
      .value("f64", anyfft::precision::f64);
  nb::enum_<anyfft::kind>(module, "Kind")
      .value("forward", anyfft::kind::forward)
      .value("backward", anyfft::kind::backward)
      .value("real_forward", anyfft::kind::real_forward)
      .value("real_backward", anyfft::kind::real_backward);

  nb::class_<Transform>(module, "Transform")
      .def(nb::init<anyfft::precision, anyfft::kind, std::vector<std::size_t>, std::vector<std::int64_t>,
                    double, int, bool>())
      .def("run_buffers",
           [](Transform& self, nb::handle in, nb::handle out) {
             return self.run(Buffer(in, 0).view(), Buffer(out, PyBUF_WRITABLE).view(), -1, 0);
           })
      .def("run_dlpack",
           [](Transform& self, const nb::ndarray<>& in, const nb::ndarray<>& out, int device,
              std::uintptr_t stream) {
             return self.run(Tensor(in).view(), Tensor(out).view(), device, stream);
           })
      .def_prop_ro("recipe", [](const Transform& self) { return self.kept ? self.kept->recipe() : ""; });
}
