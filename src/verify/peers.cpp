#include "verify/peers.hpp"

#include <array>
#include <memory>
#include <set>

#include "os/libraries.hpp"
#include "verify/cuda.hpp"
#include "verify/problems.hpp"

namespace anyfft::verify {
namespace {

struct Opened {
  std::string name;
  Library library;
};

// The first of these that loads. AnyFFT has libraries with the same names, and those do not count.
Opened open_peer(const char* peer, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    void* const library = detail::os::open_library(name.c_str());
    if (library == nullptr) continue;
    // A DLL has only its own symbols.
    if (detail::os::find_symbol(library, "anyfft_version") != nullptr ||
        detail::os::find_symbol(library, "fftw_anyfft_thread_count") != nullptr ||
        detail::os::find_symbol(library, "fftwf_anyfft_thread_count") != nullptr) {
      throw NoPeer(name + " on the library path is AnyFFT's own");
    }
    return {name, Library({library, peer})};
  }
  throw NoPeer(names[0] + " is not on the library path");
}

void require_fourier(const problem& problem) {
  if (problem.kind == kind::real_to_real) throw NoPeer("it has no real-to-real transforms");
}

// FFTW in one precision. The functions of the two differ only in pointer types.
class Fftw {
 public:
  Fftw(const std::string& letter, int threads)
      : prefix_("fftw" + letter + "_"), library_(open("libfftw3" + letter, threads)) {
    if (threads == 1) return;
    call<int>("init_threads");
    call("plan_with_nthreads", threads);
  }

  Fftw(const std::string& letter, const std::string& folder)
      : prefix_("fftw" + letter + "_"), library_((folder + "/libfftw3" + letter + ".so.3").c_str()) {}

  template <class Result = void, class... Arguments>
  Result call(const char* name, Arguments... arguments) const {
    return find<Result(Arguments...)>(name)(arguments...);
  }
  template <class Function>
  Function* find(const char* name) const {
    return library_.find<Function>((prefix_ + name).c_str());
  }

  Timer timer(const problem& problem, void* in, void* out) const {
    void* const made = measure(problem, in, out);
    if (made == nullptr) throw NoPeer("FFTW has no plan for " + describe(problem));
    const std::shared_ptr<void> plan(made, find<void(void*)>("destroy_plan"));
    return host_timer([plan, execute = find<void(void*)>("execute")] { execute(plan.get()); });
  }

  void* measure(const problem& problem, void* in, void* out) const {
    constexpr unsigned measure = 0, preserve_input = 16;
    static_assert(sizeof(axis) == 3 * sizeof(std::ptrdiff_t));  // So it serves as an fftw_iodim64.
    const auto plan_with = [&](const char* planner, auto... rest) {
      return call<void*>(planner, static_cast<int>(problem.axes.size()), problem.axes.data(),
                         static_cast<int>(problem.batch.size()), problem.batch.data(), in, out, rest...);
    };
    if (problem.kind == kind::real_forward) return plan_with("plan_guru64_dft_r2c", measure);
    if (problem.kind == kind::real_backward) {
      // The others keep their input. FFTW can only in one dimension.
      return plan_with("plan_guru64_dft_c2r",
                       problem.axes.size() == 1 && in != out ? preserve_input : measure);
    }
    if (problem.kind == kind::forward) return plan_with("plan_guru64_dft", -1, measure);
    constexpr std::array numbers{0, 1, 2, 3, 5, 4, 6, 7, 9, 8, 10};  // FFTW has type 3 before type 2.
    std::array<int, max_rank> kinds{};
    for (std::size_t i = 0; i < problem.axes.size(); ++i) {
      kinds.at(i) = numbers.at(static_cast<int>(problem.r2r_kinds[i % problem.r2r_kinds.size()]));
    }
    return plan_with("plan_guru64_r2r", kinds.data(), measure);
  }

