#include "program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <string_view>
#include <vector>

#include "elf_file.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace anyfft::cli {
namespace {

namespace fs = std::filesystem;
namespace os = detail::os;

// Empty if there is none.
std::string find_executable(const std::string& name) {
  const bool is_path = name.find('/') != std::string::npos;
  for (const std::string_view folder : os::split(is_path ? "." : os::environment("PATH"), ':')) {
    std::error_code missing;
    const fs::path path = is_path ? fs::path(name) : fs::path(folder) / name;
    if (fs::is_regular_file(path, missing) && access(path.c_str(), X_OK) == 0) return path;
  }
  return {};
}

// Asks the program's loader, as ldd does. None of the program's code runs.
std::string loader_listing(std::string loader, std::string path) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return {};
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&streams, ends[1], STDERR_FILENO);
  std::string option = "--list";
  const std::array<char*, 4> words{loader.data(), option.data(), path.data(), nullptr};
  pid_t child = 0;
  const bool started = posix_spawn(&child, loader.c_str(), &streams, nullptr, words.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&streams);
  close(ends[1]);
  std::string listing;
  std::array<char, 4096> chunk{};
  for (ssize_t size = 0; (size = read(ends[0], chunk.data(), chunk.size())) > 0;)
    listing.append(chunk.data(), size);
  close(ends[0]);
  if (started) waitpid(child, nullptr, 0);
  return listing;
}

std::vector<std::string> libraries_in(const std::string& listing) {
  std::vector<std::string> libraries;
  for (const std::string_view line : os::split(listing, '\n')) {
    if (line.starts_with('\t')) libraries.push_back(fs::path(line.substr(1, line.find(' ') - 1)).filename());
  }
  return libraries;
}

std::string obstacle_in_privileges(const std::string& path) {
  const std::string consequence = ", and the loader preloads nothing into a program that gains privileges";
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  if ((status.st_mode & S_ISUID) != 0) return "is set-user-ID" + consequence;
  if ((status.st_mode & S_ISGID) != 0) return "is set-group-ID" + consequence;
  if (getxattr(path.c_str(), "security.capability", nullptr, 0) > 0) return "has capabilities" + consequence;
  return {};
}

std::string obstacle_in_format(const ElfFile& file) {
  if (file.is_32_bit()) return "is a 32-bit program, and AnyFFT is 64-bit";
  if (file.machine() != ElfFile("/proc/self/exe").machine()) return "is for another kind of processor";
  if (file.loader().empty()) return "is statically linked, so no library can be put into it";
  if (file.loader().find("ld-musl") != std::string::npos) return "is built for musl, and AnyFFT for glibc";
  return {};
}

std::string obstacle_in_code(const ElfFile& file) {
  const std::vector<std::string_view> functions = file.functions();
  const auto defines = [&](const std::string& start) {
    return std::ranges::any_of(functions, [&](std::string_view name) { return name.starts_with(start); });
  };
  const std::string consequence = " linked in, so its calls never reach a library";
  for (const std::string prefix : {"fftw_", "fftwf_"}) {
    // FFTW's wisdom names its codelets, so a stripped program still has those names.
    if (defines(prefix + "execute") || defines(prefix + "mpi_mkproblem") ||
        file.has_constant(prefix + "codelet_"))
      return "has FFTW" + consequence;
  }
  if (defines("DftiCompute") || defines("dfti_compute_")) return "has oneMKL's DFT" + consequence;
  return {};
}

// The libraries of the two binary interfaces that ours can call: MPICH's, which others have too, and Open
// MPI's.
bool is_served_mpi(const std::string& library) {
  return library.starts_with("libmpi") && (library.ends_with(".so.12") || library.ends_with(".so.40"));
}

std::string obstacle_in_libraries(const std::vector<std::string>& libraries) {
  const bool serves_mpi = std::ranges::any_of(libraries, is_served_mpi);
  for (const std::string& library : libraries) {
    const std::string stem = library.substr(0, library.find_first_of(".-"));
    const bool is_fftw_mpi = stem == "libfftw3_mpi" || stem == "libfftw3f_mpi";
    if (is_fftw_mpi && !has_mpi_libraries) return "needs " + library + ", and AnyFFT was built without MPI";
    if ((is_fftw_mpi || stem == "libmkl_cdft_core") && !serves_mpi)
      return "needs " + library + " on an MPI that has the binary interface of neither MPICH nor Open MPI";
    if (stem == "libfftw" || stem == "libsfftw" || stem == "libdfftw" || stem == "libcufftw")
      return "needs " + library + ", which has other functions under FFTW 3's names";
  }
  return {};
}

bool has_ilp64_fftw(const std::vector<std::string>& libraries) {
  const auto loads = [&](std::string_view start) {
    return std::ranges::any_of(libraries, [&](const std::string& name) { return name.starts_with(start); });
  };
  const bool is_chosen =
      strcasestr(std::string(os::environment("MKL_INTERFACE_LAYER")).c_str(), "ilp64") != nullptr;
  const bool is_ilp64 =
      loads("libmkl_intel_ilp64") || loads("libmkl_gf_ilp64") || (loads("libmkl_rt") && is_chosen);
  return is_ilp64 && !loads("libfftw3");
}

}  // namespace

Program inspect(const std::string& name) {
  const std::string path = find_executable(name);
  const ElfFile file(path);
  Program program{.binary = file.is_elf() ? path : "", .obstacle = obstacle_in_privileges(path)};
  if (!program.obstacle.empty() || !file.is_elf()) return program;
  program.obstacle = obstacle_in_format(file);
  if (program.obstacle.empty()) program.obstacle = obstacle_in_code(file);
  if (!program.obstacle.empty()) return program;
  // $ORIGIN is the folder of the file itself, not that of a link to it.
  const std::vector<std::string> libraries = libraries_in(loader_listing(file.loader(), fs::canonical(path)));
  program.obstacle = obstacle_in_libraries(libraries);
  program.has_ilp64_fftw = has_ilp64_fftw(libraries);
  return program;
}

}  // namespace anyfft::cli
