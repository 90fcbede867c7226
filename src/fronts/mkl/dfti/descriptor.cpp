// A DFTI descriptor's life: create, copy, commit, compute and free.
#include "fronts/mkl/dfti/descriptor.hpp"

#include <cstdarg>
#include <cstdint>
#include <cstring>
#include <utility>

#include "fronts/mkl/descriptor/threads.hpp"
#include "fronts/mkl/dfti/handles.hpp"

namespace {

using namespace anyfft::detail::descriptor;
using namespace anyfft::detail::dfti;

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
        *handle = make_handle(std::make_unique<Descriptor>(Descriptor{Configuration(
            Dialect::c, precision == DFTI_SINGLE ? anyfft::precision::f32 : anyfft::precision::f64,
            domain == DFTI_REAL, std::span(lengths).first(rank))}));
        return DFTI_NO_ERROR;
      },
      DFTI_INVALID_CONFIGURATION);
}

// A call has up to four arrays, and only the descriptor knows how many. All four are passed in registers, so
// it does no harm to read those that the caller left out.
using Arrays = std::array<void*, 4>;

[[gnu::always_inline]] inline MKL_LONG compute(const Descriptor& descriptor, Direction direction,
                                               const Arrays& arrays) {
  if (descriptor.plans == nullptr) return DFTI_INVALID_CONFIGURATION;
  const bool in_place = descriptor.configuration.in_place();
  const Pointers data =
      descriptor.configuration.is_split()
          ? Pointers{arrays[0], arrays[1], in_place ? arrays[0] : arrays[2], in_place ? arrays[1] : arrays[3]}
          : Pointers{.in = arrays[0], .out = in_place ? arrays[0] : arrays[1]};
  return status_of([&] {
    descriptor.plans->transform(direction, data.in == data.out).run(data);
    return DFTI_NO_ERROR;
  });
}

template <auto own>
[[gnu::always_inline]] inline MKL_LONG compute(const char* name, DFTI_DESCRIPTOR_HANDLE handle,
                                               Direction direction, void* first, va_list others) {
  const Arrays arrays{first, va_arg(others, void*), va_arg(others, void*), va_arg(others, void*)};
  const Descriptor* const descriptor = descriptor_of(handle);
  if (descriptor == nullptr)
    return pass_on<own>(handle, name, handle, arrays[0], arrays[1], arrays[2], arrays[3]);
  return compute(*descriptor, direction, arrays);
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
  const MKL_LONG status = compute<DftiComputeForward>(__func__, handle, Direction::forward, data, arguments);
  va_end(arguments);
  return status;
}

MKL_LONG DftiComputeBackward(DFTI_DESCRIPTOR_HANDLE handle, void* data, ...) {
  va_list arguments;
  va_start(arguments, data);
  const MKL_LONG status =
      compute<DftiComputeBackward>(__func__, handle, Direction::backward, data, arguments);
  va_end(arguments);
  return status;
}

MKL_LONG DftiCommitDescriptor(DFTI_DESCRIPTOR_HANDLE handle) {
  Descriptor* const descriptor = descriptor_of(handle);
  if (descriptor == nullptr) return pass_on<DftiCommitDescriptor>(handle, __func__, handle);
  descriptor->plans = nullptr;
  return status_of([&] {
    descriptor->plans = std::make_shared<const Plans>(
        descriptor->configuration, anyfft::options{.threads = thread_limit(descriptor->configuration)});
    return DFTI_NO_ERROR;
  });
}

MKL_LONG DftiCopyDescriptor(DFTI_DESCRIPTOR_HANDLE original, DFTI_DESCRIPTOR_HANDLE* copy) {
  const Descriptor* const descriptor = descriptor_of(original);
  if (descriptor == nullptr) return pass_on<DftiCopyDescriptor>(original, __func__, original, copy);
  if (copy == nullptr) return DFTI_INCONSISTENT_CONFIGURATION;
  *copy = nullptr;
  return status_of([&] {
    *copy = make_handle(std::make_unique<Descriptor>(*descriptor));
    return DFTI_NO_ERROR;
  });
}

MKL_LONG DftiFreeDescriptor(DFTI_DESCRIPTOR_HANDLE* handle) {
  if (handle == nullptr) return DFTI_BAD_DESCRIPTOR;
  if (descriptor_of(*handle) == nullptr) return pass_on<DftiFreeDescriptor>(*handle, __func__, handle);
  free_handle(std::exchange(*handle, nullptr));
  return DFTI_NO_ERROR;
}
