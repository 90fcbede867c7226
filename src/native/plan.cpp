// The native front: picks the engine, keeps recent plans, and checks each call's arrays.
#include <algorithm>
#include <anyfft/error.hpp>
#include <anyfft/plan.hpp>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <new>
#include <stdexcept>

#include "core/engine.hpp"
#include "core/lru_cache.hpp"
#include "core/os.hpp"
#include "core/problem.hpp"
#include "cpu/engine.hpp"
#include "cuda/engine.hpp"
#include "sycl/engine.hpp"

namespace anyfft {
namespace detail {
namespace {

[[noreturn]] void refuse(std::string_view parameter, std::string_view reason) {
  throw error(errc::invalid_argument, parameter, reason);
}

// What one side's array must look like, and where its elements are.
struct ArrayRule {
  ArrayRule(const Problem& problem, bool real, const Footprint& footprint)
      : type((problem.precision == precision::f32 ? element_f32 : element_f64) |
             (real            ? element_real
              : problem.split ? element_split
                              : element_complex)),
        real_bytes(static_cast<std::int64_t>(problem.real_bytes())),
        footprint(footprint) {}

  [[nodiscard]] bool is_split() const { return (type & element_split) != 0; }

  [[nodiscard]] bool accepts(const void* pointer) const {
    return pointer != nullptr && (reinterpret_cast<std::uintptr_t>(pointer) & (real_bytes - 1)) == 0;
  }

  template <class Void>
  [[nodiscard]] bool accepts(const Array<Void>& array, unsigned also_type = 0) const {
    return ((array.type | also_type) & type) == type && accepts(array.first);
  }

  template <class Void>
  void check(const char* name, const Array<Void>& array, unsigned also_type) const {
    if (!accepts(array, also_type) || (is_split() && !accepts(array.second))) [[unlikely]] {
      explain(name, array.first, array.second, array.type | also_type);
    }
  }

  [[noreturn]] void explain(const char* name, const void* first, const void* second, unsigned given) const {
    if ((given & type) != type) {
      const std::string real = (type & element_f32) != 0 ? "float" : "double";
      refuse(name, "has the wrong element type: this plan takes " +
                       (is_split()                   ? "an anyfft::split<" + real + ">"
                        : (type & element_real) != 0 ? "a pointer to " + real
                                                     : "a pointer to std::complex<" + real + ">"));
    }
    if (first == nullptr || (is_split() && second == nullptr)) refuse(name, "is a null pointer");
    refuse(name, "is not aligned to " + std::to_string(real_bytes) + " bytes, the size of one real");
  }

  template <class Void>
  [[nodiscard]] Void* at(Void* pointer, std::int64_t bytes) const {
    return static_cast<std::conditional_t<std::is_const_v<Void>, const char, char>*>(pointer) + bytes;
  }
  template <class Void>
  [[nodiscard]] Void* real_part(const Array<Void>& array) const {
    return at(array.first, footprint.offset);
  }
  template <class Void>
  [[nodiscard]] Void* imag_part(const Array<Void>& array) const {
    return is_split() ? at(array.second, footprint.offset) : at(array.first, footprint.offset + real_bytes);
  }

  unsigned type;
  std::int64_t real_bytes;
  Footprint footprint;
};

std::unique_ptr<Executable> build(const Problem& problem, const options& options) {
  constexpr const char* too_long = "there is too little host memory for this transform's tables and scratch";
  try {
    if (options.engine == engine::sycl) return portable::build(problem, options);
    return options.engine == engine::cuda ? cuda::build(problem, options) : cpu::build(problem, options);
  } catch (const std::bad_alloc&) {
    throw error(errc::out_of_memory, "axes", too_long);
  } catch (const std::length_error&) {
    throw error(errc::out_of_memory, "axes", too_long);
  }
}

}  // namespace

class Plan {
 public:
  Plan(anyfft::problem request, const Problem& problem, const anyfft::options& options)
      : request(std::move(request)),
        options(options),
        executable(build(problem, options)),
        recipe(executable->recipe()),
        scratch_bytes(executable->scratch_bytes()),
        shortcut_(executable->shortcut()),
        in_(problem, problem.kind == kind::real_forward, problem.in_footprint),
        out_(problem, problem.kind == kind::real_backward, problem.out_footprint),
        in_place_(problem.in_place),
        needs_scratch_(options.external_scratch && scratch_bytes != 0),
        either_type_(problem.in_place && problem.is_real() ? element_real | element_complex : 0U) {}

  void execute(const Input& in, const Output& out, const resources& resources) const {
    if (shortcut_.function != nullptr && in_.accepts(in) && out_.accepts(out) &&
        (in_place_ ? in.first == out.first : !shares_memory(in_, in.first, out.first))) {
      return shortcut_.function(shortcut_.context, static_cast<const unsigned char*>(in_.real_part(in)),
                                static_cast<unsigned char*>(out_.real_part(out)));
    }
    check_and_run(in, out, resources);
  }

  [[gnu::noinline]] void check_and_run(const Input& in, const Output& out, const resources& resources) const {
    in_.check("in", in, either_type_);
    out_.check("out", out, either_type_);
    if (in_place_) {
      if (in.first != out.first || in.second != out.second) [[unlikely]] {
        refuse("placement", "is in_place, but the call has two different arrays");
      }
    } else {
      refuse_shared(in.first, out.first);
    }
    if (((in_.type | out_.type) & element_split) != 0) check_split(in, out);
    if (needs_scratch_ && resources.scratch == nullptr) [[unlikely]] {
      refuse("scratch", "is a null pointer, but the plan was made with external_scratch and needs " +
                            std::to_string(scratch_bytes) + " bytes");
    }
    executable->run({in_.real_part(in), in_.imag_part(in), out_.real_part(out), out_.imag_part(out)},
                    resources);
  }

