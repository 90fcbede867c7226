// The first half of .ci/check-intel. Usage: write_spirv FOLDER DEVICE [SHAPE...]
// Plans each shape for that Intel GPU, and writes its kernels to the folder as SPIR-V. With no shape, it
// writes the table-driven kernels. It prints a line for each kernel: its file, its register file, the shape
// and the pass.
#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>
#include <span>

#include "backends/sycl/compiler.hpp"
#include "backends/sycl/tables/kernels.hpp"
#include "gpu/intel_profiles.hpp"
#include "sycl/stand_in.hpp"
#include "verify/shapes.hpp"

namespace anyfft::verify {
namespace {

namespace gpu = detail::gpu;
using Folder = std::filesystem::path;

// Equal kernels get one file.
std::string write(const Folder& folder, std::span<const std::byte> spirv) {
  const std::string_view bytes(reinterpret_cast<const char*>(spirv.data()), spirv.size());
  const Folder file = folder / (std::to_string(std::hash<std::string_view>{}(bytes)) + ".spv");
  if (!(std::ofstream(file, std::ios::binary) << bytes))
    throw std::runtime_error("could not write " + file.string());
  return file.string();
}

class Writer final : public StandIn {
 public:
  Writer(const portable::Capabilities& capabilities, Folder folder)
      : StandIn(capabilities), folder_(std::move(folder)) {}

  void start(const Shape& shape) {
    shape_ = shape.text;
    printed_.clear();
  }

 private:
  struct Written final : gpu::Kernel {
    std::string file, pass;
  };

  [[nodiscard]] std::string compiler_identity() const override {
    return portable::kernel_compiler_identity();
  }
  [[nodiscard]] std::string compile(const std::string& source, const gpu::Headers& headers) const override {
    return portable::compile_to_spirv(queue_, source, headers);
  }
  [[nodiscard]] std::shared_ptr<const gpu::Kernel> load(const std::string& binary,
                                                        const gpu::Pass& pass) const override {
    const auto kernel = std::make_shared<Written>();
    kernel->file =
        write(folder_, std::as_bytes(std::span(binary))) +
        (portable::register_mode(capabilities.core, pass.registers).is_large ? "\tlarge" : "\tsmall");
    kernel->pass = "radices";
    for (const auto& stage : std::span(pass.shape.stages, pass.shape.stage_count))
      kernel->pass += " " + std::to_string(stage.radix);
    kernel->pass += " on " + std::to_string(pass.shape.threads) + " threads of " +
                    std::to_string(pass.registers) + " registers";
    return kernel;
  }
  void launch(const gpu::Kernel& kernel, const gpu::Launch& launch) override {
    const auto& written = static_cast<const Written&>(kernel);
    if (printed_.insert(launch.pass).second)
      std::cout << written.file << '\t' << shape_ << '\t' << written.pass << '\n' << std::flush;
  }

  sycl::queue queue_;
  Folder folder_;
  std::string shape_;
  std::set<std::size_t> printed_;
};

void print_table_kernels(const Folder& folder, const portable::Capabilities& device) {
  using enum portable::KernelSize;
  const sycl::queue queue;
  for (const precision precision : {precision::f32, precision::f64}) {
    if (precision == precision::f64 && !device.fp64) continue;
    for (const portable::KernelSize size : {small, large}) {
      const auto bundle = sycl::get_kernel_bundle<sycl::bundle_state::input>(
          queue.get_context(),
          {portable::kernel_id(precision, size, portable::table_sub_group(device.core, size))});
      std::cout << write(
                       folder,
                       bundle.begin()->ext_oneapi_get_backend_content_view<sycl::bundle_state::executable>())
                << "\t" << (device.core.has_large_register_file ? "large" : "small") << "\ttable-driven,"
                << (precision == precision::f32 ? "f32" : "f64")
                << (size == small ? "\tradices to 16\n" : "\tradices to 31\n");
    }
  }
}

void run(std::span<char*> arguments) {
  if (arguments.size() < 2) throw std::invalid_argument("Usage: write_spirv FOLDER DEVICE [SHAPE...]");
  const portable::Capabilities device = intel_profile(arguments[1]);
  if (arguments.size() == 2) print_table_kernels(arguments[0], device);
  const auto writer = std::make_shared<Writer>(device, arguments[0]);
  for (const char* text : arguments.subspan(2)) {
    const Shape shape = parse_shape(text);
    writer->start(shape);
    if (shape.problem.precision == precision::f32 || device.fp64) rehearse(shape.problem, writer);
  }
}

}  // namespace
}  // namespace anyfft::verify

int main(int argc, char** argv) try {
  anyfft::verify::run(std::span(argv + 1, argc - 1));
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
