// The host as the libraries see it. This program defines a few of libc's functions, to show them another
// machine and to count what they do. Unless a test sets some up, the process is in no cgroup.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace anyfft::guest {

// From now on every thread's affinity mask seems to have this many.
void pretend_cpus(int count);

// How many threads the calling thread starts in `body`.
int threads_started_by(const std::function<void()>& body);

// How often any thread has offered its core to others.
long yields();

// The process is in the group "batch/job", which is made of files in a temporary folder.
class Cgroups {
 public:
  enum Version : int { v1 = 1, v2 = 2 };

  // As in a container, the mounts may show only the part of the hierarchy from `top` down.
  explicit Cgroups(Version version, std::string top = "/");
  Cgroups(const Cgroups&) = delete;
  Cgroups& operator=(const Cgroups&) = delete;
  ~Cgroups();

  // In the units of a period of 100,000.
  void set_cpu_quota(const std::string& group, long quota) const;
  void set_memory_limit(const std::string& group, long bytes) const;
  // `bytes` includes the cached files.
  void set_memory_use(const std::string& group, long bytes, long cached_file_bytes) const;

 private:
  void write(const std::string& controller, const std::string& group, const std::string& file,
             const std::string& text) const;

  Version version_;
  std::string top_;
  std::filesystem::path root_;
};

}  // namespace anyfft::guest
