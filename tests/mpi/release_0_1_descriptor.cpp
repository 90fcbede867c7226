// Makes, on two ranks, every call of libanyfft_mpi that release 0.1's distributed_descriptor compiled into a
// program, and catches what that caught.
#include <anyfft/onemkl/distributed.hpp>
#include <complex>

#include "mpi/require.hpp"

int main(int argc, char** argv) {
  using namespace anyfft::detail::onemkl;
  using anyfft::errc;
  using oneapi::mkl::dft::domain, oneapi::mkl::dft::precision;
  using enum distributed_config_param;
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  require(refuses(
      "LENGTHS", [] { Distributed(MPI_COMM_WORLD, precision::SINGLE, domain::REAL, {8}); },
      errc::unsupported));

  Distributed descriptor(MPI_COMM_WORLD, precision::DOUBLE, domain::COMPLEX, {2, 2});
  std::int64_t number = 0;
  require(refuses(
      "COMMIT_STATUS", [&] { descriptor.get(fwd_local_data_size_bytes, &number); }, errc::unavailable));
  descriptor.set(fwd_divided_dimension, 1);
  descriptor.get(fwd_divided_dimension, &number);
  require(number == 1);
  double scale = 0;
  descriptor.set(config_param::FORWARD_SCALE, {.type = Value::Type::real, .real = 2});
  descriptor.get(config_param::FORWARD_SCALE, {Destination::Type::f64, &scale});
  require(scale == 2);
  Integers lower(2), upper(2), strides(2);
  for (const auto side : {fwd_distribution, bwd_distribution})
    descriptor.set(side, {rank, 0}, {rank + 1, 2}, {2, 1});
  descriptor.get(bwd_distribution, &lower, &upper, &strides);
  require(upper == Integers{rank + 1, 2});

  std::vector<std::complex<double>> row{1. + 2 * rank, 2. + 2 * rank};
  bool awaited = false;
  const auto compute = [&] {
    descriptor.compute(true, true, row.data(), row.data(), [&] { awaited = true; });
  };
  require(refuses("COMMIT_STATUS", compute));
  descriptor.commit([] { return Site(); });
  compute();
  require(awaited && row[0] == (rank == 0 ? 20. : -8.) && row[1] == (rank == 0 ? -4. : 0.));
  MPI_Finalize();
}
