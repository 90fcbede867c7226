// anyfft info: what works on this machine, and why the rest does not.
#ifndef _WIN32
#include <dlfcn.h>
#endif

#include <anyfft/detail/sycl_inventory.hpp>
#include <anyfft/error.hpp>
#include <filesystem>
#include <iterator>
#include <sstream>

#include "commands.hpp"
#include "json.hpp"
#include "verify/cuda.hpp"

namespace anyfft::cli {
namespace {

Json status(const std::string& why_not) {
  return why_not.empty() ? Json{{"available", true}} : Json{{"available", false}, {"reason", why_not}};
}

// Only a plan shows that the driver, the device and the compiler all agree.
std::string why_no_plan(int device) try {
  const plan trial(dense(precision::f32, kind::forward, {2}), {.engine = engine::cuda, .device = device});
  return {};
} catch (const error& refusal) {
  return std::string(refusal.reason());
}

Json cuda_device(const verify::Library& driver, int ordinal) {
  constexpr int major_attribute = 75, minor_attribute = 76;
  std::array<char, 256> name{};
  int major = 0, minor = 0;
  std::size_t bytes = 0;
  driver("cuDeviceGetName", name.data(), static_cast<int>(name.size()), ordinal);
  driver("cuDeviceGetAttribute", &major, major_attribute, ordinal);
  driver("cuDeviceGetAttribute", &minor, minor_attribute, ordinal);
  driver("cuDeviceTotalMem_v2", &bytes, ordinal);
  Json device{{"name", name.data()},
              {"compute_capability", std::to_string(major) + "." + std::to_string(minor)},
              {"memory_bytes", bytes}};
  device.update(status(why_no_plan(ordinal)));
  return device;
}

Json cuda_devices() try {
  const verify::Library driver(detail::cuda::open_driver());
  int count = 0;
  driver("cuDeviceGetCount", &count);
  Json devices = Json::array();
  for (int ordinal = 0; ordinal < count; ++ordinal) devices.push_back(cuda_device(driver, ordinal));
  return devices;
} catch (const error&) {
  return Json::array();  // The engine's status says why.
}

Json cuda_engine() {
  Json engine = status(why_no_plan(0));
  engine["devices"] = cuda_devices();
  return engine;
}

#ifdef _WIN32
Json mpi_library() { return status("it is for Linux only"); }

Json sycl_library() {
  Json report = status("it is for Linux only");
  report["devices"] = Json::array();
  return report;
}
#else
void* open_library(const std::string& name) {
  return dlopen(("libanyfft_" + name + ".so." ANYFFT_SOVERSION).c_str(), RTLD_LAZY);
}

Json mpi_library() { return status(open_library("mpi") != nullptr ? "" : dlerror()); }

Json sycl_library() {
  void* const library = open_library("sycl");
  void* const inventory = library != nullptr ? dlsym(library, "anyfft_detail_sycl_inventory") : nullptr;
  std::string why_not = inventory != nullptr ? "" : dlerror();
  std::vector<detail::SyclEntry> devices;
  try {
    if (inventory != nullptr) reinterpret_cast<decltype(&anyfft_detail_sycl_inventory)>(inventory)(devices);
  } catch (const std::exception& failure) {
    why_not = failure.what();
  }
  Json report = status(why_not);
  report["devices"] = Json::array();
  for (const detail::SyclEntry& each : devices) {
    Json device{{"name", each.name}, {"engine", name(each.engine)}, {"double_precision", each.fp64}};
    device.update(status(each.why_no_plan));
    report["devices"].push_back(device);
  }
  return report;
}
#endif

Json kernel_cache(const std::string& directory) {
  std::uintmax_t kernels = 0, bytes = 0;
  std::error_code failure, no_size;
  for (std::filesystem::recursive_directory_iterator file(directory, failure), end; !failure && file != end;
       file.increment(failure)) {
    if (file.depth() > 0) file.disable_recursion_pending();
    const std::uintmax_t size = file->file_size(no_size);
    if (no_size || file->path().extension() != ".anyfft-kernel") continue;
    ++kernels;
    bytes += size;
  }
  return {
      {"directory", directory.empty() ? Json() : Json(directory)}, {"kernels", kernels}, {"bytes", bytes}};
}

std::string words(const Json& value) {
  if (value.is_string()) return value;
  if (value.is_boolean()) return value ? "yes" : "no";
  if (value.empty()) return "none";
  if (!value.is_array()) return value.dump();
  std::string list;
  for (const Json& each : value) list += (list.empty() ? "" : ", ") + words(each);
  return list;
}

void print_tree(const Json& tree, const std::string& indent) {
  for (const auto& [key, value] : tree.items()) {
    const bool branch = value.is_object() || (value.is_array() && !value.empty() && value[0].is_object());
    std::string label = key;
    std::ranges::replace(label, '_', ' ');
    std::cout << indent << label << (branch ? ":" : ": " + words(value)) << '\n';
    if (branch) print_tree(value, indent + "  ");
  }
}

}  // namespace

anyfft_host host() {
  anyfft_host found = ANYFFT_HOST_INIT;
  if (anyfft_describe_host(&found) != ANYFFT_OK) throw std::runtime_error(anyfft_error_message());
  return found;
}

int info(const Arguments& arguments) {
  const anyfft_host found = host();
  std::istringstream names(found.instruction_sets);
  const std::vector<std::string> instruction_sets(std::istream_iterator<std::string>(names), {});
  const Json report{{"version", ANYFFT_VERSION},
                    {"cpu",
                     {{"instruction_sets", instruction_sets},
                      {"threads", found.threads},
                      {"memory_bytes", found.memory_bytes}}},
                    {"cuda", cuda_engine()},
                    {"sycl", sycl_library()},
                    {"mpi", mpi_library()},
                    {"kernel_cache", kernel_cache(found.kernel_cache)}};
  arguments.json ? print(report) : print_tree(report, "");
  return 0;
}

}  // namespace anyfft::cli
