#include "mpi/blocks.hpp"

#include <algorithm>
#include <optional>
#include <ranges>

#include "mpi/problem.hpp"

namespace anyfft::detail::distributed {
namespace {

// The bounds of a bad block. No program would write these itself.
enum Mistake : std::int64_t { bad_shape = -1'000'001, no_grid, bad_grid, bad_rank };

std::optional<Mistake> find_mistake(std::size_t entries, const std::int64_t* shape, const int* grid,
                                    int rank) {
  const auto is_below_1 = [](std::int64_t entry) { return entry < 1; };
  if (shape == nullptr || std::any_of(shape, shape + entries, is_below_1)) return bad_shape;
  if (grid == nullptr) return no_grid;
  if (std::any_of(grid, grid + entries, is_below_1)) return bad_grid;
  if (rank < 0) return bad_rank;
  return std::nullopt;
}

}  // namespace

void write_block(std::size_t entries, const std::int64_t* shape, const int* grid, int rank,
                 std::int64_t* lower, std::int64_t* upper) {
  if (const std::optional<Mistake> mistake = find_mistake(entries, shape, grid, rank)) {
    for (std::int64_t* bounds : {lower, upper}) std::fill_n(bounds, entries, *mistake);
    return;
  }
  for (std::size_t axis = entries; axis-- > 0; rank /= grid[axis]) {
    lower[axis] = cut(shape[axis], grid[axis], rank % grid[axis]);
    upper[axis] = cut(shape[axis], grid[axis], rank % grid[axis] + 1);
  }
  if (rank == 0) return;
  for (std::int64_t* bounds : {lower, upper}) std::copy_n(shape, entries, bounds);  // Beyond the grid.
}

void refuse_bad_block(const mpi::box& box, const std::string& side) {
  for (const std::int64_t bound : box.lower) {
    if (bound < bad_shape || bound > bad_rank) continue;
    const std::string where = ", in the call of block that made the box `" + side + "`";
    if (bound == bad_rank) refuse("rank", "must be at least 0" + where);
    if (bound == no_grid) refuse("grid", "must have as many entries as shape" + where);
    refuse(bound == bad_shape ? "shape" : "grid", "every entry must be at least 1" + where);
  }
}

mpi::box slab(std::span<const std::int64_t> lengths, bool halved, std::size_t axis, int rank, int ranks) {
  std::vector<std::int64_t> shape(lengths.begin(), lengths.end());
  std::vector<int> grid(shape.size(), 1);
  if (!shape.empty()) grid[std::min(axis, shape.size() - 1)] = ranks;
  if (halved && !shape.empty()) shape.back() = shape.back() / 2 + 1;
  mpi::box box{shape, shape};
  write_block(shape.size(), shape.data(), grid.data(), rank, box.lower.data(), box.upper.data());
  return box;
}

void lay_out(mpi::box& box, std::span<const std::size_t> order, bool pads_rows) {
  box.strides.resize(order.size());
  std::int64_t stride = 1;
  for (const std::size_t entry : std::views::reverse(order)) {
    const std::int64_t extent = std::max<std::int64_t>(box.upper[entry] - box.lower[entry], 1);
    box.strides[entry] = stride;
    stride *= pads_rows && entry + 1 == order.size() ? extent / 2 * 2 + 2 : extent;
  }
}

}  // namespace anyfft::detail::distributed
