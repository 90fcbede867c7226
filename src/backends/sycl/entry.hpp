// The entry point of gpu/kernel/fixed.hpp for SYCL's kernel compiler. SYCL's headers would take six times as
// long to compile as the kernel, so it uses what they are made of in DPC++.
#include "gpu/kernel/fixed.hpp"

using WorkItemIndex = __SIZE_TYPE__ __attribute__((ext_vector_type(3)));
extern "C" const WorkItemIndex __spirv_BuiltInWorkgroupId, __spirv_BuiltInLocalInvocationId;
[[clang::convergent]] __attribute__((sycl_device)) void __spirv_ControlBarrier(int, int, int) noexcept;
extern "C" __attribute__((sycl_device)) __attribute__((opencl_local)) unsigned char*
__sycl_allocateLocalMemory(__SIZE_TYPE__ bytes, __SIZE_TYPE__ alignment);

namespace anyfft::detail::gpu {

struct WorkItem {
  device::Pair<Real>* local_memory;

  ANYFFT_DEVICE static int thread() {
    const auto thread = static_cast<unsigned>(__spirv_BuiltInLocalInvocationId.x);
    return static_cast<int>(thread < fixed_shape.threads ? thread
                                                         : 0);  // Which tells the compiler its range.
  }
  ANYFFT_DEVICE static unsigned group() { return static_cast<unsigned>(__spirv_BuiltInWorkgroupId.x); }
  ANYFFT_DEVICE device::Pair<Real>* slots() const { return local_memory; }
  ANYFFT_DEVICE static void barrier() {
    constexpr int work_group = 2, acquire_and_release = 0x8, of_local_memory = 0x100;
    __spirv_ControlBarrier(work_group, work_group, acquire_and_release | of_local_memory);
  }
};

// The runtime must not take the pointers among the arguments for its own.
struct ArgumentBytes {
  unsigned long long words[sizeof(FixedArguments) / 8];
};

// Where a pointer may be to any kind of memory, each access would first ask which.
template <class Type>
ANYFFT_DEVICE void make_global(Type*& pointer, const char* base = nullptr) {
  using Address = unsigned long long;
  pointer = (Type*)(__attribute__((opencl_global)) char*)((Address)base + (Address)pointer);
}

// An array may be a buffer, so it is an argument of its own, and the pointer in `bytes` counts from there.
extern "C" __attribute__((sycl_device))
[[__sycl_detail__::add_ir_attributes_function(ANYFFT_PROPERTIES)]] void
anyfft_pass(ArgumentBytes bytes, const char* in, const char* in_imag, char* out, char* out_imag) {
  auto arguments = __builtin_bit_cast(FixedArguments, bytes);
  make_global(arguments.in, in);
  make_global(arguments.in_imag, in_imag);
  make_global(arguments.out, out);
  make_global(arguments.out_imag, out_imag);
  make_global(arguments.tables);
  make_global(arguments.permutation);
  make_global(arguments.filter);
  WorkItem item{};
  if constexpr (ANYFFT_LOCAL_BYTES != 0)
    item.local_memory =
        (device::Pair<Real>*)(unsigned char*)__sycl_allocateLocalMemory(ANYFFT_LOCAL_BYTES, 16);
  run_pass(item, arguments, LaterStages{});
}

}  // namespace anyfft::detail::gpu
