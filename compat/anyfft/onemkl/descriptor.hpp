// The members that oneMKL's and oneMath's descriptors share. They accept the argument types of every
// generation, and the library checks each against the parameter.
#pragma once

#include <anyfft/onemkl/backend_selector.hpp>
#include <anyfft/onemkl/library.hpp>
#include <anyfft/onemkl/raise.hpp>
#include <cmath>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

namespace anyfft {
namespace detail::onemkl {

namespace dft = oneapi::mkl::dft;

template <class T>
constexpr bool is_integer_of(std::size_t bytes) {
  if constexpr (std::is_integral_v<T>) {
    return sizeof(T) == bytes;
  } else {
    return false;
  }
}

// Such as sycl::half, _Float16, std::cref(x), or a class with a conversion operator.
template <class T>
inline constexpr bool converts_to_real =
    !std::is_arithmetic_v<T> && !std::is_enum_v<T> &&
    (std::is_constructible_v<double, T&> || std::is_constructible_v<float, T&>);

// Whatever converts to a real converts to an integer too, and the reverse, so only its value tells which it
// is.
template <class T>
Value converted(T& number) {
  using Real = std::conditional_t<std::is_constructible_v<double, T&>, double, float>;
  const auto real = static_cast<Real>(number);
  if (std::abs(real) < 0x1p63) {
    std::int64_t integer = 0;
    if constexpr (std::is_constructible_v<std::int64_t, T&>) {
      integer = static_cast<std::int64_t>(number);  // It may have more digits than the real.
    } else {
      integer = static_cast<std::int64_t>(real);
    }
    if (static_cast<Real>(integer) == real) return {Value::Type::integer, integer, 0, nullptr};
  }
  return {Value::Type::real, 0, real, nullptr};
}

template <class T>
Value to_value(T& value) {
  if constexpr (std::is_same_v<T, config_value> || std::is_same_v<T, DFTI_CONFIG_VALUE>) {
    return {Value::Type::named, static_cast<std::int64_t>(value), 0, nullptr};
  } else if constexpr (std::is_floating_point_v<T>) {
    return {Value::Type::real, 0, static_cast<double>(value), nullptr};
  } else if constexpr (converts_to_real<T>) {
    return converted(value);
  } else if constexpr (std::is_constructible_v<std::int64_t, T&>) {
    return {Value::Type::integer, static_cast<std::int64_t>(value), 0, nullptr};
  } else if constexpr (is_integer_of<std::remove_all_extents_t<std::remove_pointer_t<T>>>(8) ||
                       std::is_null_pointer_v<T>) {
    return {Value::Type::array, 0, 0, value};
  } else {
    static_assert(std::is_enum_v<T>,
                  "set_value takes a named value, a number, or an array of 64-bit integers");
    return {};
  }
}

template <class T>
constexpr Destination::Type destination_type() {
  using Type = Destination::Type;
  constexpr std::pair<bool, Type> types[] = {{std::is_same_v<T, config_value>, Type::config_value},
                                             {std::is_same_v<T, DFTI_CONFIG_VALUE>, Type::dfti_value},
                                             {std::is_same_v<T, dft::domain>, Type::domain},
                                             {std::is_same_v<T, dft::precision>, Type::precision},
                                             {is_integer_of<T>(4), Type::int32},
                                             {is_integer_of<T>(8), Type::int64},
                                             {std::is_same_v<T, std::vector<std::int64_t>>, Type::vector},
                                             {std::is_same_v<T, float>, Type::f32},
                                             {std::is_same_v<T, double>, Type::f64},
                                             {std::is_same_v<T, bool>, Type::boolean},
                                             {std::is_same_v<T, char>, Type::text}};
  for (const auto& each : types) {
    if (each.first) return each.second;
  }
  return Type::untyped;
}

template <class T>
Buffer to_bytes(sycl::buffer<T, 1>& buffer) {
  return buffer.template reinterpret<std::byte, 1>(sycl::range<1>(buffer.byte_size()));
}

template <Namespace Space, dft::precision Precision, dft::domain Domain>
class BasicDescriptor {
  using Real = std::conditional_t<Precision == dft::precision::SINGLE, float, double>;

 public:
  template <class T, std::enable_if_t<std::is_move_constructible_v<T>, int> = 0>
  void set_value(config_param param, T value) {
    library_.set(param, to_value(value));
  }
  // Such as a std::atomic.
  template <class T, std::enable_if_t<std::is_class_v<T> && !std::is_move_constructible_v<T>, int> = 0>
  void set_value(config_param param, const T& value) {
    library_.set(param, to_value(value));
  }
  void set_value(config_param param, const std::vector<std::int64_t>& values) {
    library_.set(param, {Value::Type::vector, static_cast<std::int64_t>(values.size()), 0, values.data()});
  }

  template <class T>
  void get_value(config_param param, T* value) const {
    constexpr Destination::Type type = destination_type<std::remove_all_extents_t<T>>();
    static_assert(std::is_void_v<T> || type != Destination::Type::untyped,
                  "no parameter can be read into this type");
    library_.get(param, {type, value});
  }
  void get_value(config_param param, std::nullptr_t) const { get_value<void>(param, nullptr); }

  void commit(sycl::queue& queue) { library_.commit(queue); }
  template <oneapi::mkl::backend Backend>
  void commit(oneapi::mkl::backend_selector<Backend> selector) {
    commit(selector.get_queue());
  }

  void set_workspace(Real* workspace) { library_.set_workspace(workspace); }
  template <class T>
  void set_workspace(T* workspace) {
    library_.set_workspace(workspace);
  }
  template <class T>
  void set_workspace(sycl::buffer<T, 1>& workspace) {
    library_.set_workspace(to_bytes(workspace));
  }

 protected:
  BasicDescriptor(const std::int64_t* lengths, std::size_t rank)
      : library_(Space, &raise<Space>, Precision, Domain, lengths, rank) {}

 private:
  friend struct Access;
  Descriptor library_;
};

struct Access {
  template <Namespace Space, dft::precision Precision, dft::domain Domain>
  static const Descriptor& library(const BasicDescriptor<Space, Precision, Domain>& descriptor) {
    return descriptor.library_;
  }
};

}  // namespace detail::onemkl

// An extension: "engine cpu, recipe ..." for a committed descriptor. For people; the wording may change.
template <detail::onemkl::Namespace Space, oneapi::mkl::dft::precision Precision,
          oneapi::mkl::dft::domain Domain>
std::string describe(const detail::onemkl::BasicDescriptor<Space, Precision, Domain>& descriptor) {
  return detail::onemkl::Access::library(descriptor).describe();
}

}  // namespace anyfft
