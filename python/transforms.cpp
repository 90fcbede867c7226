// Translates two arrays into a problem, and runs it without the GIL.
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cmath>

#include "arrays.hpp"
#include "plans.hpp"
#include "spectrum.hpp"

namespace anyfft::python {
namespace {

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

// A problem but for its lengths and layout. Along a transformed axis the arrays may be longer than it needs.
struct Transform {
  // A real-to-real transform of complex numbers runs once on each part. As a batch of two, the parts of short
  // rows take three times as long.
  [[nodiscard]] bool takes_parts(const View& in) const {
    return kind == anyfft::kind::real_to_real && in.element_bytes != real_bytes(precision);
  }

  [[nodiscard]] Layout layout_of(const View& in, const View& out, Extents lengths) const {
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

  [[nodiscard]] double scale_for(const Layout& layout) const {
    const std::int64_t beyond = r2r_kind == ANYFFT_DCT1 ? -1 : r2r_kind == ANYFFT_DST1 ? 1 : 0;
    double points = 1;
    for (const anyfft_axis& axis : std::span(layout.axes).first(axes.size())) {
      points *=
          static_cast<double>(kind == anyfft::kind::real_to_real ? 2 * (axis.length + beyond) : axis.length);
    }
    const double factor = scale_power == 0 ? 1 : scale_power == -1 ? points : std::sqrt(points);
    return scale_power < 0 ? 1 / factor : factor;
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
    problem.scale = scale_for(layout);
    if (kind == anyfft::kind::real_to_real) {
      problem.r2r_kind_count = 1;
      problem.r2r_kinds = &r2r_kind;
      problem.orthonormal = orthonormal ? 1 : 0;
    }
    return problem;
  }

  anyfft_status plan_for(const Layout& layout, const Place& place, SharedPlan& plan) const {
    const anyfft_problem problem = problem_for(layout);
    const anyfft_options options = place.options(threads);
    return make_plan(plan, [&](anyfft_plan** made) { return anyfft_plan_create(&problem, &options, made); });
  }

  // The plan does not check the mirrored half of the spectrum. Only a Plan takes an array of the caller's.
  void check_whole_spectrum(const View& out, Extents lengths) const {
    const Layout layout = layout_of(out, out, lengths);
    anyfft_problem whole = problem_for(layout);
    whole.kind = ANYFFT_FORWARD;
    raise_if_failed(anyfft_validate(&whole));
  }

  [[nodiscard]] SharedPlan kept_plan(const Layout* only_for = nullptr) {
    const nb::ft_lock_guard lock(mutex);
    return only_for == nullptr || *only_for == kept_layout ? kept : nullptr;
  }

  [[nodiscard]] SharedPlan keep_plan(const Layout& layout, const Place& place) {
    SharedPlan made, displaced;
    raise_if_failed(without_gil([&] { return plan_for(layout, place, made); }));
    const nb::ft_lock_guard lock(mutex);
    displaced = std::exchange(kept, made);
    kept_layout = layout;
    return made;
  }

  template <class Real>
  void finish(const View& out, std::int64_t length) const {
    const Spectrum<Real> spectrum(out, axes, length);
    if (conjugates) spectrum.conjugate();
    if (mirrors) spectrum.mirror();
  }

  // False, with nothing done, if the input must be copied first.
  bool run(const View& in, const View& out, Extents lengths, const Place& place) {
    if (!out.is_regular(precision)) throw nb::value_error("out is not aligned to its elements");
    if (!in.is_regular(precision)) return false;
    const Layout layout = layout_of(in, out, lengths);
    SharedPlan held = keeps ? kept_plan(&layout) : nullptr;
    if (keeps && held == nullptr) {
      if (mirrors) check_whole_spectrum(out, lengths);
      held = keep_plan(layout, place);
    }
    raise_if_failed(without_gil([&] {
      SharedPlan plan = std::move(held);  // So that it is also destroyed without the GIL.
      if (!keeps) {
        if (const anyfft_status status = plan_for(layout, place, plan); status != ANYFFT_OK) return status;
        anyfft_plan_keep(plan.get());
      }
      const anyfft_resources resources = place.resources_for(plan);
      const anyfft_status status = anyfft_execute(plan.get(), in.data, out.data, &resources);
      if (status != ANYFFT_OK) return status;
      if (takes_parts(in))
        return anyfft_execute(plan.get(), in.imaginary_parts(), out.imaginary_parts(), &resources);
      if (place.is_host()) {
        precision == anyfft::precision::f32 ? finish<float>(out, lengths.back())
                                            : finish<double>(out, lengths.back());
      }
      return status;
    }));
    return true;
  }

  anyfft::precision precision;
  anyfft::kind kind;
  std::vector<std::size_t> axes;
  double scale_power;  // Of the number of points: -1, -1/2, 0 or 1/2.
  int threads;
  bool keeps;  // Holds its latest plan. Otherwise only the library's bounded cache does.
  anyfft_r2r_kind r2r_kind;
  bool orthonormal;
  bool mirrors, conjugates;  // What follows a real transform. On a GPU, the package does these.
  nb::ft_mutex mutex{};      // With a GIL, that guards the next two.
  SharedPlan kept{};
  Layout kept_layout{};
};

nb::object tuple_of(const Shape& shape) {
  nb::object tuple = nb::steal(PyTuple_New(std::ssize(shape)));
  if (!tuple.is_valid()) throw nb::python_error();
  for (std::ptrdiff_t i = 0; i < std::ssize(shape); ++i) {
    PyTuple_SetItem(tuple.ptr(), i, nb::int_(shape[i]).release().ptr());
  }
  return tuple;
}

// The whole of an ordinary call on a NumPy array of any shape, since in Python to work out the shapes takes
// longer than SciPy does over a short transform.
struct Shortcut {
  // The result; or None if the lengths are unusual; or, if x must be copied, the copy's shape and the
  // lengths. Python does that, since it may end a daemon thread there, by unwinding.
  [[nodiscard]] nb::object call(nb::handle x, nb::handle s, bool overwrite, bool is_copy) const {
    constexpr double most_points = 0x1p40;
    Transform& transform = nb::cast<Transform&>(owner);
    const Buffer in(x, 0);
    const Extents given = in.view().shape;
    Shape shape(given.begin(), given.end()), lengths;
    if (std::ranges::count(shape, 0) != 0) return nb::none();
    if (!s.is_none() && !nb::try_cast(s, lengths)) return nb::none();
    const bool gives_reals = transform.kind == kind::real_backward;
    const std::size_t rank = transform.axes.size(), last = transform.axes.back();
    lengths.resize(rank, -1);
    if (gives_reals && s.is_none()) lengths.back() = 2 * (shape[last] - 1);
    double points = 1;
    for (std::size_t i = 0; i < rank; ++i) {
      if (lengths[i] == -1) lengths[i] = shape[transform.axes[i]];
      points *= static_cast<double>(lengths[i]);
      if (lengths[i] < 2 || points > most_points) return nb::none();
      shape[transform.axes[i]] = lengths[i];
    }

    const std::int64_t bins = lengths.back() / 2 + 1;
    if (gives_reals) shape[last] = bins;
    if ((copies && !is_copy) || !std::ranges::equal(given, shape, std::greater_equal{})) {
      return nb::make_tuple(tuple_of(shape), tuple_of(lengths));
    }
    shape[last] = transform.kind == kind::real_forward && !transform.mirrors ? bins : lengths.back();
    const bool keeps_dtype = transform.kind != kind::real_forward && !gives_reals;
    const bool reuses = overwrite && keeps_dtype && std::ranges::equal(given, shape) &&
                        (is_copy || nb::cast<bool>(x.attr("flags").attr("carray")));
    nb::object out = reuses ? nb::borrow(x) : new_result(shape);
    if (out.is_none()) return out;
    return transform.run(in.view(), Buffer(out, PyBUF_WRITABLE).view(), lengths, {}) ? out : nb::none();
  }

