// What the SYCL tests share. They run on the default device, which ONEAPI_DEVICE_SELECTOR can choose.
#pragma once

#include <gtest/gtest.h>

#include <complex>
#include <cstdlib>
#include <functional>
#include <oneapi/math.hpp>
#include <oneapi/mkl.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace anyfft::verify {

namespace mkl = oneapi::mkl;
namespace dft = oneapi::mkl::dft;
using Param = dft::config_param;
using Choice = dft::config_value;
using Integers = std::vector<std::int64_t>;
using ComplexF32 = dft::descriptor<dft::precision::SINGLE, dft::domain::COMPLEX>;
using ComplexF64 = dft::descriptor<dft::precision::DOUBLE, dft::domain::COMPLEX>;
using RealF32 = dft::descriptor<dft::precision::SINGLE, dft::domain::REAL>;
using RealF64 = dft::descriptor<dft::precision::DOUBLE, dft::domain::REAL>;

inline sycl::queue& queue() {
  static sycl::queue shared([](const sycl::exception_list& errors) {
    for (const std::exception_ptr& each : errors) std::rethrow_exception(each);
  });
  return shared;
}

// Intel's CPU device can hang if an out-of-order queue is destroyed just after its last kernel has ended.
inline sycl::queue lasting(const sycl::queue& made) {
  static auto* const all = new std::vector<sycl::queue>;
  return all->emplace_back(made);
}

inline sycl::queue other_queue() { return lasting({queue().get_context(), queue().get_device()}); }

inline bool has_cpu_device() { return !sycl::device::get_devices(sycl::info::device_type::cpu).empty(); }

inline bool has_cpu_engine() {
  return queue().get_device().is_cpu() && std::getenv("ANYFFT_ENGINE") == nullptr;
}

// Sets ANYFFT_ENGINE, or with null unsets it, for a scope.
class EngineVariable {
 public:
  explicit EngineVariable(const char* value) {
    if (const char* const before = std::getenv(name)) before_ = before;
    set(value);
  }
  EngineVariable(const EngineVariable&) = delete;
  EngineVariable& operator=(const EngineVariable&) = delete;
  ~EngineVariable() { set(before_.empty() ? nullptr : before_.c_str()); }

 private:
  static constexpr const char* name = "ANYFFT_ENGINE";
  static void set(const char* value) { value != nullptr ? setenv(name, value, 1) : unsetenv(name); }

  std::string before_;
};

template <class T>
using Shared = std::vector<T, sycl::usm_allocator<T, sycl::usm::alloc::shared, 256>>;

template <class T>
Shared<T> shared(std::size_t size, T value = {}) {
  return Shared<T>(size, value, queue());
}

template <class T, class Descriptor>
T get(const Descriptor& descriptor, Param param, T value = {}) {
  descriptor.get_value(param, &value);
  return value;
}

template <class Descriptor>
void set_batch(Descriptor& descriptor, std::int64_t count, std::int64_t forward_distance,
               std::int64_t backward_distance) {
  descriptor.set_value(Param::NUMBER_OF_TRANSFORMS, count);
  descriptor.set_value(Param::FWD_DISTANCE, forward_distance);
  descriptor.set_value(Param::BWD_DISTANCE, backward_distance);
}

template <class Exception>
testing::AssertionResult throws(std::string_view words, const std::function<void()>& action) {
  try {
    action();
  } catch (const Exception& error) {
    if (std::string_view(error.what()).find(words) != std::string_view::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "said: " << error.what();
  }
  return testing::AssertionFailure() << "did not throw";
}

// The statement throws that exception of oneMKL's, with those words in its message.
#define EXPECT_RAISES(Class, words, ...) EXPECT_TRUE(throws<mkl::Class>(words, [&] { __VA_ARGS__; }))
#define EXPECT_INVALID(words, ...) EXPECT_RAISES(invalid_argument, words, __VA_ARGS__)

}  // namespace anyfft::verify
