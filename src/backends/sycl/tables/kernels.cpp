#include "backends/sycl/tables/kernels.hpp"

#include <sycl/ext/intel/experimental/grf_size_properties.hpp>

#include "backends/sycl/tables/pass_kernel.hpp"

namespace anyfft::detail::portable {

template <sycl::access_mode Mode, bool Buffers>
class Operand {
 public:
  Operand(sycl::handler& /*group*/, const Location& location, SyclBuffer* /*any*/)
      : address_(std::bit_cast<std::byte*>(location.bytes)) {}

  [[nodiscard]] std::byte* pointer() const { return address_; }

 private:
  std::byte* address_;
};

// A call on buffers may have scratch in USM. The accessor is then to any buffer of the call, because DPC++'s
// CUDA and HIP adapters mishandle an argument that is an empty accessor in only some launches.
template <sycl::access_mode Mode>
class Operand<Mode, true> {
 public:
  Operand(sycl::handler& group, const Location& location, SyclBuffer* any)
      : accessor_(*(location.buffer != nullptr ? location.buffer : any), group),
        address_(location.buffer != nullptr ? nullptr : std::bit_cast<std::byte*>(location.bytes)),
        bytes_(location.bytes) {}

  [[nodiscard]] auto* pointer() const {
    return address_ != nullptr
               ? address_
               : accessor_.template get_multi_ptr<sycl::access::decorated::no>().get() + bytes_;
  }

 private:
  sycl::accessor<std::byte, 1, Mode> accessor_;
  std::byte* address_;
  std::intptr_t bytes_;
};

template <class Real, KernelSize Size>
void run_item(const Outline* outline, const Arguments<Real>& arguments, const Round* rounds,
              const PackedItem* items, sycl::nd_item<1> item,
              sycl::decorated_local_ptr<device::Pair<Real>> slots) {
  WorkItem<Real, Size>(outline, arguments, item.get_group(0), static_cast<int>(item.get_local_id(0)),
                       slots.get_raw())
      .run(rounds, items, [&] { sycl::group_barrier(item.get_group()); });
}

template <class Real, KernelSize Size, bool Buffers>
class PassKernel {
 public:
  PassKernel(sycl::handler& group, const TableKernel& pass, const gpu::Arguments<>& arguments,
             const Locations& locations, SyclBuffer* output)
      : in_(group, locations[0], output),
        in_imag_(group, locations[1], output),
        out_(group, locations[2], output),
        out_imag_(group, locations[3], output),
        slots_(std::max(pass.slots, 1), group),
        tables_(arguments.tables),
        program_(pass.program.get()),
        values_{pass.offsets,
                arguments.in_imag_factor.as<Real>(),
                arguments.out_real_factor.as<Real>(),
                arguments.out_imag_factor.as<Real>(),
                arguments.lines,
                arguments.first_group,
                arguments.axes[std::max(pass.chunked_axis, 0)].count,
                pass.chunked_axis} {}

#if !defined(__SYCL_DEVICE_ONLY__)
  // The host would never run the body, and takes as long over it as a device does.
  void operator()(sycl::nd_item<1> /*item*/) const {}
#else
  // The build takes it for an error if a single-precision kernel uses more than this, such as a double.
  [[sycl::device_has(sizeof(Real) == sizeof(double) ? sycl::aspect::fp64
                                                    : sycl::aspect::usm_device_allocations)]]
  // Without a bound, NVIDIA's assembler takes twice the registers that the kernel needs.
#if defined(__NVPTX__)
      [[intel::max_work_group_size(1, 1, Size == KernelSize::small ? resident_threads<Real> : 256)]]
#endif
      void operator()(sycl::nd_item<1> item) const {
    const Offsets& at = values_.offsets;
    const Arguments<Real> arguments{
        .in = in_.pointer(),
        .in_imag = in_imag_.pointer(),
        .out = out_.pointer(),
        .out_imag = out_imag_.pointer(),
        .tables = tables_,
        .permutation = nullptr,
        .in_imag_factor = values_.in_imag_factor,
        .out_real_factor = values_.out_real_factor,
        .out_imag_factor = values_.out_imag_factor,
        .lines = values_.lines,
        .first_group = values_.first_group,
        .axes = {table<gpu::GridAxis>(at.axes), values_.chunked_axis, values_.chunked_count}};
#if defined(__SPIR__)
    // The kernels of one size then share the work of optimising it. SPIR-V has no such mark, so a driver
    // inlines it.
    [[clang::noinline]]
#endif
    run_item<Real, Size>(table<Outline>(at.outline), arguments, table<Round>(at.rounds),
                         table<PackedItem>(at.items), item,
                         slots_.template get_multi_ptr<sycl::access::decorated::yes>());
  }
#endif

