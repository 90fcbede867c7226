// anyfft._native. The Python package checks the arguments, and this translates them for the C API, whose
// plans copy less than those of C++.
#include <anyfft/problem.hpp>

#include "plans.hpp"

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param)
  using namespace anyfft::python;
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

  define_transforms(module);
  define_jobs(module);
}
