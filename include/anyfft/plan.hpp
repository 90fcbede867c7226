// How to run a problem: a plan, and what its calls are given.
#pragma once

#include <anyfft/anyfft.h>

#include <anyfft/detail/array.hpp>
#include <anyfft/error.hpp>
#include <anyfft/jobs.hpp>
#include <anyfft/problem.hpp>
#include <complex>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace anyfft {
inline namespace v3 {

enum class engine { cpu = ANYFFT_ENGINE_CPU, cuda = ANYFFT_ENGINE_CUDA, sycl = ANYFFT_ENGINE_SYCL };

struct options {
  anyfft::engine engine = anyfft::engine::cpu;
  int threads = 0;                // CPU: the most threads to use. With 0 the host program's settings decide.
  int device = -1;                // CUDA: the device's ordinal. -1 is the calling thread's current device.
  bool external_scratch = false;  // The plan holds no scratch, and every call brings its own.
  void* queue = nullptr;          // SYCL: the address of a sycl::queue, which the plan copies.
  // SYCL: null, or any address. Plans of one queue that give the same one take turns with one scratch.
  const void* scratch_group = nullptr;

  bool operator==(const options&) const = default;
};

// What one call may bring.
struct resources {
  void* stream = nullptr;   // CUDA: a cudaStream_t or CUstream. Null is the default stream.
  void* scratch = nullptr;  // scratch_bytes() bytes of the engine's memory, aligned to one real.
  const anyfft_submission* submission = nullptr;  // SYCL: submit() of <anyfft/sycl.hpp> sets it.
  void* user_data = nullptr;                      // For the caller's load and store code.
};

}  // namespace v3

namespace detail {

inline anyfft_options to_c(const options& options) {
  return {sizeof(anyfft_options), static_cast<anyfft_engine>(options.engine), options.threads,
          options.device,         options.external_scratch ? 1 : 0,           options.queue,
          options.scratch_group};
}

inline anyfft_resources to_c(const resources& resources) {
  return {sizeof(anyfft_resources), resources.stream, resources.scratch, resources.submission,
          resources.user_data};
}

inline std::uint32_t filter_holds(const convolution& job) {
  const bool real = job.filter_form == filter_form::taps ? job.domain == signal_domain::real
                                                         : job.filter_form == filter_form::real_table;
  return (job.precision == precision::f32 ? ANYFFT_HOLDS_F32 : ANYFFT_HOLDS_F64) |
         (real ? ANYFFT_HOLDS_REAL : ANYFFT_HOLDS_COMPLEX);
}

// The largest scratch_bytes() of any engine, on any device that is here. Needs no GPU.
inline std::size_t max_scratch_bytes(const problem& problem, int threads) {
  const anyfft_problem request = to_c(problem);
  std::size_t bytes = 0;
  throw_if_failed(anyfft_max_scratch_bytes(&request, threads, &bytes));
  return bytes;
}

}  // namespace detail

