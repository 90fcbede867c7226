// A DFTI descriptor's life: create, copy, commit, compute and free.
#include "fronts/mkl/dfti/descriptor.hpp"

#include <cstdarg>
#include <cstdint>
#include <cstring>

#include "fronts/mkl/descriptor/threads.hpp"

namespace {

using namespace anyfft::detail::descriptor;
using anyfft::detail::dfti::status_of;

// `arguments` holds one length, or a pointer to `rank` of them.
MKL_LONG create(DFTI_DESCRIPTOR_HANDLE* handle, int precision, int domain, MKL_LONG rank, bool by_pointer,
                va_list arguments) {
  if (handle == nullptr) return DFTI_INCONSISTENT_CONFIGURATION;
  *handle = nullptr;
  if ((precision != DFTI_SINGLE && precision != DFTI_DOUBLE) ||
      (domain != DFTI_REAL && domain != DFTI_COMPLEX) || rank < 1 || rank > anyfft::max_rank) {
    return DFTI_INVALID_CONFIGURATION;
  }
  std::array<std::int64_t, anyfft::max_rank> lengths{};
  if (!by_pointer) {
    lengths[0] = va_arg(arguments, MKL_LONG);
  } else if (const void* given = va_arg(arguments, const void*)) {
    std::memcpy(lengths.data(), given, rank * sizeof(MKL_LONG));
  } else {
    return DFTI_INCONSISTENT_CONFIGURATION;
  }
  return status_of(
      [&] {
        *handle = new DFTI_DESCRIPTOR{Configuration(
            Dialect::c, precision == DFTI_SINGLE ? anyfft::precision::f32 : anyfft::precision::f64,
            domain == DFTI_REAL, std::span(lengths).first(rank))};
        return DFTI_NO_ERROR;
      },
      DFTI_INVALID_CONFIGURATION);
}

bool has_zero_input_step(const anyfft::problem& problem) {
  for (const auto* axes : {&problem.axes, &problem.batch}) {
    for (const anyfft::axis& each : *axes) {
      if (each.length > 1 && each.in_stride == 0) return true;
    }
  }
  return false;
}

// DFTI refuses a stride or a distance of 0 even on the side that is only read.
bool has_zero_step(const Plans& plans) {
  const Configuration& configuration = plans.configuration();
  if (configuration.format() == Choice::CCE_FORMAT)
    return has_zero_input_step(plans.first().native().problem());
  // A packed transform's plan works on a copy, so it does not show the program's layout.
  return has_zero_input_step(
      to_problem(configuration, resolve_layout(configuration, Direction::forward, configuration.in_place())));
}

MKL_LONG compute(DFTI_DESCRIPTOR_HANDLE handle, Direction direction, void* first, va_list others) {
  if (handle == nullptr) return DFTI_BAD_DESCRIPTOR;
  if (handle->plans == nullptr) return DFTI_INVALID_CONFIGURATION;
  const bool split = handle->configuration.is_split();
  Pointers data{.in = first, .in_imag = split ? va_arg(others, void*) : nullptr};
  if (handle->configuration.in_place()) {
    data.out = data.in;
    data.out_imag = data.in_imag;
  } else {
    data.out = va_arg(others, void*);
    data.out_imag = split ? va_arg(others, void*) : nullptr;
  }
  return status_of([&] {
    handle->plans->transform(direction, data.in == data.out).run(data);
    return DFTI_NO_ERROR;
  });
}

}  // namespace

MKL_LONG DftiCreateDescriptor(DFTI_DESCRIPTOR_HANDLE* handle, DFTI_CONFIG_VALUE precision,
                              DFTI_CONFIG_VALUE domain, MKL_LONG rank, ...) {
  va_list arguments;
  va_start(arguments, rank);
  const MKL_LONG status = create(handle, precision, domain, rank, rank != 1, arguments);
  va_end(arguments);
  return status;
}

MKL_LONG DftiCreateDescriptor_s_1d(DFTI_DESCRIPTOR_HANDLE* handle, DFTI_CONFIG_VALUE domain, ...) {
  va_list arguments;
  va_start(arguments, domain);
  const MKL_LONG status = create(handle, DFTI_SINGLE, domain, 1, false, arguments);
  va_end(arguments);
  return status;
}

MKL_LONG DftiCreateDescriptor_s_md(DFTI_DESCRIPTOR_HANDLE* handle, DFTI_CONFIG_VALUE domain, MKL_LONG rank,
                                   ...) {
  va_list arguments;
  va_start(arguments, rank);
  const MKL_LONG status = create(handle, DFTI_SINGLE, domain, rank, true, arguments);
  va_end(arguments);
  return status;
}

MKL_LONG DftiCreateDescriptor_d_1d(DFTI_DESCRIPTOR_HANDLE* handle, DFTI_CONFIG_VALUE domain, ...) {
  va_list arguments;
  va_start(arguments, domain);
  const MKL_LONG status = create(handle, DFTI_DOUBLE, domain, 1, false, arguments);
  va_end(arguments);
  return status;
}

MKL_LONG DftiCreateDescriptor_d_md(DFTI_DESCRIPTOR_HANDLE* handle, DFTI_CONFIG_VALUE domain, MKL_LONG rank,
                                   ...) {
  va_list arguments;
  va_start(arguments, rank);
  const MKL_LONG status = create(handle, DFTI_DOUBLE, domain, rank, true, arguments);
  va_end(arguments);
  return status;
}

MKL_LONG DftiComputeForward(DFTI_DESCRIPTOR_HANDLE handle, void* data, ...) {
  va_list arguments;
  va_start(arguments, data);
  const MKL_LONG status = compute(handle, Direction::forward, data, arguments);
  va_end(arguments);
  return status;
}

MKL_LONG DftiComputeBackward(DFTI_DESCRIPTOR_HANDLE handle, void* data, ...) {
  va_list arguments;
  va_start(arguments, data);
  const MKL_LONG status = compute(handle, Direction::backward, data, arguments);
  va_end(arguments);
  return status;
}

MKL_LONG DftiCommitDescriptor(DFTI_DESCRIPTOR_HANDLE handle) {
  if (handle == nullptr) return DFTI_BAD_DESCRIPTOR;
  handle->plans = nullptr;
  return status_of([&] {
    auto plans = std::make_shared<const Plans>(
        handle->configuration, anyfft::options{.threads = thread_limit(handle->configuration)});
    if (has_zero_step(*plans)) refuse(Param::INPUT_STRIDES, "a stride, or the distance, of the input is 0");
    handle->plans = std::move(plans);
    return DFTI_NO_ERROR;
  });
}

MKL_LONG DftiCopyDescriptor(DFTI_DESCRIPTOR_HANDLE original, DFTI_DESCRIPTOR_HANDLE* copy) {
  if (original == nullptr) return DFTI_BAD_DESCRIPTOR;
  if (copy == nullptr) return DFTI_INCONSISTENT_CONFIGURATION;
  *copy = new (std::nothrow) DFTI_DESCRIPTOR(*original);
  return *copy == nullptr ? DFTI_MEMORY_ERROR : DFTI_NO_ERROR;
}

MKL_LONG DftiFreeDescriptor(DFTI_DESCRIPTOR_HANDLE* handle) {
  if (handle == nullptr || *handle == nullptr) return DFTI_BAD_DESCRIPTOR;
  delete *handle;
  *handle = nullptr;
  return DFTI_NO_ERROR;
}
