// A program for two ranks, written for release 0.1, which calls all of its anyfft::mpi. It is built with that
// release's headers, which gives the binary of then, and with today's.
#include <anyfft/mpi.hpp>

#include "mpi/require.hpp"

namespace {

using namespace anyfft;
using Complex = std::complex<double>;

void slabs(int rank) {
  const mpi::problem problem = mpi::slabs(MPI_COMM_WORLD, precision::f64, kind::real_forward, {2, 2});
  require(problem.in == mpi::box{{rank, 0}, {rank + 1, 2}} &&
          problem.out == mpi::block({2, 2}, {1, 2}, rank));
  std::vector<mpi::plan> copies(2, mpi::plan(MPI_COMM_WORLD, problem));
  copies.pop_back();
  const mpi::plan& plan = copies[0];
  const auto& [lower, upper, strides] = plan.problem().in;
  require(lower == problem.in.lower && upper == problem.in.upper &&
          strides == std::vector<std::int64_t>{2, 1});
  require(plan.in_bytes() == 16 && plan.out_bytes() == 32 && !plan.recipe().empty());

  const std::vector<double> row{1. + 2 * rank, 2. + 2 * rank};
  std::vector<Complex> column(2);
  plan.execute(row.data(), column.data());
  require(column == (rank == 0 ? std::vector<Complex>{10, -4} : std::vector<Complex>{-2, 0}));
  require(refuses("in", [&] { plan.execute(column.data(), column.data()); }));
}

void boxes(int rank) {
  mpi::box own = mpi::block({2, 2}, {1, 2}, rank);
  own.strides = {2, 1};
  const mpi::problem problem{precision::f64, kind::backward, {2, 2}, 1, own, own, placement::in_place, 0.5};
  const mpi::plan plan(MPI_COMM_WORLD, problem, {engine::cpu, 1, -1, true});
  require(plan.problem() == problem);
  std::vector<Complex> data{1. + rank, 7, 3. + rank, 7};
  std::vector<double> scratch(plan.scratch_bytes() / 8);
  require(refuses("scratch", [&] { plan.execute(data.data()); }));
  plan.execute(data.data(), {nullptr, scratch.data()});
  require(data == (rank == 0 ? std::vector<Complex>{5, 7, -2, 7} : std::vector<Complex>{-1, 7, 0, 7}));
}

void mistakes_of_one_rank(int rank) {
  const auto plan_with = [](const std::vector<std::int64_t>& lengths, const std::vector<int>& grid,
                            int rank) {
    mpi::problem problem = mpi::slabs(MPI_COMM_WORLD, precision::f64, kind::forward, lengths);
    problem.in = mpi::block({8, 8}, grid, rank);
    const mpi::plan plan(MPI_COMM_WORLD, problem);
  };
  require(refuses("lengths", [&] { plan_with({8, rank == 1 ? 0 : 8}, {2, 1}, rank); }));
  require(refuses("grid", [&] { plan_with({8, 8}, rank == 1 ? std::vector{2} : std::vector{2, 1}, rank); }));
  require(refuses("comm", [] { mpi::slabs(MPI_COMM_NULL, precision::f64, kind::forward, {8, 8}); }));
}

}  // namespace

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  slabs(rank);
  boxes(rank);
  mistakes_of_one_rank(rank);
  MPI_Finalize();
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
