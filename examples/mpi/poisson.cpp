// Solves Poisson's equation, laplacian(u) = f, in a periodic box that is cut into slabs, and compares the
// answer with the known one. Run it with mpiexec on any number of ranks.
#include <mpi.h>

#include <algorithm>
#include <anyfft/mpi.hpp>
#include <cmath>
#include <complex>
#include <cstdio>
#include <numbers>
#include <vector>

namespace {

// The box has sides of 2 pi.
constexpr std::int64_t nx = 48, ny = 44, nz = 52;

struct Point {
  double x, y, z;
};

Point position(std::int64_t i, std::int64_t j, std::int64_t k) {
  const auto angle = [](double index, double points) { return 2 * std::numbers::pi * index / points; };
  return {angle(i, nx), angle(j, ny), angle(k, nz)};
}

// Its mean is 0, and it has every frequency along x and y.
double solution(Point p) { return std::exp(std::sin(p.x) + std::cos(p.y)) * std::sin(2 * p.z); }

double source(Point p) {
  return solution(p) *
         (std::pow(std::cos(p.x), 2) - std::sin(p.x) + std::pow(std::sin(p.y), 2) - std::cos(p.y) - 4);
}

double wavenumber(std::int64_t bin, std::int64_t points) {
  return static_cast<double>(bin <= points / 2 ? bin : bin - points);
}

// Calls visit(i, j, k, element) for the global indices that this rank holds.
template <class T, class Visit>
void for_each(const anyfft::mpi::box& box, std::vector<T>& local, const Visit& visit) {
  const auto& [lower, upper, strides] = box;
  for (std::int64_t i = lower[0]; i < upper[0]; ++i) {
    for (std::int64_t j = lower[1]; j < upper[1]; ++j) {
      for (std::int64_t k = lower[2]; k < upper[2]; ++k)
        visit(i, j, k,
              local[(i - lower[0]) * strides[0] + (j - lower[1]) * strides[1] + (k - lower[2]) * strides[2]]);
    }
  }
}

// Returns this rank's largest error.
double solve(MPI_Comm comm) {
  using anyfft::kind, anyfft::precision;
  namespace mpi = anyfft::mpi;

  const mpi::plan forward(comm, mpi::slabs(comm, precision::f64, kind::real_forward, {nx, ny, nz}));
  mpi::problem inverse = mpi::slabs(comm, precision::f64, kind::real_backward, {nx, ny, nz});
  inverse.scale = 1.0 / (nx * ny * nz);
  const mpi::plan backward(comm, inverse);

  std::vector<double> field(forward.in_bytes() / sizeof(double));
  std::vector<std::complex<double>> modes(forward.out_bytes() / sizeof(std::complex<double>));
  for_each(forward.problem().in, field,
           [](auto i, auto j, auto k, double& f) { f = source(position(i, j, k)); });

  forward.execute(field.data(), modes.data());
  for_each(forward.problem().out, modes, [](auto i, auto j, auto k, std::complex<double>& mode) {
    const double length = std::hypot(wavenumber(i, nx), wavenumber(j, ny), wavenumber(k, nz));
    mode *= length == 0 ? 0 : -1 / (length * length);
  });
  backward.execute(modes.data(), field.data());

  double error = 0;
  for_each(backward.problem().out, field, [&](auto i, auto j, auto k, double u) {
    error = std::isfinite(u) ? std::max(error, std::abs(u - solution(position(i, j, k)))) : INFINITY;
  });
  return error;
}

}  // namespace

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  double error = solve(MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  if (rank == 0) std::printf("Poisson's equation on %d ranks: the largest error is %.1e\n", ranks, error);
  MPI_Finalize();
  return error < 1e-12 ? 0 : 1;
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
