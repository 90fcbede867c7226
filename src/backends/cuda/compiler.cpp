#include "backends/cuda/compiler.hpp"

#include <anyfft/error.hpp>
#include <memory>
#include <utility>

#include "os/cuda_driver.hpp"
#include "os/os.hpp"

namespace anyfft::detail::cuda {
namespace {

void* open_nvrtc(int driver_version) {
  for (int major = driver_version / 1000; major >= 12; --major) {
    if (void* library = os::open_library(nvrtc_file(major).c_str())) return library;
  }
  throw error(errc::unavailable, "engine",
              "cuda needs NVRTC, version 12 or later and no newer than the driver's CUDA " +
                  std::to_string(driver_version / 1000) + ", such as " + nvrtc_file(driver_version / 1000) +
                  ", but none is on the library path");
}

}  // namespace

std::string kernel_source(const gpu::Pass& pass, int real_bytes) {
  return gpu::kernel_definitions(pass, real_bytes) + "#include \"backends/cuda/kernel.cuh\"\n";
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
    options_.push_back("--split-compile=8");  // Optimises the stages side by side.
  }
  if (std::pair(major, minor) >= std::pair(12, 9)) options_.push_back("--no-cache");  // We keep our own.
  identity_ = "nvrtc " + std::to_string(major) + "." + std::to_string(minor);
  for (const char* option : options_) identity_.append(" ").append(option);
}

std::string Compiler::compile(const std::string& source, int architecture,
                              const gpu::Headers& headers) const {
  Program program = nullptr;
  if (create_(&program, source.c_str(), "pass.cu", static_cast<int>(headers.names.size()),
              headers.texts.data(), headers.names.data()) != 0) {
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
  const std::string target = "--gpu-architecture=sm_" + std::to_string(architecture);
  std::vector options = options_;
  options.push_back(target.c_str());
  if (compile_(program, static_cast<int>(options.size()), options.data()) != 0) {
    throw error(errc::unsupported, "device",
                "NVRTC could not compile for sm_" + std::to_string(architecture) + ": " +
                    read(log_size_, log_).c_str());
  }
  return read(cubin_size_, cubin_);
}

}  // namespace anyfft::detail::cuda
