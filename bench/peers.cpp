#include "peers.hpp"

#include <fftw3.h>

#include <array>
#include <memory>

#include "support/dfti_library.hpp"
#include "verify/problems.hpp"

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
    if (plan == nullptr) throw std::runtime_error("FFTW has no plan for " + verify::describe(problem));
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
                       FFTW_MEASURE | (axes.size() == 1 && in != out ? FFTW_PRESERVE_INPUT : 0));
    }
    return plan_with(find<decltype(fftw_plan_guru64_dft)>("plan_guru64_dft"), bins_in, bins_out, FFTW_FORWARD,
                     FFTW_MEASURE);
  }

  std::string prefix_, wisdom_;
  verify::SharedLibrary library_;
};

// A committed descriptor.
class Dfti {
 public:
  Dfti(const verify::DftiLibrary& library, const problem& problem, const verify::Lengths& lengths,
       int threads)
      : library_(library),
        compute_(problem.kind == kind::real_backward ? library.backward : library.forward) {
    require(library.create(&handle_, problem.precision == precision::f32 ? DFTI_SINGLE : DFTI_DOUBLE,
                           problem.kind == kind::forward ? DFTI_COMPLEX : DFTI_REAL, lengths));
    std::array<MKL_LONG, max_rank + 1> in_strides{}, out_strides{};
    for (std::size_t i = 0; i < problem.axes.size(); ++i) {
      in_strides.at(i + 1) = problem.axes[i].in_stride;
      out_strides.at(i + 1) = problem.axes[i].out_stride;
    }
    set(DFTI_PLACEMENT, problem.placement == placement::in_place ? DFTI_INPLACE : DFTI_NOT_INPLACE);
    set(DFTI_CONJUGATE_EVEN_STORAGE, DFTI_COMPLEX_COMPLEX);
    set(DFTI_INPUT_STRIDES, in_strides.data());
    set(DFTI_OUTPUT_STRIDES, out_strides.data());
    set(DFTI_THREAD_LIMIT, static_cast<MKL_LONG>(threads));
    for (const axis& batch : problem.batch) {
      set(DFTI_NUMBER_OF_TRANSFORMS, batch.length);
      set(DFTI_INPUT_DISTANCE, batch.in_stride);
      set(DFTI_OUTPUT_DISTANCE, batch.out_stride);
    }
    require(library.commit(handle_));
  }
  Dfti(const Dfti&) = delete;
  Dfti& operator=(const Dfti&) = delete;
  ~Dfti() { library_.free(&handle_); }

  void compute(void* in, void* out) const { require(compute_(handle_, in, out)); }

 private:
  void require(MKL_LONG status) const {
    if (status != DFTI_NO_ERROR) throw std::runtime_error(library_.error_message(status));
  }
  template <class T>
  void set(DFTI_CONFIG_PARAM parameter, T value) {
    require(library_.set(handle_, parameter, value));
  }

  const verify::DftiLibrary& library_;
  verify::DftiLibrary::Compute* compute_;
  DFTI_DESCRIPTOR_HANDLE handle_ = nullptr;
};

Timer dfti_timer(const verify::DftiLibrary& library, const Options& options, const problem& problem, void* in,
                 void* out) {
  const verify::Lengths lengths = verify::lengths_of(problem);
  if (options.one_shot) {
    return host_timer([=, &library, threads = options.threads] {
      Dfti(library, problem, lengths, threads).compute(in, out);
    });
  }
  const auto descriptor = std::make_shared<const Dfti>(library, problem, lengths, options.threads);
  return host_timer([=] { descriptor->compute(in, out); });
}

}  // namespace

Timer fftw_timer(const Options& options, const Case& each, void* in, void* out) {
  static const Fftw single(options, "f"), twice(options, "");
  return (each.problem.precision == precision::f32 ? single : twice).timer(each.problem, in, out);
}

Timer mkl_timer(const Options& options, const Case& each, void* in, void* out) {
  static const verify::DftiLibrary library(options.mkl);
  return dfti_timer(library, options, each.problem, in, out);
}

Timer our_dfti_timer(const Options& options, const Case& each, void* in, void* out) {
  static const verify::DftiLibrary library("libanyfft_dfti.so");
  return dfti_timer(library, options, each.problem, in, out);
}

}  // namespace anyfft::bench
