// mpiexec -n RANKS anyfft-bench-mpi [CASE...]
// Times slabs beside FFTW's MPI transform, with the same boxes and one thread to a rank. FFTW keeps its
// output transposed, which spares it an exchange, and AnyFFT keeps the axes in order.
#include <fftw3-mpi.h>

#include <algorithm>
#include <anyfft/mpi.hpp>
#include <cmath>
#include <complex>
#include <cstdio>
#include <memory>
#include <random>
#include <stdexcept>

#include "verify/reference.hpp"
#include "verify/shapes.hpp"
#include "verify/timing.hpp"

namespace anyfft::bench {
namespace {

constexpr int rounds = 15;

template <class Real>
struct Fftw;
template <>
struct Fftw<double> {
  using Complex = fftw_complex;
  static constexpr auto c2c = fftw_mpi_plan_dft;
  static constexpr auto r2c = fftw_mpi_plan_dft_r2c;
  static constexpr auto execute = fftw_execute;
  static constexpr auto destroy = fftw_destroy_plan;
};
template <>
struct Fftw<float> {
  using Complex = fftwf_complex;
  static constexpr auto c2c = fftwf_mpi_plan_dft;
  static constexpr auto r2c = fftwf_mpi_plan_dft_r2c;
  static constexpr auto execute = fftwf_execute;
  static constexpr auto destroy = fftwf_destroy_plan;
};

double reduced(double value, MPI_Op operation) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
  return value;
}

// All ranks start together, and get the time of the slowest.
template <class Call>
verify::Timer collective_timer(const Call& call) {
  return [timer = verify::host_timer(call)](std::int64_t calls) {
    MPI_Barrier(MPI_COMM_WORLD);
    return reduced(timer(calls), MPI_MAX);
  };
}

// The seconds of AnyFFT and of FFTW.
template <class Real>
std::vector<double> measure(const problem& whole) {
  if (whole.axes.size() != 3 || !whole.batch.empty() || whole.kind == kind::real_backward)
    throw std::invalid_argument("a case is c2c or r2c, with three lengths and no batch");
  const std::array<std::ptrdiff_t, 3> n{whole.axes[0].length, whole.axes[1].length, whole.axes[2].length};
  const bool real = whole.kind != kind::forward;
  const std::ptrdiff_t row = real ? n[2] / 2 + 1 : n[2], pitch = real ? 2 * row : row;
  std::ptrdiff_t planes = 0, first_plane = 0, rows = 0, first_row = 0;
  const std::ptrdiff_t size = 2 * fftw_mpi_local_size_3d_transposed(n[0], n[1], row, MPI_COMM_WORLD, &planes,
                                                                    &first_plane, &rows, &first_row);
  const auto array = [&] {
    return std::unique_ptr<Real[], void (*)(void*)>(static_cast<Real*>(fftw_malloc(size * sizeof(Real))),
                                                    fftw_free);
  };
  const auto in = array(), ours = array(), theirs = array();
  const auto bins = [](const auto& each) {
    return reinterpret_cast<typename Fftw<Real>::Complex*>(each.get());
  };

  const mpi::box space{{first_plane, 0, 0}, {first_plane + planes, n[1], n[2]}, {n[1] * pitch, pitch, 1}};
  const mpi::box spectrum{{0, first_row, 0}, {n[0], first_row + rows, row}};
  const mpi::plan plan(MPI_COMM_WORLD,
                       {whole.precision, whole.kind, {n.begin(), n.end()}, 1, space, spectrum},
                       {.threads = 1});
  const unsigned flags = FFTW_MEASURE | FFTW_MPI_TRANSPOSED_OUT;
  const auto peer =
      real ? Fftw<Real>::r2c(3, n.data(), in.get(), bins(theirs), MPI_COMM_WORLD, flags)
           : Fftw<Real>::c2c(3, n.data(), bins(in), bins(theirs), MPI_COMM_WORLD, FFTW_FORWARD, flags);
  const auto run_ours = [&] {
    plan.execute(static_cast<const void*>(in.get()), static_cast<void*>(ours.get()));
  };
  const auto run_theirs = [&] { Fftw<Real>::execute(peer); };

  std::minstd_rand random(1 + first_plane);
  std::generate_n(in.get(), size, [&] { return static_cast<Real>(random()) * Real{0x1p-30} - 1; });
  run_ours();
  run_theirs();
  double difference = 0, total = 0;
  for (std::ptrdiff_t line = 0; line < n[0] * rows; ++line) {
    const Real *const a = &ours[line * 2 * row], *const b =
                                                     &theirs[(line % rows * n[0] + line / rows) * 2 * row];
    for (std::ptrdiff_t k = 0; k < 2 * row; ++k) {
      difference += (a[k] - b[k]) * (a[k] - b[k]);
      total += b[k] * b[k];
    }
  }
  difference = reduced(difference, MPI_SUM);
  if (!(std::sqrt(difference / reduced(total, MPI_SUM)) <=
        2 * verify::error_bound(whole.precision, {n.begin(), n.end()})))
    throw std::runtime_error("the results differ");

  std::vector<double> seconds =
      verify::best_seconds({collective_timer(run_ours), collective_timer(run_theirs)}, rounds);
  Fftw<Real>::destroy(peer);
  return seconds;
}

}  // namespace
}  // namespace anyfft::bench

int main(int argc, char** argv) {
  using namespace anyfft;
  MPI_Init(&argc, &argv);
  fftw_mpi_init();
  fftwf_mpi_init();
  int rank = 0, status = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::vector<std::string> cases(argv + 1, argv + argc);
  if (cases.empty()) {
    for (const std::string kind : {"c2c,f64,", "r2c,f64,", "c2c,f32,", "r2c,f32,"})
      cases.insert(cases.end(), {kind + "256x256x256", kind + "384x384x384"});
  }
  try {
    for (const std::string& text : cases) {
      const problem whole = verify::parse_shape(text).problem;
      const auto seconds =
          whole.precision == precision::f32 ? bench::measure<float>(whole) : bench::measure<double>(whole);
      if (rank != 0) continue;
      std::printf("%-22s AnyFFT %8.2f ms  FFTW %8.2f ms  speed %.2f\n", text.c_str(), 1e3 * seconds[0],
                  1e3 * seconds[1], seconds[1] / seconds[0]);
      (void)std::fflush(stdout);
    }
  } catch (const std::exception& failure) {
    if (rank == 0) (void)std::fprintf(stderr, "%s\n", failure.what());
    status = 1;
  }
  MPI_Finalize();
  return status;
}
