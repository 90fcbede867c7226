// Plans an 18432-cubed complex transform for rank 0 of many, with no MPI and no data, and prints what that
// rank would send and how long the planning took.
#include <cstdio>

#include "mpi/layouts.hpp"
#include "mpi/runner/runner.hpp"
#include "verify/timing.hpp"

int main() try {
  using namespace anyfft;
  struct Case {
    const char* name;
    std::vector<int> in, out;
  };
  const auto host = detail::distributed::make_host_device(1, 1);
  std::printf("ranks layout   exchanges messages  GB sent  GB local  GB scratch  planning ms\n");
  for (const auto [rows, columns, side] : {std::array{8, 8, 4}, {16, 32, 8}, {64, 64, 16}}) {
    const int ranks = rows * columns;
    for (const Case& each : {Case{"slabs", {ranks, 1, 1}, {1, ranks, 1}},
                             Case{"pencils", {rows, columns, 1}, {1, rows, columns}},
                             Case{"bricks", {side, side, side}, {side, side, side}}}) {
      const verify::GridLayout layout({.lengths = {18432, 18432, 18432}}, each.in, each.out, ranks);
      detail::distributed::Schedule schedule;
      const double seconds = verify::host_timer([&] { schedule = layout.schedule(0); })(1);
      const verify::Traffic sent = verify::traffic(schedule);
      const detail::distributed::Runner runner(layout.task(0), verify::host_limits(), *host);
      std::printf("%5d %-8s %9.0f %8.0f %8.1f %9.1f %11.1f %12.1f\n", ranks, each.name, 1.0 * sent.exchanges,
                  1.0 * sent.messages, 1e-9 * sent.bytes, 1e-9 * layout.rank_problem(0).array_bytes(false),
                  1e-9 * runner.workspace_bytes().scratch, 1e3 * seconds);
    }
  }
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
