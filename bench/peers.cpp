#include "peers.hpp"

#include <fftw3.h>

#include <memory>

#include "support/dfti_library.hpp"
#include "support/problems.hpp"

namespace anyfft::bench {
namespace {

// FFTW in one precision. The functions of the two differ only in pointer types, so double's serve for both.
class Fftw {
 public:
  Fftw(const Options& options, const std::string& letter)
      : prefix_("fftw" + letter + "_"),
        wisdom_(options.wisdom + letter + "-" + std::to_string(options.threads)),
        library_("libfftw3" + letter + (options.threads > 1 ? "_omp" : "") + ".so.3") {
    if (options.threads > 1) {
      find<decltype(fftw_init_threads)>("init_threads")();
      find<decltype(fftw_plan_with_nthreads)>("plan_with_nthreads")(options.threads);
    }
    find<decltype(fftw_import_wisdom_from_filename)>("import_wisdom_from_filename")(wisdom_.c_str());
  }

  Timer timer(const problem& problem, void* in, void* out) const {
    const std::shared_ptr<fftw_plan_s> plan(measure(problem, in, out),
                                            find<decltype(fftw_destroy_plan)>("destroy_plan"));
    if (plan == nullptr) throw std::runtime_error("FFTW has no plan for " + test::describe(problem));
    find<decltype(fftw_export_wisdom_to_filename)>("export_wisdom_to_filename")(wisdom_.c_str());
    return host_timer([plan, execute = find<decltype(fftw_execute)>("execute")] { execute(plan.get()); });
  }

 private:
  template <class Function>
  Function* find(const char* name) const {
    return library_.find<Function>(prefix_ + name);
  }

  fftw_plan measure(const problem& problem, void* in, void* out) const {
    std::vector<fftw_iodim64> axes, batch;
    for (const axis& each : problem.axes) axes.push_back({each.length, each.in_stride, each.out_stride});
    for (const axis& each : problem.batch) batch.push_back({each.length, each.in_stride, each.out_stride});
    const auto plan_with = [&](auto* planner, auto... rest) {
      return planner(static_cast<int>(axes.size()), axes.data(), static_cast<int>(batch.size()), batch.data(),
                     rest...);
    };
    auto *bins_in = static_cast<fftw_complex*>(in), *bins_out = static_cast<fftw_complex*>(out);
    if (problem.kind == kind::real_forward) {
      return plan_with(find<decltype(fftw_plan_guru64_dft_r2c)>("plan_guru64_dft_r2c"),
                       static_cast<double*>(in), bins_out, FFTW_MEASURE);
    }
    if (problem.kind == kind::real_backward) {
      // The others keep their input. FFTW can only in one dimension.
      return plan_with(find<decltype(fftw_plan_guru64_dft_c2r)>("plan_guru64_dft_c2r"), bins_in,
                       static_cast<double*>(out),
                       FFTW_MEASURE | (axes.size() == 1 ? FFTW_PRESERVE_INPUT : 0));
    }
    return plan_with(find<decltype(fftw_plan_guru64_dft)>("plan_guru64_dft"), bins_in, bins_out, FFTW_FORWARD,
                     FFTW_MEASURE);
  }

  std::string prefix_, wisdom_;
  test::SharedLibrary library_;
};

}  // namespace

Timer fftw_timer(const Options& options, const Case& each, void* in, void* out) {
  static const Fftw single(options, "f"), twice(options, "");
  return (each.problem.precision == precision::f32 ? single : twice).timer(each.problem, in, out);
}

Timer mkl_timer(const Options& options, const Case& each, void* in, void* out) {
  static const test::DftiLibrary mkl(options.mkl);
  const auto require = [](MKL_LONG status) {
    if (status != DFTI_NO_ERROR) throw std::runtime_error(mkl.error_message(status));
  };
  const problem& problem = each.problem;
  DFTI_DESCRIPTOR_HANDLE handle = nullptr;
  require(mkl.create(&handle, problem.precision == precision::f32 ? DFTI_SINGLE : DFTI_DOUBLE,
                     problem.kind == kind::forward ? DFTI_COMPLEX : DFTI_REAL, test::lengths_of(problem)));
  const std::shared_ptr<DFTI_DESCRIPTOR> owner(handle, [](DFTI_DESCRIPTOR_HANDLE old) { mkl.free(&old); });

  std::vector<MKL_LONG> in_strides{0}, out_strides{0};
  for (const axis& along : problem.axes) {
    in_strides.push_back(along.in_stride);
    out_strides.push_back(along.out_stride);
  }
  require(mkl.set(handle, DFTI_PLACEMENT, DFTI_NOT_INPLACE));
  require(mkl.set(handle, DFTI_CONJUGATE_EVEN_STORAGE, DFTI_COMPLEX_COMPLEX));
  require(mkl.set(handle, DFTI_INPUT_STRIDES, in_strides.data()));
  require(mkl.set(handle, DFTI_OUTPUT_STRIDES, out_strides.data()));
  require(mkl.set(handle, DFTI_THREAD_LIMIT, static_cast<MKL_LONG>(options.threads)));
  for (const axis& batch : problem.batch) {
    require(mkl.set(handle, DFTI_NUMBER_OF_TRANSFORMS, batch.length));
    require(mkl.set(handle, DFTI_INPUT_DISTANCE, batch.in_stride));
    require(mkl.set(handle, DFTI_OUTPUT_DISTANCE, batch.out_stride));
  }
  require(mkl.commit(handle));
  const auto compute = problem.kind == kind::real_backward ? mkl.backward : mkl.forward;
  return host_timer([=] { require(compute(owner.get(), in, out)); });
}

}  // namespace anyfft::bench
