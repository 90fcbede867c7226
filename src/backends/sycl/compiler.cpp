#include "backends/sycl/compiler.hpp"

#include <anyfft/error.hpp>
#include <bit>
#include <span>
#include <vector>

namespace anyfft::detail::portable {
namespace {

namespace experimental = sycl::ext::oneapi::experimental;
using experimental::source_language;

// The compiler keeps the headers in memory, as if they were here.
constexpr const char* header_folder = "/anyfft-kernel/";

// With DPC++'s runtime packages alone, there are no headers and no device libraries.
std::vector<std::string> compiler_options() {
  return {"-std=c++17",
          "-w",
          std::string("-I") + header_folder,
          "-nostdinc",
          "-fno-sycl-device-lib=all",
          "-fno-sycl-instrument-device-code",
          "-ffp-model=precise",
          "-ffp-contract=fast",
          "-fno-math-errno",
          "-fno-sycl-dead-args-optimization",
          "-fno-slp-vectorize"};
}

sycl::kernel load(const sycl::queue& queue, const std::string& spirv, RegisterMode mode) try {
  const std::span bytes = std::as_bytes(std::span(spirv));
  auto bundle = experimental::create_kernel_bundle_from_source(queue.get_context(), source_language::spirv,
                                                               std::vector(bytes.begin(), bytes.end()));
  experimental::build_options options;
  if (mode.is_large && queue.get_device().is_gpu()) options.add("-ze-opt-large-register-file");
  return experimental::build(bundle, std::vector{queue.get_device()}, experimental::properties{options})
      .ext_oneapi_get_kernel("__sycl_kernel_anyfft_pass");
} catch (const sycl::exception& failure) {
  throw error(errc::device_failure, "queue",
              std::string("its device could not compile a kernel: ") + failure.what());
}

}  // namespace

bool has_kernel_compiler(const sycl::device& device) {
  sycl::device asked = device;  // The question is not a const member.
  return asked.ext_oneapi_can_build(source_language::spirv) &&
         asked.ext_oneapi_can_compile(source_language::sycl);
}

std::string kernel_compiler_identity() {
  std::string identity = "dpc++ " + std::to_string(__SYCL_COMPILER_VERSION);
  for (const std::string& option : compiler_options()) identity.append(" ").append(option);
  return identity;
}

std::string compile_to_spirv(const sycl::queue& queue, const std::string& source,
                             const gpu::Headers& headers) try {
  experimental::include_files files;
  for (std::size_t i = 0; i < headers.names.size(); ++i)
    files.add(header_folder + std::string(headers.names[i]), headers.texts[i]);
  auto bundle = experimental::create_kernel_bundle_from_source(queue.get_context(), source_language::sycl,
                                                               source, experimental::properties{files});
  const auto object =
      experimental::compile(bundle, std::vector{queue.get_device()},
                            experimental::properties{experimental::build_options{compiler_options()}});
  const auto spirv = object.begin()->ext_oneapi_get_backend_content_view<sycl::bundle_state::executable>();
  return {reinterpret_cast<const char*>(spirv.data()), spirv.size()};
} catch (const sycl::exception& failure) {
  throw error(errc::unsupported, "device", std::string("SYCL's kernel compiler failed: ") + failure.what());
}

CompiledKernel::CompiledKernel(const sycl::queue& queue, const std::string& spirv, const gpu::Shape& shape,
                               RegisterMode mode)
    : kernel_(load(queue, spirv, mode)),
      threads_(shape.threads),
      argument_bytes_(offsetof(gpu::Arguments<>, axes) + shape.grid_axes * sizeof(gpu::GridAxis)) {}

void CompiledKernel::enqueue(sycl::handler& group, const gpu::Launch& launch,
                             const Locations& locations) const {
  gpu::Arguments<> arguments = launch.arguments;
  // Gives the kernel an array, and returns how far into it the launch starts.
  const auto set_array = [&]<sycl::access_mode Mode>(int index, sycl::mode_tag_t<Mode> mode) -> void* {
    const auto [buffer, bytes] = locations.at(index);
    if (buffer == nullptr) {
      group.set_arg(1 + index, std::bit_cast<std::byte*>(bytes));
      return nullptr;
    }
    group.set_arg(1 + index, sycl::accessor(*buffer, group, mode));
    return std::bit_cast<void*>(bytes);
  };
  arguments.in = set_array(0, sycl::read_only);
  arguments.in_imag = set_array(1, sycl::read_only);
  arguments.out = set_array(2, sycl::read_write);
  arguments.out_imag = set_array(3, sycl::read_write);
  group.set_arg(0, experimental::raw_kernel_arg(&arguments, argument_bytes_));
  group.parallel_for(sycl::nd_range<1>(launch.groups * threads_, threads_), kernel_);
}

}  // namespace anyfft::detail::portable