 private:
  template <class T>
  [[nodiscard]] const T* table(long long offset) const {
    return reinterpret_cast<const T*>(program_ + offset);
  }

  struct Values {
    Offsets offsets;
    Real in_imag_factor, out_real_factor, out_imag_factor;
    long long lines, first_group, chunked_count;
    int chunked_axis;
  };

  Operand<sycl::access_mode::read, Buffers> in_, in_imag_;
  Operand<sycl::access_mode::read_write, Buffers> out_, out_imag_;
  sycl::local_accessor<device::Pair<Real>> slots_;
  const void* tables_;
  const std::byte* program_;
  Values values_;
};

template <class Kernel, int SubGroup>
struct WithLargeRegisterFile : Kernel {
  using Kernel::Kernel;

  [[nodiscard]] auto get(sycl::ext::oneapi::experimental::properties_tag /*of the kernel*/) const {
    return sycl::ext::oneapi::experimental::properties{
        sycl::ext::oneapi::experimental::sub_group_size<SubGroup>,
        sycl::ext::intel::experimental::grf_size<large_register_file>};
  }
};

namespace {

template <class Real, KernelSize Size, bool Buffers, class Visit>
auto with_registers(int sub_group, const Visit& visit) {
  using Kernel = PassKernel<Real, Size, Buffers>;
  if (sub_group == 0) return visit(std::type_identity<Kernel>{});
  if constexpr (Size == KernelSize::large) {
    if (sub_group != usual_sub_group)
      return visit(std::type_identity<WithLargeRegisterFile<Kernel, usual_sub_group / 2>>{});
  }
  return visit(std::type_identity<WithLargeRegisterFile<Kernel, usual_sub_group>>{});
}

template <bool Buffers, class Visit>
auto with_kernel(precision precision, KernelSize size, int sub_group, const Visit& visit) {
  using enum KernelSize;
  if (precision == precision::f32) {
    return size == small ? with_registers<float, small, Buffers>(sub_group, visit)
                         : with_registers<float, large, Buffers>(sub_group, visit);
  }
  return size == small ? with_registers<double, small, Buffers>(sub_group, visit)
                       : with_registers<double, large, Buffers>(sub_group, visit);
}

}  // namespace

sycl::kernel_id kernel_id(precision precision, KernelSize size, int sub_group) {
  return with_kernel<false>(precision, size, sub_group, []<class Kernel>(std::type_identity<Kernel>) {
    return sycl::get_kernel_id<Kernel>();
  });
}

void enqueue(sycl::handler& group, const TableKernel& pass, const gpu::Launch& launch,
             const Locations& locations, SyclBuffer* output) {
  const std::size_t threads = pass.threads;
  const auto launch_kernel = [&]<class Kernel>(std::type_identity<Kernel>) {
    group.parallel_for(sycl::nd_range<1>(launch.groups * threads, threads),
                       Kernel(group, pass, launch.arguments, locations, output));
  };
  output != nullptr ? with_kernel<true>(pass.precision, pass.size, pass.sub_group, launch_kernel)
                    : with_kernel<false>(pass.precision, pass.size, pass.sub_group, launch_kernel);
}

}  // namespace anyfft::detail::portable
