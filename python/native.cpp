// anyfft._native: translates two arrays into a problem, and runs it without the GIL. The Python package has
// checked their shapes and element types. A function makes a plan in each call, so this uses the C API, whose
// plans copy less than those of C++.
#include <anyfft/anyfft.h>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <anyfft/problem.hpp>
#include <memory>
#include <span>
#include <thread>
#include <tuple>

namespace nb = nanobind;

namespace {

using Extents = std::span<const std::int64_t>;

std::int64_t real_bytes(anyfft::precision precision) { return precision == anyfft::precision::f32 ? 4 : 8; }

struct View {
  // Whether strides in whole elements describe it, from an address that the engines accept.
  [[nodiscard]] bool is_regular(anyfft::precision precision) const {
    for (std::size_t i = 0; i < shape.size(); ++i) {
      if (shape[i] > 1 && strides[i] % element_bytes != 0) return false;
    }
    return reinterpret_cast<std::uintptr_t>(data) % real_bytes(precision) == 0;
  }

  [[nodiscard]] void* imaginary_parts() const { return static_cast<char*>(data) + element_bytes / 2; }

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

template <class Work>
anyfft_status without_gil(const Work& work) {
  const WithoutGil released;
  return work();
}

PyObject* exception_for(anyfft_status status) {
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
void raise_if_failed(anyfft_status status) {
  if (status == ANYFFT_OK) return;
  PyErr_SetString(exception_for(status), anyfft_error_message());
  throw nb::python_error();
}

struct DestroyPlan {
  void operator()(anyfft_plan* plan) const { anyfft_plan_destroy(plan); }
};
using OwnedPlan = std::unique_ptr<anyfft_plan, DestroyPlan>;

struct Layout {
  bool operator==(const Layout& other) const {
    const auto fields = [](const anyfft_axis& axis) {
      return std::tie(axis.length, axis.in_stride, axis.out_stride);
    };
    return in_place == other.in_place && std::ranges::equal(axes, other.axes, {}, fields, fields);
  }

  std::vector<anyfft_axis> axes;  // The transformed ones, and then the batch's.
  bool in_place = false;
};

// A problem but for its layout. Along a transformed axis the arrays may be longer than it needs.
struct Transform {
  // A real-to-real transform of complex numbers runs once on each part. As a batch of two, the parts of short
  // rows take three times as long.
  [[nodiscard]] bool takes_parts(const View& in) const {
    return kind == anyfft::kind::real_to_real && in.element_bytes != real_bytes(precision);
  }

  [[nodiscard]] Layout layout_of(const View& in, const View& out) const {
    const std::int64_t parts = takes_parts(in) ? 2 : 1;
    Layout layout{.axes = {}, .in_place = in.data == out.data};
    const auto add = [&](std::size_t i, std::int64_t length) {
      layout.axes.push_back(
          {length, in.strides[i] / in.element_bytes * parts, out.strides[i] / out.element_bytes * parts});
    };
    layout.axes.reserve(out.shape.size());
    for (std::size_t i = 0; i < axes.size(); ++i) add(axes[i], lengths[i]);
    for (std::size_t i = 0; i < out.shape.size(); ++i) {
      if (std::ranges::count(axes, i) == 0) add(i, out.shape[i]);
    }
    return layout;
  }

  // The result points into `layout`.
  [[nodiscard]] anyfft_problem problem_for(const Layout& layout) const {
    anyfft_problem problem = ANYFFT_PROBLEM_INIT;
    problem.precision = static_cast<anyfft_precision>(precision);
    problem.kind = static_cast<anyfft_kind>(kind);
    problem.rank = axes.size();
    problem.axes = layout.axes.data();
    problem.batch_rank = layout.axes.size() - problem.rank;
    problem.batch = problem.axes + problem.rank;
    problem.placement = layout.in_place ? ANYFFT_IN_PLACE : ANYFFT_OUT_OF_PLACE;
    problem.scale = scale;
    if (kind == anyfft::kind::real_to_real) {
      problem.r2r_kind_count = 1;
      problem.r2r_kinds = &r2r_kind;
      problem.orthonormal = orthonormal ? 1 : 0;
    }
    return problem;
  }

  // The package writes the mirrored half of a real array's spectrum, which the plan does not check.
  void check_whole_spectrum(const View& out) const {
    if (kind != anyfft::kind::real_forward || out.shape[axes.back()] != lengths.back()) return;
    const Layout layout = layout_of(out, out);
    anyfft_problem whole = problem_for(layout);
    whole.kind = ANYFFT_FORWARD;
    raise_if_failed(anyfft_validate(&whole));
  }

  anyfft_status make_plan(const Layout& layout, int device, OwnedPlan& plan) const {
    const anyfft_problem problem = problem_for(layout);
    anyfft_options options = ANYFFT_OPTIONS_INIT;
    options.engine = device < 0 ? ANYFFT_ENGINE_CPU : ANYFFT_ENGINE_CUDA;
    options.threads = threads;
    options.device = device;
    anyfft_plan* made = nullptr;
    const anyfft_status status = anyfft_plan_create(&problem, &options, &made);
    plan.reset(made);
    return status;
  }

  // False, with nothing done, if the input must be copied first. A `device` of -1 is the host.
  bool run(const View& in, const View& out, int device, std::uintptr_t stream) {
    if (!out.is_regular(precision)) throw nb::value_error("out is not aligned to its elements");
    if (!in.is_regular(precision)) return false;
    Layout layout = layout_of(in, out);
    anyfft_resources resources = ANYFFT_RESOURCES_INIT;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Python has streams as integers.
    resources.stream = reinterpret_cast<void*>(stream);
    const auto execute = [&](const anyfft_plan* plan) {
      const anyfft_status status = anyfft_execute(plan, in.data, out.data, &resources);
      if (status != ANYFFT_OK || !takes_parts(in)) return status;
      return anyfft_execute(plan, in.imaginary_parts(), out.imaginary_parts(), &resources);
    };
    if (!keeps) {
      raise_if_failed(without_gil([&] {
        OwnedPlan plan;
        if (const anyfft_status status = make_plan(layout, device, plan); status != ANYFFT_OK) return status;
        anyfft_plan_keep(plan.get());
        return execute(plan.get());
      }));
      return true;
    }
    if (layout != kept_layout) {
      check_whole_spectrum(out);  // Only a Plan takes an array of the caller's.
      OwnedPlan made;
      raise_if_failed(without_gil([&] { return make_plan(layout, device, made); }));
      kept = std::move(made);
      kept_layout = std::move(layout);
    }
    const std::shared_ptr<const anyfft_plan> plan = kept;  // Another thread may replace it meanwhile.
    raise_if_failed(without_gil([&] { return execute(plan.get()); }));
    return true;
  }

  anyfft::precision precision;
  anyfft::kind kind;
  std::vector<std::size_t> axes;
  std::vector<std::int64_t> lengths;
  double scale;
  int threads;
  bool keeps;  // Holds its latest plan. Otherwise only the library's bounded cache does.
  anyfft_r2r_kind r2r_kind;
  bool orthonormal;
  // The GIL guards these two.
  std::shared_ptr<const anyfft_plan> kept{};
  Layout kept_layout{};
};

}  // namespace

NB_MODULE(_native, module) {     // NOLINT(performance-unnecessary-value-param)
  nb::set_leak_warnings(false);  // Cached transforms may outlive the module.

  module.attr("version") = ANYFFT_VERSION;
  module.attr("max_rank") = anyfft::max_rank;
  module.def("clear_plan_cache", anyfft_clear_plan_cache, nb::call_guard<WithoutGil>(),
             "Free the tables and scratch of recent transforms. Plan objects keep theirs.");

  nb::enum_<anyfft::precision>(module, "Precision")
      .value("f32", anyfft::precision::f32)
      .value("f64", anyfft::precision::f64);
  nb::enum_<anyfft::kind>(module, "Kind")
      .value("forward", anyfft::kind::forward)
      .value("backward", anyfft::kind::backward)
      .value("real_forward", anyfft::kind::real_forward)
      .value("real_backward", anyfft::kind::real_backward)
      .value("real_to_real", anyfft::kind::real_to_real);
  module.attr("dct1") = +ANYFFT_DCT1;  // Types 2 to 4 follow each of these.
  module.attr("dst1") = +ANYFFT_DST1;

  nb::class_<Transform>(module, "Transform")
      .def(nb::init<anyfft::precision, anyfft::kind, std::vector<std::size_t>, std::vector<std::int64_t>,
                    double, int, bool, anyfft_r2r_kind, bool>())
      .def("run_buffers",
           [](Transform& self, nb::handle in, nb::handle out) {
             return self.run(Buffer(in, 0).view(), Buffer(out, PyBUF_WRITABLE).view(), -1, 0);
           })
      .def("run_dlpack",
           [](Transform& self, const nb::ndarray<>& in, const nb::ndarray<>& out, int device,
              std::uintptr_t stream) {
             return self.run(Tensor(in).view(), Tensor(out).view(), device, stream);
           })
      .def_prop_ro("recipe", [](const Transform& self) { return anyfft_plan_recipe(self.kept.get()); });
}
