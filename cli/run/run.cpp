// anyfft run: starts a program with AnyFFT's libraries preloaded.
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <stdexcept>

#include "../commands.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "process.hpp"
#include "program.hpp"
#include "report.hpp"

namespace anyfft::cli {
namespace {

namespace fs = std::filesystem;
namespace os = detail::os;

// That of the libanyfft that this command has loaded.
fs::path library_folder() {
  Dl_info library{};
  dladdr(anyfft_version(), &library);
  return fs::canonical(fs::path(library.dli_fname).parent_path());
}

// A preloaded library comes before any RPATH, and stands for every other with its SONAME.
std::vector<std::string> our_preloads(bool ilp64_fftw, bool report) {
  const fs::path folder = library_folder();
  std::vector<std::string> paths{folder / "anyfft/run/libanyfft_redirect.so"};
  if (ilp64_fftw) paths.push_back(folder / "anyfft/mklroot/lib/libanyfft_mkl_rt.so." ANYFFT_SOVERSION);
  for (const std::string front : {"libanyfft_dfti", "libanyfft_fortran_rt"})
    paths.push_back(folder / (front + ".so." ANYFFT_SOVERSION));
  for (const std::string precision : {"libfftw3", "libfftw3f"}) {
    for (const char* part : {"", "_threads", "_omp"})
      paths.push_back(folder / "anyfft/fftw" / (precision + part + ".so.3"));
  }
  if (has_mpi_libraries) {  // These link no MPI, so they do no harm to a program or a child that has none.
    paths.insert(paths.end(),
                 {folder / "anyfft/fftw/libfftw3_mpi.so.3", folder / "anyfft/fftw/libfftw3f_mpi.so.3",
                  folder / "libanyfft_cdft.so." ANYFFT_SOVERSION});
  }
  if (report) paths.push_back(folder / "anyfft/run/libanyfft_tally.so");
  return paths;
}

void check_preloadable(const std::string& path) {
  if (!fs::exists(path)) throw std::runtime_error("anyfft: the installation lacks " + path);
  if (path.find_first_of(" :") != std::string::npos)
    throw std::runtime_error("anyfft: " + path +
                             " cannot be preloaded, since it has a space or a colon in it");
}

// These come before the user's, which may have FFTW or oneMKL among them. They replace those of an outer run.
void preload(std::vector<std::string> paths) {
  std::ranges::for_each(paths, check_preloadable);
  const std::vector<std::string> outer = our_preloads(true, false);
  for (const std::string_view path : os::split(os::environment("LD_PRELOAD"), ':')) {
    if (std::ranges::count(outer, path) == 0) paths.emplace_back(path);
  }
  std::string list;
  for (const std::string& path : paths) list.append(list.empty() ? "" : ":").append(path);
  list.empty() ? unsetenv("LD_PRELOAD") : setenv("LD_PRELOAD", list.c_str(), 1);
}

}  // namespace

int run_program(const Arguments& arguments) {
  char* const* const words = arguments.program;
  if (words[0] == nullptr) throw std::invalid_argument("anyfft run: PROGRAM is required");
  const Program program = inspect(words[0]);
  const Command command{program.binary, words};
  if (!program.obstacle.empty()) {
    std::cerr << "anyfft: " << words[0] << ' ' << program.obstacle << ". It runs without AnyFFT.\n";
    preload({});
    become(command);
  }
  preload(our_preloads(program.has_ilp64_fftw, arguments.report));
  if (!arguments.report) become(command);
  const run::Tally& tally = share_tally();
  supervise(command, [&] { print_report(tally, std::cerr); });
}

}  // namespace anyfft::cli
