// How to run a problem: a plan, and the arrays that it is given.
#pragma once

#include <anyfft/export.hpp>
#include <anyfft/problem.hpp>
#include <complex>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

namespace anyfft {

// The portable SYCL engine needs a queue, so only a descriptor's commit makes its plans.
enum class engine { cpu, cuda, sycl };

struct options {
  anyfft::engine engine = anyfft::engine::cpu;
  int threads = 0;  // CPU: the most threads to use. 0 allows every CPU in the caller's affinity mask.
  int device = -1;  // CUDA: the device's ordinal. -1 is the calling thread's current device.
  bool external_scratch = false;  // The plan holds no scratch, and every call brings its own.

  bool operator==(const options&) const = default;
};

// What one call may bring.
struct resources {
  void* stream = nullptr;   // CUDA: a cudaStream_t or CUstream. Null is the default stream.
  void* scratch = nullptr;  // scratch_bytes() bytes of the engine's memory, aligned to one real.
};

// Complex data whose parts are in two arrays.
template <class Real>
struct split {
  Real* real;
  Real* imag;
};
template <class Real>
split(Real*, Real*) -> split<Real>;

namespace detail {

class Plan;

// The bits of an array's element type. A void pointer has every bit but `element_split`.
enum : unsigned {
  element_f32 = 1,
  element_f64 = 2,
  element_real = 4,
  element_complex = 8,
  element_split = 16
};

template <class T>
inline constexpr unsigned element_of = 0;
template <class T>
inline constexpr unsigned element_of<const T> = element_of<T>;
template <>
inline constexpr unsigned element_of<float> = element_f32 | element_real;
template <>
inline constexpr unsigned element_of<double> = element_f64 | element_real;
template <>
inline constexpr unsigned element_of<std::complex<float>> = element_f32 | element_complex;
template <>
inline constexpr unsigned element_of<std::complex<double>> = element_f64 | element_complex;
template <>
inline constexpr unsigned element_of<void> = element_f32 | element_f64 | element_real | element_complex;

template <class T, class Void>
concept element = element_of<T> != 0 && std::convertible_to<T*, Void*>;

// An array argument: a pointer or a split pair, with its element type.
template <class Void>
struct Array {
  template <element<Void> T>
  Array(T* data) : first(data), type(element_of<T>) {}  // NOLINT(google-explicit-constructor)
  template <element<Void> T>
    requires((element_of<T> & element_real) != 0)
  Array(split<T> data)  // NOLINT(google-explicit-constructor)
      : first(data.real),
        second(data.imag),
        type((element_of<T> & (element_f32 | element_f64)) | element_split) {}

  Void* first;
  Void* second = nullptr;
  unsigned type;
};

using Input = Array<const void>;
using Output = Array<void>;

// The largest scratch_bytes() of any engine, on any device that is here. Needs no GPU.
ANYFFT_API std::size_t max_scratch_bytes(const problem& problem, int threads);

}  // namespace detail

// An immutable, ready-to-run transform. Copies are cheap, and any number of threads may execute one at once.
class ANYFFT_API plan {
 public:
  explicit plan(const anyfft::problem& problem, const anyfft::options& options = {});
  // Moving copies, so that no plan is ever empty.
  plan(const plan&) = default;
  plan& operator=(const plan&) = default;
  ~plan() = default;

  // An array is a pointer to float, double or std::complex of either, which is checked against the problem;
  // a pointer to void, which is not; or an anyfft::split of two pointers. The input of an out-of-place
  // transform is preserved. The CPU engine returns when the result is there, the CUDA engine when the work
  // is in the stream.
  void execute(const detail::Input& in, const detail::Output& out,
               const anyfft::resources& resources = {}) const;
  // In place.
  void execute(const detail::Output& data, const anyfft::resources& resources = {}) const;
  // Write anyfft::split{real, imag}: a bare pair would be taken for the resources.
  template <std::floating_point Real>
  void execute(const detail::Output& in, std::initializer_list<Real*> out) const = delete;

  [[nodiscard]] const anyfft::problem& problem() const noexcept;
  [[nodiscard]] anyfft::engine engine() const noexcept;
  // The algorithms chosen, for people to read. The wording may change between releases.
  [[nodiscard]] const std::string& recipe() const noexcept;
  // What one call needs: a multiple of 8, often 0.
  [[nodiscard]] std::size_t scratch_bytes() const noexcept;

 private:
  std::shared_ptr<const detail::Plan> plan_;
};

ANYFFT_API std::string_view name(anyfft::engine engine) noexcept;

// Recent plans are kept, up to a fixed number and size, so that making one again is nearly free.
// This drops them; plans in use are not affected.
ANYFFT_API void clear_plan_cache();

}  // namespace anyfft
