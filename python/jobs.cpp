// Plans for whole jobs. Their arrays are dense and row-major, and come as addresses.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <optional>

#include "arrays.hpp"
#include "plans.hpp"

namespace anyfft::python {
namespace {

// The stored type, the address of a strip function, and source for a GPU.
using Transfer = std::tuple<anyfft_data_type, std::uintptr_t, std::optional<std::string>>;

anyfft_transfer transfer_of(const Transfer& given) {
  const auto& [type, function, source] = given;
  return {type, reinterpret_cast<anyfft_strip_function*>(address(function)),
          source ? source->c_str() : nullptr};
}

anyfft_layout dense_layout(const Shape& shape) { return {shape.size(), shape.data(), nullptr}; }

Shape dense_strides(const Shape& shape) {
  Shape strides(shape.size(), 1);
  for (std::size_t i = shape.size(); i-- > 1;) strides[i - 1] = strides[i] * shape[i];
  return strides;
}

struct Job {
  [[nodiscard]] Shape out_shape() const {
    anyfft_layout layout = ANYFFT_LAYOUT_INIT;
    raise_if_failed(anyfft_plan_out_layout(plan.get(), &layout));
    return {layout.shape, layout.shape + layout.rank};
  }

  [[nodiscard]] Job with_filter(std::uintptr_t filter, std::uintptr_t memory,
                                const Place::Tuple& place) const {
    const anyfft_resources resources = Place(place).resources_for(plan);
    return made_by([&](anyfft_plan** made) {
      return anyfft_plan_with_filter(plan.get(), address(filter), address(memory), &resources, made);
    });
  }

  void execute(std::uintptr_t in, std::uintptr_t out, std::uintptr_t user_data,
               const Place::Tuple& place) const {
    anyfft_resources resources = Place(place).resources_for(plan);
    resources.user_data = address(user_data);
    raise_if_failed(
        without_gil([&] { return anyfft_execute(plan.get(), address(in), address(out), &resources); }));
  }

  template <class Make>
  static Job made_by(const Make& make) {
    Job job;
    raise_if_failed(without_gil([&] { return make_plan(job.plan, make); }));
    return job;
  }

  SharedPlan plan;
};

// What every job is told.
struct Planner {
  template <class Request>
  Job job(Request request,
          anyfft_status (*create)(const Request*, const anyfft_options*, anyfft_plan**)) const {
    request.precision = static_cast<anyfft_precision>(precision);
    request.scale = scale;
    request.load = transfer_of(load);
    request.store = transfer_of(store);
    const anyfft_options options = Place(place).options(threads);
    return Job::made_by([&](anyfft_plan** made) { return create(&request, &options, made); });
  }

  [[nodiscard]] Job convolution(anyfft_domain domain, std::size_t rank, const Shape& filter,
                                anyfft_convolution_mode mode, anyfft_filter_form form, bool correlate) const {
    anyfft_convolution request = ANYFFT_CONVOLUTION_INIT;
    request.domain = domain;
    request.rank = rank;
    request.in = dense_layout(in);
    request.filter = dense_layout(filter);
    request.mode = mode;
    request.filter_form = form;
    request.correlate = correlate ? 1 : 0;
    return job(request, anyfft_plan_convolution);
  }

  [[nodiscard]] Job stft(anyfft_domain domain, bool inverse, const Shape& out,
                         const nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>& window,
                         std::int64_t hop, std::int64_t length, anyfft_centring centring,
                         anyfft_spectrum spectrum) const {
    anyfft_stft request = ANYFFT_STFT_INIT;
    request.domain = domain;
    request.inverse = inverse ? 1 : 0;
    request.in = dense_layout(in);
    request.out = dense_layout(out);
    request.window_length = window.size();
    request.window = window.data();
    request.hop = hop;
    request.length = length;
    request.centring = centring;
    request.spectrum = spectrum;
    return job(request, anyfft_plan_stft);
  }

  [[nodiscard]] Job transform(anyfft::kind kind, const std::vector<std::size_t>& axes, const Shape& lengths,
                              const Shape& out, bool centred) const {
    const Shape in_strides = dense_strides(in), out_strides = dense_strides(out);
    std::vector<anyfft_axis> all;
    Shape in_lengths, out_lengths;
    for (std::size_t i = 0; i < axes.size(); ++i) {
      all.push_back({lengths[i], in_strides[axes[i]], out_strides[axes[i]]});
      in_lengths.push_back(in[axes[i]]);
      out_lengths.push_back(out[axes[i]]);
    }
    for (std::size_t i = 0; i < in.size(); ++i) {
      if (std::ranges::count(axes, i) == 0) all.push_back({in[i], in_strides[i], out_strides[i]});
    }
    anyfft_problem request = ANYFFT_PROBLEM_INIT;
    request.kind = static_cast<anyfft_kind>(kind);
    request.rank = axes.size();
    request.axes = all.data();
    request.batch_rank = all.size() - axes.size();
    request.batch = all.data() + axes.size();
    request.in_lengths = in_lengths.data();
    request.out_lengths = out_lengths.data();
    request.centred = centred ? 1 : 0;
    return job(request, anyfft_plan_create);
  }

  anyfft::precision precision;
  Shape in;
  double scale;
  Transfer load, store;
  int threads;
  Place::Tuple place;
};

}  // namespace

void define_jobs(nb::module_& module) {
  nb::class_<Job>(module, "Job")
      .def_prop_ro("recipe", [](const Job& self) { return anyfft_plan_recipe(self.plan.get()); })
      .def_prop_ro("filter_bytes", [](const Job& self) { return anyfft_plan_filter_bytes(self.plan.get()); })
      .def_prop_ro("out_shape", &Job::out_shape)
      .def(
          "keep", [](const Job& self) { anyfft_plan_keep(self.plan.get()); }, nb::call_guard<WithoutGil>())
      .def("with_filter", &Job::with_filter)
      .def("execute", &Job::execute);

  nb::class_<Planner>(module, "Planner")
      .def(nb::init<precision, Shape, double, Transfer, Transfer, int, Place::Tuple>())
      .def("convolution", &Planner::convolution)
      .def("stft", &Planner::stft)
      .def("transform", &Planner::transform);
}

}  // namespace anyfft::python