 private:
  static Library open(const std::string& stem, int threads) {
    if (threads == 1) return open_peer("FFTW", {stem + ".so.3", stem + "-3.dll"}).library;
    return open_peer("FFTW", {stem + "_omp.so.3", stem + "_threads.so.3", stem + "-3.dll"}).library;
  }

  std::string prefix_;
  Library library_;
};

struct DftiFunctions {
  using Long = long;  // MKL_LONG, on every system.
  using Create = Long(void**, int, Long, const Long*);
  using Create1d = Long(void**, int, ...);

  explicit DftiFunctions(const Library& library, const problem& problem)
      : single(problem.precision == precision::f32),
        create(library.find<Create>(single ? "DftiCreateDescriptor_s_md" : "DftiCreateDescriptor_d_md")),
        create_1d(library.find<Create1d>(single ? "DftiCreateDescriptor_s_1d" : "DftiCreateDescriptor_d_1d")),
        set(library.find<Long(void*, int, ...)>("DftiSetValue")),
        commit(library.find<Long(void*)>("DftiCommitDescriptor")),
        compute(library.find<Long(void*, void*, ...)>(
            problem.kind == kind::real_backward ? "DftiComputeBackward" : "DftiComputeForward")),
        free(library.find<Long(void**)>("DftiFreeDescriptor")),
        error_message(library.find<char*(Long)>("DftiErrorMessage")) {}

  bool single;
  Create* create;
  Create1d* create_1d;
  Long (*set)(void*, int, ...);
  Long (*commit)(void*);
  Long (*compute)(void*, void*, ...);
  Long (*free)(void**);
  char* (*error_message)(Long);
};

// A committed descriptor.
class Dfti {
 public:
  using Long = DftiFunctions::Long;

  Dfti(const DftiFunctions& functions, const problem& problem, int threads) : functions_(functions) {
    // The values in mkl_dfti.h.
    constexpr int transforms = 7, conjugate_even_storage = 10, placement = 11, input_strides = 12,
                  output_strides = 13, input_distance = 14, output_distance = 15, thread_limit = 27,
                  complex = 32, real = 33, complex_complex = 39, in_place = 43, not_in_place = 44;
    std::array<Long, max_rank + 1> lengths{}, in_strides{}, out_strides{};
    const auto rank = static_cast<Long>(problem.axes.size());
    for (Long i = 0; i < rank; ++i) {
      lengths.at(i) = static_cast<Long>(problem.axes[i].length);
      in_strides.at(i + 1) = static_cast<Long>(problem.axes[i].in_stride);
      out_strides.at(i + 1) = static_cast<Long>(problem.axes[i].out_stride);
    }
    const int domain = problem.kind == kind::forward ? complex : real;
    require(rank == 1 ? functions.create_1d(&handle_, domain, lengths[0])
                      : functions.create(&handle_, domain, rank, lengths.data()));
    set(placement, problem.placement == placement::in_place ? in_place : not_in_place);
    set(conjugate_even_storage, complex_complex);
    set(input_strides, in_strides.data());
    set(output_strides, out_strides.data());
    set(thread_limit, Long{threads});
    for (const axis& batch : problem.batch) {
      set(transforms, static_cast<Long>(batch.length));
      set(input_distance, static_cast<Long>(batch.in_stride));
      set(output_distance, static_cast<Long>(batch.out_stride));
    }
    require(functions.commit(handle_));
  }
  Dfti(const Dfti&) = delete;
  Dfti& operator=(const Dfti&) = delete;
  ~Dfti() { functions_.free(&handle_); }

  void compute(void* in, void* out) const { require(functions_.compute(handle_, in, out)); }

 private:
  void require(Long status) const {
    if (status != 0) throw NoPeer(functions_.error_message(status));
  }
  template <class T>
  void set(int parameter, T value) {
    require(functions_.set(handle_, parameter, value));
  }

