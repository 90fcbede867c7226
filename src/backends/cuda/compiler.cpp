#include "backends/cuda/compiler.hpp"

#include <anyfft/error.hpp>
#include <memory>
#include <span>
#include <utility>

#include "kernel_headers.hpp"
#include "os/cuda_driver.hpp"
#include "os/os.hpp"

namespace anyfft::detail::cuda {
namespace {

std::string text(const std::string& value) { return value; }
std::string text(long long value) { return std::to_string(value); }

// An aggregate's initialiser.
template <class... Values>
std::string braced(const Values&... values) {
  std::string result = "{";
  ((result += text(values) + ","), ...);
  return result + "}";
}

template <class Enum>
std::string enumerator(const char* type, Enum value) {
  return type + ("(" + text(static_cast<int>(value)) + ")");
}

std::string initialiser(const gpu::Side& side) {
  return braced(enumerator("Format", side.format), side.stride, side.row_stride, side.line_stride,
                side.spacing, side.bins_of, side.period, side.chirped, side.twiddled, side.unscaled);
}

std::string initialiser(const device::Item& item) {
  return braced(item.slot, item.entry, item.line, item.row, item.point, item.sent);
}

std::string initialiser(const device::Step& step) {
  std::string loops;
  for (const auto& [extent, stride] : std::span(step.loops, step.loop_count)) {
    loops += braced(extent, initialiser(stride)) + ",";
  }
  return braced(step.radix, enumerator("device::Butterfly", step.butterfly),
                enumerator("device::Twiddles", step.twiddles), step.items, step.held, step.slot_stride,
                step.point_stride, step.table, step.table_pitch, step.zero_slot, step.loop_count,
                "{" + loops + "}", initialiser(step.member), step.share, step.sent_stride);
}

void* open_nvrtc(int driver_version) {
  for (int major = driver_version / 1000; major >= 12; --major) {
    if (void* library = os::open_library(("libnvrtc.so." + std::to_string(major)).c_str())) return library;
  }
  throw error(errc::unavailable, "engine",
              "cuda needs NVRTC, version 12 or later and no newer than the driver's CUDA " +
                  std::to_string(driver_version / 1000) + ", but no such libnvrtc.so is on the library path");
}

}  // namespace

std::string kernel_source(const gpu::Shape& shape, int real_bytes) {
  std::string steps;
  for (const device::Step& step : std::span(shape.steps, shape.step_count)) steps += initialiser(step) + ",";
  return std::string("#define ANYFFT_REAL ") + (real_bytes == 4 ? "float" : "double") +
         "\n#define ANYFFT_POSITION " + (shape.wide ? "unsigned long long" : "unsigned") +
         "\n#define ANYFFT_STEPS " + text(shape.step_count) + "\n#define ANYFFT_SHAPE " +
         braced(shape.threads, shape.resident, shape.lines, shape.grid_axes, shape.wide, shape.line_origin,
                initialiser(shape.in), initialiser(shape.out), shape.root_order, shape.fine_bits,
                shape.coarse_table, shape.twiddle_slot, shape.chirp_table, shape.spectrum_pitch,
                shape.step_count, "{" + steps + "}", shape.cluster, shape.ahead, shape.range, shape.gathered,
                shape.line_pitch) +
         "\n#include \"backends/cuda/kernel.cuh\"\n";
}

Compiler::Compiler(int driver_version) {
  const Symbols find{open_nvrtc(driver_version), "NVRTC"};
  int (*version)(int*, int*) = nullptr;
  find(version, "nvrtcVersion");
  find(create_, "nvrtcCreateProgram");
  find(destroy_, "nvrtcDestroyProgram");
  find(compile_, "nvrtcCompileProgram");
  find(log_size_, "nvrtcGetProgramLogSize");
  find(log_, "nvrtcGetProgramLog");
  find(cubin_size_, "nvrtcGetCUBINSize");
  find(cubin_, "nvrtcGetCUBIN");
  int major = 0, minor = 0;
  version(&major, &minor);
  has_clusters_ = std::pair(major, minor) >= std::pair(12, 1);
  options_ = {"--std=c++17", "--device-as-default-execution-space"};
  if (std::pair(major, minor) >= std::pair(12, 4)) {
    options_.push_back("--minimal");          // A tenth quicker.
    options_.push_back("--split-compile=8");  // Optimises the steps side by side.
  }
  if (std::pair(major, minor) >= std::pair(12, 9)) options_.push_back("--no-cache");  // We keep our own.
  identity_ = "nvrtc " + text(major) + "." + text(minor) + " " + kernel_headers_digest;
  for (const char* option : options_) identity_.append(" ").append(option);
}

std::string Compiler::compile(const std::string& source, int architecture) const {
  Program program = nullptr;
  if (create_(&program, source.c_str(), "pass.cu", static_cast<int>(kernel_header_names.size()),
              kernel_header_texts.data(), kernel_header_names.data()) != 0) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<Program, int (*)(Program*)> owner(&program, destroy_);
  const auto read = [&](auto* get_size, auto* get) {
    std::size_t size = 0;
    get_size(program, &size);
    std::string result(size, '\0');
    get(program, result.data());
    return result;
  };
  const std::string target = "--gpu-architecture=sm_" + text(architecture);
  std::vector options = options_;
  options.push_back(target.c_str());
  if (compile_(program, static_cast<int>(options.size()), options.data()) != 0) {
    throw error(
        errc::unsupported, "device",
        "NVRTC could not compile for sm_" + text(architecture) + ": " + read(log_size_, log_).c_str());
  }
  return read(cubin_size_, cubin_);
}

}  // namespace anyfft::detail::cuda
