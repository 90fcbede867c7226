// mpiexec -n RANKS anyfft-bench-mpi-overlap [SIDE]
// Times a cube of complex doubles in slabs beside its two parts: MPI_Alltoall of the same bytes, and local
// plans for the same transforms. network.sh runs it over a slow link.
#include <algorithm>
#include <anyfft/anyfft.hpp>
#include <anyfft/mpi.hpp>
#include <complex>
#include <cstdio>
#include <stdexcept>

#include "timing.hpp"

namespace anyfft::bench {
namespace {

void measure(std::int64_t side, int rank, int ranks) {
  if (side % ranks != 0) throw std::invalid_argument("the side must be a multiple of the number of ranks");
  const std::int64_t planes = side / ranks, columns = planes * side;
  const mpi::plan whole(MPI_COMM_WORLD,
                        mpi::slabs(MPI_COMM_WORLD, precision::f64, kind::forward, {side, side, side}),
                        {.threads = 1});
  const plan first(dense(precision::f64, kind::forward, {side, side}, planes), {.threads = 1});
  const plan second(
      {.axes = {{side, columns, columns}}, .batch = {{columns}}, .placement = placement::in_place},
      {.threads = 1});
  std::vector<std::complex<double>> in(columns * side, 1), out(in.size());
  const auto message = static_cast<int>(columns * planes);

  const auto transform = [&] { whole.execute(in.data(), out.data()); };
  const auto exchange = [&] {
    MPI_Alltoall(in.data(), message, MPI_C_DOUBLE_COMPLEX, out.data(), message, MPI_C_DOUBLE_COMPLEX,
                 MPI_COMM_WORLD);
  };
  const auto compute = [&] {
    first.execute(in.data(), out.data());
    second.execute(out.data());
  };
  const std::vector<double> seconds = verify::best_seconds(
      {collective_timer(transform), collective_timer(exchange), collective_timer(compute)}, 3);
  if (rank != 0) return;
  std::printf("%s\ntransform %.0f ms  exchange %.0f ms  computation %.0f ms  over the longer %.2f\n",
              whole.recipe().c_str(), 1e3 * seconds[0], 1e3 * seconds[1], 1e3 * seconds[2],
              seconds[0] / std::max(seconds[1], seconds[2]));
}

}  // namespace
}  // namespace anyfft::bench

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0, ranks = 0, status = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  try {
    anyfft::bench::measure(argc > 1 ? std::stoll(argv[1]) : 256, rank, ranks);
  } catch (const std::exception& failure) {
    if (rank == 0) (void)std::fprintf(stderr, "%s\n", failure.what());
    status = 1;
  }
  MPI_Finalize();
  return status;
}
