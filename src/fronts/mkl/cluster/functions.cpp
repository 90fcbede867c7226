// The functions of mkl_cdft.h, which this file cannot include, since it takes the communicators of any MPI.
#include <algorithm>
#include <cstdarg>
#include <cstring>

#include "fronts/mkl/cluster/descriptor.hpp"

namespace {

using namespace anyfft::detail;
using cluster::Descriptor;

class InC final : public cluster::Destination {
 public:
  using Destination::Destination;

  void write_choice(int choice) const override { *static_cast<int*>(pointer) = choice; }
  void write_count(std::int64_t count) const override { *static_cast<MKL_LONG*>(pointer) = count; }
  void write_start(std::int64_t start) const override { write_count(start); }
  void write_lengths(std::span<const std::int64_t> lengths) const override {
    std::ranges::copy(lengths, static_cast<MKL_LONG*>(pointer));
  }
  void write_comm(distributed::Handle comm) const override {
    std::memcpy(pointer, &comm, distributed::mpi_library().handle_bytes);
  }
};

MKL_LONG compute(Descriptor* handle, bool forward, void* in, std::va_list arguments) {
  const bool has_output = handle != nullptr && !handle->settings.in_place;
  return cluster::compute(handle, forward, in,
                          has_output ? std::optional(va_arg(arguments, void*)) : std::nullopt);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

MKL_LONG DftiCreateDescriptorDM(distributed::Handle comm, Descriptor** handle, int precision, int domain,
                                MKL_LONG rank, ...) {
  std::va_list arguments;
  va_start(arguments, rank);
  MKL_LONG length = 0;
  const MKL_LONG* lengths = nullptr;
  if (rank == 1) {
    length = va_arg(arguments, MKL_LONG);
    lengths = &length;
  } else if (rank > 1 && rank <= anyfft::max_rank) {
    lengths = va_arg(arguments, const MKL_LONG*);
  }
  va_end(arguments);
  return cluster::create(comm, handle, precision, domain, std::span(lengths, lengths != nullptr ? rank : 0));
}

MKL_LONG DftiFreeDescriptorDM(Descriptor** handle) { return cluster::release(handle); }

MKL_LONG DftiSetValueDM(Descriptor* handle, int parameter, ...) {
  std::va_list arguments;
  va_start(arguments, parameter);
  cluster::Setting value;
  if (parameter == DFTI_FORWARD_SCALE || parameter == DFTI_BACKWARD_SCALE) {
    value = va_arg(arguments, double);
  } else if (parameter != CDFT_WORKSPACE) {
    value = std::int64_t{va_arg(arguments, int)};
  }
  va_end(arguments);
  return cluster::set(handle, parameter, value);
}

MKL_LONG DftiGetValueDM(Descriptor* handle, int parameter, ...) {
  std::va_list arguments;
  va_start(arguments, parameter);
  const InC destination(va_arg(arguments, void*));
  va_end(arguments);
  return cluster::get(handle, parameter, destination);
}

MKL_LONG DftiCommitDescriptorDM(Descriptor* handle) { return cluster::commit(handle); }

MKL_LONG DftiComputeForwardDM(Descriptor* handle, void* data, ...) {
  std::va_list arguments;
  va_start(arguments, data);
  const MKL_LONG status = compute(handle, true, data, arguments);
  va_end(arguments);
  return status;
}

MKL_LONG DftiComputeBackwardDM(Descriptor* handle, void* data, ...) {
  std::va_list arguments;
  va_start(arguments, data);
  const MKL_LONG status = compute(handle, false, data, arguments);
  va_end(arguments);
  return status;
}
}
#pragma GCC visibility pop