  [[nodiscard]] nb::object new_result(const Shape& shape) const try {
    return empty(tuple_of(shape), out_dtype);
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_MemoryError)) throw;
    return nb::none();  // The package makes room.
  }

  nb::object owner;  // Of a Transform.
  bool copies;       // Whatever the shape.
  nb::object empty, out_dtype;
};

}  // namespace

void define_transforms(nb::module_& module) {
  nb::class_<Transform>(module, "Transform")
      .def(nb::init<precision, kind, std::vector<std::size_t>, double, int, bool, anyfft_r2r_kind, bool, bool,
                    bool>())
      .def("run_buffers",
           [](Transform& self, nb::handle in, nb::handle out, const Shape& lengths) {
             return self.run(Buffer(in, 0).view(), Buffer(out, PyBUF_WRITABLE).view(), lengths, {});
           })
      .def("run_dlpack",
           [](Transform& self, const nb::ndarray<>& in, const nb::ndarray<>& out, const Shape& lengths,
              const Place::Tuple& place) {
             return self.run(Tensor(in).view(), Tensor(out).view(), lengths, Place(place));
           })
      .def_prop_ro("recipe",
                   [](Transform& self) { return nb::str(anyfft_plan_recipe(self.kept_plan().get())); });

  nb::class_<Shortcut>(module, "Shortcut")
      .def(nb::init<nb::object, bool, nb::object, nb::object>())
      .def("call", &Shortcut::call, nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
}

}  // namespace anyfft::python