  const anyfft::problem request;
  const anyfft::options options;  // As resolved.
  const std::unique_ptr<Executable> executable;
  const std::string recipe;
  const std::size_t scratch_bytes;

 private:
  [[nodiscard]] bool shares_memory(const ArrayRule& rule, const void* array, const void* out) const {
    const auto gap = static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(array) -
                                               reinterpret_cast<std::uintptr_t>(out));
    return collide(rule.footprint, out_.footprint, gap);
  }

  void refuse_shared(const void* in, const void* out) const {
    if (shares_memory(in_, in, out)) [[unlikely]] {
      refuse("placement", "is out_of_place, but the input and the output share memory");
    }
  }

  void check_split(const Input& in, const Output& out) const {
    if (out_.is_split() && shares_memory(out_, out.second, out.first)) {
      refuse("out", "has its real and imaginary parts in the same memory");
    }
    if (in_place_) return;
    if (in_.is_split()) refuse_shared(in.second, out.first);
    if (out_.is_split()) refuse_shared(in.first, out.second);
    if (in_.is_split() && out_.is_split()) refuse_shared(in.second, out.second);
  }

  Shortcut shortcut_;
  ArrayRule in_, out_;
  bool in_place_, needs_scratch_;
  unsigned either_type_;  // One array holds the reals and then the bins, so it may have either type.
};

namespace {

// Enough for a program that cycles through a few dozen shapes, and small beside the data of any plan
// that does not fit.
constexpr std::size_t max_cached_plans = 64;
constexpr std::size_t max_cached_bytes = std::size_t{256} << 20;

LruCache<const Plan>& plan_cache() {
  static auto* const cache = new LruCache<const Plan>(max_cached_plans, max_cached_bytes);
  return *cache;
}

// Replaces "the current device" and "every CPU" by what they mean now, so that options can key the cache.
options resolved(const problem& request, options given) {
  if (given.threads < 0)
    refuse("threads", "is " + std::to_string(given.threads) + ", but must be at least 0");
  if (given.device < -1) refuse("device", "is " + std::to_string(given.device) + ", but must be at least -1");
  switch (given.engine) {
    case engine::cpu:
      given.threads = cpu::threads_for(request, given.threads);
      given.device = -1;
      return given;
    case engine::cuda:
      validate(request);  // A bad problem gets the same error with or without a GPU.
      given.threads = 0;
      given.device = cuda::resolve_device(given.device);
      return given;
    case engine::sycl:
      given.threads = 0;
      return given;
  }
  refuse("engine", "is not one of its named values");
}

std::shared_ptr<const Plan> find_or_make(const problem& request, const options& given) {
  const options options = resolved(request, given);
  auto plan =
      plan_cache().find([&](const Plan& each) { return each.options == options && each.request == request; });
  if (plan == nullptr) {
    plan = std::make_shared<const Plan>(request, validated(request), options);
    plan_cache().insert(plan, plan->executable->held_bytes());
  }
  return plan;
}

}  // namespace

std::size_t max_scratch_bytes(const problem& problem, int threads) {
  const std::size_t on_cpu =
      find_or_make(problem, {.threads = threads, .external_scratch = true})->scratch_bytes;
  const Problem valid = validated(problem);
  return std::max({on_cpu, cuda::max_scratch_bytes(valid), portable::max_scratch_bytes(valid)});
}

}  // namespace detail

plan::plan(const anyfft::problem& problem, const anyfft::options& options) {
  static const bool verbose = detail::os::environment("ANYFFT_VERBOSE") == "1";
  if (!verbose) {
    plan_ = detail::find_or_make(problem, options);
    return;
  }
  const auto start = std::chrono::steady_clock::now();
  plan_ = detail::find_or_make(problem, options);
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  (void)std::fprintf(stderr, "anyfft: engine %s, recipe %s, scratch %zu bytes, commit %.3f ms\n",
                     std::string(name(engine())).c_str(), recipe().c_str(), scratch_bytes(), time.count());
}

void plan::execute(const detail::Input& in, const detail::Output& out,
                   const anyfft::resources& resources) const {
  plan_->execute(in, out, resources);
}

void plan::execute(const detail::Output& data, const anyfft::resources& resources) const {
  if (problem().placement != placement::in_place) {
    detail::refuse("placement", "is out_of_place, but the call has only one array");
  }
  detail::Input in(data.first);
  in.second = data.second;
  in.type = data.type;
  plan_->execute(in, data, resources);
}

const problem& plan::problem() const noexcept { return plan_->request; }
engine plan::engine() const noexcept { return plan_->options.engine; }
const std::string& plan::recipe() const noexcept { return plan_->recipe; }
std::size_t plan::scratch_bytes() const noexcept { return plan_->scratch_bytes; }

std::string_view name(engine engine) noexcept {
  return engine == engine::cuda ? "cuda" : engine == engine::sycl ? "sycl" : "cpu";
}

void clear_plan_cache() { detail::plan_cache().clear(); }

}  // namespace anyfft