  DftiFunctions functions_;
  void* handle_ = nullptr;
};

const Library& cufft() {
  static const Library library =
      open_peer("cuFFT", {"libcufft.so.12", "libcufft.so.11", "cufft64_12.dll", "cufft64_11.dll"}).library;
  return library;
}

}  // namespace

Timer fftw_timer(const problem& problem, void* in, void* out, int threads, const std::string& wisdom) {
  constexpr double patience_seconds = 5;
  const std::string letter = problem.precision == precision::f32 ? "f" : "";
  const std::string file = wisdom + letter + "-" + std::to_string(threads);
  const Fftw fftw(letter, threads);
  static std::set<std::string> imported;
  if (wisdom.empty()) {
    fftw.call("set_timelimit", patience_seconds);
  } else if (imported.insert(file).second) {
    fftw.call<int>("import_wisdom_from_filename", file.c_str());
  }
  Timer timer = fftw.timer(problem, in, out);
  if (!wisdom.empty()) fftw.call<int>("export_wisdom_to_filename", file.c_str());
  return timer;
}

Timer own_fftw_timer(const std::string& folder, const problem& problem, void* in, void* out) {
  return Fftw(problem.precision == precision::f32 ? "f" : "", folder).timer(problem, in, out);
}

Timer dfti_timer(const std::string& library, const problem& problem, void* in, void* out, int threads,
                 bool one_shot) {
  require_fourier(problem);
  const DftiFunctions functions(Library(library.c_str()), problem);
  if (one_shot) return host_timer([=] { Dfti(functions, problem, threads).compute(in, out); });
  const auto descriptor = std::make_shared<const Dfti>(functions, problem, threads);
  return host_timer([=] { descriptor->compute(in, out); });
}

Timer mkl_timer(const problem& problem, void* in, void* out, int threads) {
  const Opened mkl = open_peer(
      "oneMKL", {"libmkl_rt.so.2", "libmkl_rt.so.3", "libmkl_rt.so", "mkl_rt.2.dll", "mkl_rt.3.dll"});
  constexpr int sequential = 1;  // Which needs no OpenMP library.
  if (threads == 1) mkl.library.status("MKL_Set_Threading_Layer", sequential);
  return dfti_timer(mkl.name, problem, in, out, threads, false);
}

void require_cufft() { cufft(); }

Timer cufft_timer(const problem& problem, void* in, void* out, void* stream) {
  require_fourier(problem);
  const bool single = problem.precision == precision::f32;
  const int type = problem.kind == kind::real_forward    ? (single ? 0x2a : 0x6a)
                   : problem.kind == kind::real_backward ? (single ? 0x2c : 0x6c)
                                                         : (single ? 0x29 : 0x69);
  int made = 0;
  cufft()("cufftCreate", &made);
  const std::shared_ptr<void> owner(nullptr, [made](void*) { cufft().status("cufftDestroy", made); });
  Lengths lengths = lengths_of(problem);
  const axis row = problem.axes.back(), batch = problem.batch.empty() ? axis{1} : problem.batch[0];
  std::int64_t* const embedding = row.in_stride != 1 ? lengths.data() : nullptr;  // Null means packed.
  std::size_t workspace = 0;
  if (cufft().status("cufftMakePlanMany64", made, static_cast<int>(lengths.size()), lengths.data(), embedding,
                     row.in_stride, batch.in_stride, embedding, row.out_stride, batch.out_stride, type,
                     batch.length, &workspace) != 0) {
    throw NoPeer("cuFFT has no plan for " + describe(problem));
  }
  cufft()("cufftSetStream", made, stream);
  auto* const execute = cufft().find<int(int, void*, void*, int)>("cufftXtExec");
  return device_timer(stream, [=, kept = owner, sign = problem.kind == kind::real_backward ? 1 : -1] {
    if (execute(made, in, out, sign) != 0) throw std::runtime_error("cuFFT failed");
  });
}

}  // namespace anyfft::verify
