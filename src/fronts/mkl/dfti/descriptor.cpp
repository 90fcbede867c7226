// A DFTI descriptor's life: create, copy, commit, compute and free.
#include "fronts/mkl/dfti/descriptor.hpp"

#include <cstdarg>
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
  Strides lengths{};
  if (!by_pointer) {
    lengths[0] = va_arg(arguments, MKL_LONG);
  } else if (const void* given = va_arg(arguments, const void*)) {
    lengths = read_longs(given, rank);
  } else {
    return DFTI_INCONSISTENT_CONFIGURATION;
  }
  return status_of(
      [&] {
        *handle = make_handle(std::make_unique<Descriptor>(Configuration(
            Dialect::c, precision == DFTI_SINGLE ? anyfft::precision::f32 : anyfft::precision::f64,
            domain == DFTI_REAL, std::span(lengths).first(rank))));
        return DFTI_NO_ERROR;
      },
      DFTI_INVALID_CONFIGURATION);
}

// The arrays are (data), (in, out), (real, imag) or (in_real, in_imag, out_real, out_imag).
Pointers pointers_of(const Configuration& configuration, void* first, void* second, void* third,
                     void* fourth) {
  if (!configuration.is_split()) return {.in = first, .out = configuration.in_place() ? first : second};
  return configuration.in_place() ? Pointers{first, second, first, second}
                                  : Pointers{first, second, third, fourth};
}

template <Direction direction>
[[gnu::noinline]] MKL_LONG compute_in_general(DFTI_DESCRIPTOR_HANDLE handle, void* first, void* second,
                                              void* third, void* fourth) {
  const Descriptor* const descriptor = descriptor_of(handle);
  if (descriptor == nullptr) {
    const char* const name = direction == Direction::forward ? "DftiComputeForward" : "DftiComputeBackward";
    return pass_on<DftiComputeForward>(handle, name, handle, first, second, third, fourth);
  }
  if (descriptor->plans == nullptr) return DFTI_INVALID_CONFIGURATION;
  const Pointers data = pointers_of(descriptor->configuration, first, second, third, fourth);
  return status_of([&] {
    descriptor->plans->transform(direction, data.in == data.out).run(data);
    return DFTI_NO_ERROR;
  });
}

[[gnu::cold, gnu::noinline]] MKL_LONG status_of_failure(anyfft_status failure) {
  return status_of([&]() -> MKL_LONG { anyfft::detail::throw_last_error(failure); });
}

// The shortest transforms take a few nanoseconds, so a call that is one of a native plan goes straight there.
template <Direction direction>
[[gnu::always_inline]] inline MKL_LONG compute(DFTI_DESCRIPTOR_HANDLE handle, void* first, void* second,
                                               void* third, void* fourth) {
  const Descriptor* const descriptor = descriptor_of(handle);
  if (descriptor != nullptr && descriptor->plans != nullptr) [[likely]] {
    void* const out = descriptor->configuration.in_place() ? first : second;
    if (const anyfft_plan* const plan = descriptor->plans->plain_plan(direction, first == out)) [[likely]] {
      const anyfft_status status = anyfft_execute(plan, first, out, nullptr);
      return status == ANYFFT_OK ? DFTI_NO_ERROR : status_of_failure(status);
    }
  }
  return compute_in_general<direction>(handle, first, second, third, fourth);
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

// To their callers these two are variadic, but a va_list would be a visible part of the shortest transforms.
// The pointers travel in the same registers either way, or on Windows the last in the caller's frame, so it
// does no harm to read those that the caller left out.
ANYFFT_API MKL_LONG compute_forward(DFTI_DESCRIPTOR_HANDLE handle, void* first, void* second, void* third,
                                    void* fourth) asm("DftiComputeForward");
ANYFFT_API MKL_LONG compute_backward(DFTI_DESCRIPTOR_HANDLE handle, void* first, void* second, void* third,
                                     void* fourth) asm("DftiComputeBackward");

MKL_LONG compute_forward(DFTI_DESCRIPTOR_HANDLE handle, void* first, void* second, void* third,
                         void* fourth) {
  return compute<Direction::forward>(handle, first, second, third, fourth);
}

MKL_LONG compute_backward(DFTI_DESCRIPTOR_HANDLE handle, void* first, void* second, void* third,
                          void* fourth) {
  return compute<Direction::backward>(handle, first, second, third, fourth);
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