inline namespace v3 {

// An immutable, ready-to-run transform. Copies are cheap, and any number of threads may execute one at once.
class plan {
 public:
  explicit plan(const anyfft::problem& problem, const anyfft::options& options = {})
      : plan(make(anyfft_plan_create, problem, options), problem, 0) {}
  // These two are templates, so that a list in braces is always a problem. A convolution's plan has no filter
  // yet: execute the one that with_filter() gives.
  template <std::same_as<convolution> Job>
  explicit plan(const Job& job, const anyfft::options& options = {})
      : plan(make(anyfft_plan_convolution, job, options), {}, detail::filter_holds(job)) {}
  template <std::same_as<stft> Job>
  explicit plan(const Job& job, const anyfft::options& options = {})
      : plan(make(anyfft_plan_stft, job, options), {}, 0) {}
  // Moving copies, so that no plan is ever empty.
  plan(const plan&) = default;
  plan& operator=(const plan&) = default;
  ~plan() = default;

  // An array is a pointer to float, double or std::complex of either, which is checked against the problem;
  // a pointer to void, which is not; or an anyfft::split of two pointers. Data of another data_type is a
  // pointer to std::int8_t or std::int16_t, or for f16 and bf16 to std::uint16_t. The input of an
  // out-of-place transform is preserved. The CPU engine returns when the result is there, the others when the
  // work is in the stream or the queue.
  void execute(const detail::Input& in, const detail::Output& out,
               const anyfft::resources& resources = {}) const {
    run(&in, out, resources);
  }
  // In place.
  void execute(const detail::Output& data, const anyfft::resources& resources = {}) const {
    run(nullptr, data, resources);
  }
  // Write anyfft::split{real, imag}: a bare pair would be taken for the resources.
  template <std::floating_point Real>
  void execute(const detail::Output& in, std::initializer_list<Real*> out) const = delete;

  // Prepares a convolution's filter, which is in the engine's memory. This is ordered like execute(), after
  // which `filter` is not needed. `memory` is null, or filter_bytes() of the engine's memory, aligned to 16
  // bytes, that outlast the calls of the result.
  [[nodiscard]] plan with_filter(const detail::Input& filter, void* memory = nullptr,
                                 const anyfft::resources& resources = {}) const {
    if ((filter.holds & shared_->filter_holds) != shared_->filter_holds)
      throw error(errc::invalid_argument, "filter", "has the wrong element type for this convolution");
    const anyfft_resources brought = detail::to_c(resources);
    anyfft_plan* made = nullptr;
    detail::throw_if_failed(anyfft_plan_with_filter(handle_, filter.data, memory, &brought, &made));
    return {Handle(made, anyfft_plan_destroy), {}, shared_->filter_holds};
  }
  [[nodiscard]] std::size_t filter_bytes() const noexcept { return anyfft_plan_filter_bytes(handle_); }

  // Of a convolution or a short-time transform.
  [[nodiscard]] layout out_layout() const {
    anyfft_layout out{};
    detail::throw_if_failed(anyfft_plan_out_layout(handle_, &out));
    return {{out.shape, out.shape + out.rank}, {out.strides, out.strides + out.rank}};
  }

  // With no axes if the plan was not made from one.
  [[nodiscard]] const anyfft::problem& problem() const noexcept { return shared_->problem; }
  [[nodiscard]] anyfft::engine engine() const noexcept {
    return static_cast<anyfft::engine>(anyfft_plan_engine(handle_));
  }
  // The algorithms chosen, for people to read. The wording may change between releases.
  [[nodiscard]] const std::string& recipe() const noexcept { return shared_->recipe; }
  // What one call needs: a multiple of 8, often 0.
  [[nodiscard]] std::size_t scratch_bytes() const noexcept { return anyfft_plan_scratch_bytes(handle_); }
  // For the C API. It lasts as long as this plan or a copy does.
  [[nodiscard]] const anyfft_plan* handle() const noexcept { return handle_; }

 private:
  using Handle = std::unique_ptr<anyfft_plan, void (*)(anyfft_plan*)>;

  struct Shared {
    Shared(Handle made, anyfft::problem request, std::uint32_t holds)
        : handle(std::move(made)),
          problem(std::move(request)),
          recipe(anyfft_plan_recipe(handle.get())),
          filter_holds(holds) {}

    Handle handle;
    anyfft::problem problem;
    std::string recipe;
    std::uint32_t filter_holds;
  };

  plan(Handle made, const anyfft::problem& problem, std::uint32_t filter_holds)
      : shared_(std::make_shared<const Shared>(std::move(made), problem, filter_holds)),
        handle_(shared_->handle.get()) {}

  template <class Create, class Request>
  static Handle make(Create create, const Request& request, const anyfft::options& options) {
    const auto c_request = detail::to_c(request);
    const anyfft_options c_options = detail::to_c(options);
    anyfft_plan* made = nullptr;
    detail::throw_if_failed(create(&c_request, &c_options, &made));
    return {made, anyfft_plan_destroy};
  }

  void run(const anyfft_array* in, const anyfft_array& out, const anyfft::resources& resources) const {
    const anyfft_resources brought = detail::to_c(resources);
    detail::throw_if_failed(anyfft_execute_typed(handle_, in, &out, &brought));
  }

  std::shared_ptr<const Shared> shared_;
  const anyfft_plan* handle_;
};

inline std::string_view name(anyfft::engine engine) noexcept {
  return anyfft_engine_name(static_cast<anyfft_engine>(engine));
}

// Recent plans are kept, so that making one again is nearly free. This drops them; plans in use go on.
inline void clear_plan_cache() { anyfft_clear_plan_cache(); }

}  // namespace v3
}  // namespace anyfft
