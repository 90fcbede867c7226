// mpiexec -n RANKS anyfft-bench-mpi [--natural] [CASE...]
// Times one call of FFTW's MPI interface on AnyFFT and on FFTW, with one thread to a rank. The spectrum is
// transposed, which spares an exchange, unless --natural comes before the case.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <memory>
#include <random>

#include "mpi/fftw_libraries.hpp"
#include "timing.hpp"
#include "verify/reference.hpp"
#include "verify/shapes.hpp"

namespace anyfft::bench {
namespace {

using verify::FftwLibrary;
using Size = std::ptrdiff_t;
using Sizes = std::vector<Size>;

constexpr int rounds = 15;

// Of one rank, in reals.
struct Counts {
  Size room, output;
};

Counts counts_of(const problem& whole, Sizes n, bool transposed) {
  Size first = 0, second = 0, start = 0;
  if (whole.kind != kind::forward) n.back() = n.back() / 2 + 1;
  if (n.size() == 1) {
    const Size room =
        fftw_mpi_local_size_1d(n[0], MPI_COMM_WORLD, FFTW_FORWARD, 0, &first, &start, &second, &start);
    return {2 * room, 2 * second};
  }
  const Size room = fftw_mpi_local_size_transposed(static_cast<int>(n.size()), n.data(), MPI_COMM_WORLD,
                                                   &first, &start, &second, &start);
  transposed ? n[1] = second : n[0] = first;
  Size output = 2;
  for (const Size length : n) output *= length;
  return {2 * room, output};
}

// FFTW takes minutes to plan the largest grids, so its wisdom is kept from run to run.
std::string wisdom_file(const FftwLibrary& library) {
  return std::string(ANYFFT_WISDOM) + (library.single ? "-f32" : "-f64");
}

void recall_wisdom(const FftwLibrary& library) {
  CALL(mpi_init)();
  CALL(import_wisdom_from_filename)(wisdom_file(library).c_str());
}

void keep_wisdom(const FftwLibrary& library, bool writes) {
  CALL(mpi_gather_wisdom)(MPI_COMM_WORLD);
  if (writes) CALL(export_wisdom_to_filename)(wisdom_file(library).c_str());
}

std::shared_ptr<fftw_plan_s> make_plan(const FftwLibrary& library, const problem& whole, const Sizes& n,
                                       void* in, void* out, bool transposed) {
  const int rank = static_cast<int>(n.size());
  const unsigned flags = FFTW_MEASURE | (transposed && rank > 1 ? FFTW_MPI_TRANSPOSED_OUT : 0);
  auto* const bins = static_cast<fftw_complex*>(out);
  const fftw_plan plan =
      whole.kind == kind::forward
          ? CALL(mpi_plan_dft)(rank, n.data(), static_cast<fftw_complex*>(in), bins, MPI_COMM_WORLD,
                               FFTW_FORWARD, flags)
          : CALL(mpi_plan_dft_r2c)(rank, n.data(), static_cast<double*>(in), bins, MPI_COMM_WORLD, flags);
  if (plan == nullptr) throw std::invalid_argument("there is no plan for this case");
  return {plan, CALL(destroy_plan)};
}

// The seconds of AnyFFT and of FFTW.
template <class Real>
std::vector<double> measure(const problem& whole, bool transposed) {
  if (!whole.batch.empty() || (whole.kind != kind::forward && whole.kind != kind::real_forward))
    throw std::invalid_argument("a case is c2c or r2c, with no batch");
  const Sizes n = verify::lengths_of(whole);
  const Counts counts = counts_of(whole, n, transposed);
  const auto array = [&] {
    return std::shared_ptr<Real[]>(static_cast<Real*>(fftw_malloc(counts.room * sizeof(Real))), fftw_free);
  };
  const auto out = array(), in = whole.placement == placement::in_place ? out : array();

  std::vector<verify::Timer> timers;
  std::vector<Real> ours;
  for (const bool is_ours : {true, false}) {
    const FftwLibrary library{is_ours, sizeof(Real) == sizeof(float)};
    const auto run = [plan = make_plan(library, whole, n, in.get(), out.get(), transposed),
                      execute = CALL(execute)] { execute(plan.get()); };
    std::generate_n(in.get(), counts.room, [random = std::minstd_rand(counts.room)]() mutable {
      return static_cast<Real>(random()) * Real{0x1p-30} - 1;
    });
    run();
    if (is_ours) ours.assign(out.get(), out.get() + counts.output);
    timers.push_back(collective_timer(run));
  }
  double difference = 0, total = 0;
  for (Size i = 0; i < counts.output; ++i) {
    difference += (ours[i] - out[i]) * (ours[i] - out[i]);
    total += out[i] * out[i];
  }
  difference = reduced(difference, MPI_SUM);
  if (!(std::sqrt(difference / reduced(total, MPI_SUM)) <= 2 * verify::error_bound(whole.precision, n)))
    throw std::runtime_error("the results differ");
  return verify::best_seconds(timers, rounds);
}

void run_cases(const std::vector<std::string>& words, bool is_first_rank) {
  for (const bool single : {false, true}) recall_wisdom({false, single});
  bool transposed = true;
  double log_sum = 0, least = HUGE_VAL, count = 0;
  for (const std::string& word : words) {
    if (word == "--natural") {
      transposed = false;
      continue;
    }
    const problem whole = verify::parse_shape(word).problem;
    const bool single = whole.precision == precision::f32;
    const auto seconds = (single ? measure<float> : measure<double>)(whole, transposed);
    keep_wisdom({false, single}, is_first_rank);
    const double speed = seconds[1] / seconds[0];
    log_sum += std::log(speed);
    least = std::min(least, speed);
    ++count;
    if (!is_first_rank) continue;
    std::printf("%-30s %-10s AnyFFT %9.3f ms  FFTW %9.3f ms  speed %.2f\n", word.c_str(),
                transposed ? "transposed" : "natural", 1e3 * seconds[0], 1e3 * seconds[1], speed);
    (void)std::fflush(stdout);
  }
  if (is_first_rank) std::printf("mean speed %.2f, least %.2f\n", std::exp(log_sum / count), least);
}

}  // namespace
}  // namespace anyfft::bench

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0, status = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  try {
    std::vector<std::string> words(argv + 1, argv + argc);
    if (words.empty() || words.back() == "--natural") {
      for (const char* grid : {"64x64x64", "96x96x96", "128x128x128", "192x192x192", "256x256x256",
                               "384x384x384", "512x512x512"}) {
        for (const std::string kind : {"c2c,f64,", "r2c,f64,", "c2c,f32,", "r2c,f32,"})
          words.push_back(kind + grid);
      }
    }
    anyfft::bench::run_cases(words, rank == 0);
  } catch (const std::exception& failure) {
    if (rank == 0) (void)std::fprintf(stderr, "%s\n", failure.what());
    status = 1;
  }
  MPI_Finalize();
  return status;
}
