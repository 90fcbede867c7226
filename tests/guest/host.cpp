#include "guest/host.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string_view>
#include <utility>

namespace anyfft::guest {
namespace {

int pretended_cpus = 0;
thread_local int started_threads = 0;
std::atomic<long> yield_count = 0;
const std::filesystem::path* cgroup_root = nullptr;

template <class Function>
Function* libcs(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

extern "C" {

int sched_getaffinity(pid_t thread, std::size_t bytes, cpu_set_t* cpus) noexcept {
  if (pretended_cpus == 0) return libcs<int(pid_t, std::size_t, cpu_set_t*)>(__func__)(thread, bytes, cpus);
  CPU_ZERO_S(bytes, cpus);
  for (int cpu = 0; cpu < pretended_cpus; ++cpu) CPU_SET_S(cpu, bytes, cpus);
  return 0;
}

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*),
                   void* argument) noexcept {
  using Create = int(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*);
  const int failure = libcs<Create>(__func__)(thread, attributes, body, argument);
  if (failure == 0) ++started_threads;
  return failure;
}

int sched_yield() noexcept {
  ++yield_count;
  return libcs<int()>(__func__)();
}

std::FILE* fopen(const char* path, const char* mode) {
  auto* const open = libcs<std::FILE*(const char*, const char*)>(__func__);
  const std::string_view name = path;
  if (name != "/proc/self/cgroup" && name != "/proc/self/mountinfo") return open(path, mode);
  return open(cgroup_root != nullptr ? (*cgroup_root / name.substr(1)).c_str() : "/dev/null", mode);
}
}

void pretend_cpus(int count) { pretended_cpus = count; }

int threads_started_by(const std::function<void()>& body) {
  const int before = started_threads;
  body();
  return started_threads - before;
}

long yields() { return yield_count; }

Cgroups::Cgroups(Version version, std::string top) : version_(version), top_(std::move(top)) {
  std::string root = std::filesystem::temp_directory_path() / "anyfft-cgroups-XXXXXX";
  root_ = mkdtemp(root.data());
  cgroup_root = &root_;

  std::filesystem::create_directories(root_ / "proc/self");
  std::ofstream memberships(root_ / "proc/self/cgroup"), mounts(root_ / "proc/self/mountinfo");
  const auto mount = [&](const std::string& folder, const std::string& type, const std::string& options) {
    mounts << "36 27 0:32 " << top_ << " " << root << "/" << folder << " rw,relatime shared:9 - " << type
           << " " << type << " " << options << "\n";
  };
  mount("disk", "ext4", "rw");
  mount("unified", "cgroup2", "rw,nsdelegate");
  if (version == v1) {  // Beside a hierarchy of version 2 that has no controllers.
    mount("cpuset", "cgroup", "rw,cpuset");
    mount("cpu", "cgroup", "rw,cpu,cpuacct");
    mount("memory", "cgroup", "rw,memory");
    memberships << "5:memory:/batch/job\n4:cpuset:/other\n3:cpu,cpuacct:/batch/job\n0::/other\n";
  } else {
    memberships << "0::/batch/job\n";
  }

  for (const std::string group : {"/batch", "/batch/job"}) {
    if (!group.starts_with(top_)) continue;
    write("cpu", group, version == v1 ? "cpu.cfs_quota_us" : "cpu.max", version == v1 ? "-1" : "max 100000");
    write("cpu", group, "cpu.cfs_period_us", "100000");
    write("memory", group, version == v1 ? "memory.limit_in_bytes" : "memory.max",
          version == v1 ? "9223372036854771712" : "max");
  }
}

Cgroups::~Cgroups() {
  cgroup_root = nullptr;
  std::filesystem::remove_all(root_);
}

void Cgroups::set_cpu_quota(const std::string& group, long quota) const {
  if (version_ == v1) return write("cpu", group, "cpu.cfs_quota_us", std::to_string(quota));
  write("cpu", group, "cpu.max", std::to_string(quota) + " 100000");
}

void Cgroups::set_memory_limit(const std::string& group, long bytes) const {
  write("memory", group, version_ == v1 ? "memory.limit_in_bytes" : "memory.max", std::to_string(bytes));
}

void Cgroups::set_memory_use(const std::string& group, long bytes, long cached_file_bytes) const {
  write("memory", group, version_ == v1 ? "memory.usage_in_bytes" : "memory.current", std::to_string(bytes));
  const std::string name = version_ == v1 ? "inactive_file 0\ntotal_inactive_file " : "inactive_file ";
  write("memory", group, "memory.stat", "active_anon 4096\n" + name + std::to_string(cached_file_bytes));
}

void Cgroups::write(const std::string& controller, const std::string& group, const std::string& file,
                    const std::string& text) const {
  const std::filesystem::path folder = root_ / (version_ == v1 ? controller : "unified") /
                                       std::filesystem::path(group).lexically_relative(top_);
  std::filesystem::create_directories(folder);
  std::ofstream(folder / file) << text << "\n";
}

}  // namespace anyfft::guest
