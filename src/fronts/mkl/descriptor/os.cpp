#include "fronts/mkl/descriptor/os.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sched.h>

#include <atomic>
#include <cstdlib>
#include <string>
#include <string_view>
#include <thread>

// A weak reference also makes the linker export the function from a program that has oneMKL statically.
extern "C" __attribute__((weak, visibility("default"))) int MKL_Domain_Get_Max_Threads(int domain);

namespace anyfft::detail::descriptor::os {
namespace {

struct Search {
  unsigned long long known_loads;
  unsigned long long loads = 0;  // How many libraries the process has ever loaded.
  std::string path{};
};

int visit(dl_phdr_info* library, std::size_t /*size*/, void* state) {
  auto& search = *static_cast<Search*>(state);
  search.loads = library->dlpi_adds;
  if (search.loads == search.known_loads) return 1;
  const std::string_view path = library->dlpi_name;
  const std::string_view file = path.substr(path.rfind('/') + 1);
  if (!file.starts_with("libmkl_rt") && !file.starts_with("libmkl_intel_lp64") &&
      !file.starts_with("libmkl_intel_ilp64") && !file.starts_with("libanyfft_service")) {
    return 0;
  }
  search.path = path;
  return 1;
}

}  // namespace

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing here sets a variable.
  return value == nullptr ? "" : value;
}

ThreadQuery find_thread_query() {
  if (&MKL_Domain_Get_Max_Threads != nullptr) return &MKL_Domain_Get_Max_Threads;
  static std::atomic<ThreadQuery> found = nullptr;
  static std::atomic<unsigned long long> searched_loads = 0;
  if (const ThreadQuery query = found.load()) return query;

  Search search{searched_loads.load()};
  dl_iterate_phdr(visit, &search);
  if (!search.path.empty()) {
    if (void* library =
            dlopen(search.path.c_str(), RTLD_LAZY | RTLD_NOLOAD)) {  // Kept, so that it stays loaded.
      found = reinterpret_cast<ThreadQuery>(dlsym(library, "MKL_Domain_Get_Max_Threads"));
    }
  }
  if (search.loads != search.known_loads) searched_loads = search.loads;
  return found.load();
}

void* next_definition(const char* name) { return dlsym(RTLD_NEXT, name); }

int usable_cpus() {
  cpu_set_t mask;
  return sched_getaffinity(0, sizeof mask, &mask) == 0
             ? CPU_COUNT(&mask)
             : static_cast<int>(std::thread::hardware_concurrency());
}

}  // namespace anyfft::detail::descriptor::os
