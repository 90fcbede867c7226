// Transforms of an array that is spread over the ranks of an MPI communicator. Link libanyfft_mpi.
#pragma once

#include <anyfft/mpi.h>

#include <anyfft/detail/c_boundary.hpp>
#include <anyfft/error.hpp>
#include <anyfft/plan.hpp>
#include <anyfft/problem.hpp>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace anyfft {
inline namespace v3 {
namespace mpi {

// What one rank holds of a global array: the indices k with lower <= k < upper on every axis, which may be
// none. Index k is element sum((k - lower) * strides) of the rank's own array.
//
// With one entry for each length, the rank holds this box of every array of a batch, one after another. With
// one entry more, the first ranges over the batch.
struct box {
  std::vector<std::int64_t> lower{}, upper{};
  // Positive, and in the elements of their side. Empty means row-major with no gaps, but for whole rows of
  // reals in place, which are padded to 2 * (n/2 + 1).
  std::vector<std::int64_t> strides{};

  bool operator==(const box&) const = default;
};

// All but the boxes must be the same on every rank. The boxes of each side must tile its global array; the
// complex side of a real transform has n/2 + 1 bins on the last axis.
struct problem {
  anyfft::precision precision = anyfft::precision::f64;
  anyfft::kind kind = anyfft::kind::forward;
  std::vector<std::int64_t> lengths{};  // 1 to max_rank of them, slowest first.
  std::int64_t count = 1;               // Of arrays in the batch.
  box in{}, out{};
  anyfft::placement placement = anyfft::placement::out_of_place;
  double scale = 1;                   // Multiplies the result.
  std::vector<r2r_kind> r2r_kinds{};  // For kind::real_to_real: one for each length, or one for all.
  // A box of that side with no strides has its first two axes exchanged in memory: [n1][n0][n2].
  bool transposed_in = false, transposed_out = false;
  // Nothing is transformed: each element only goes from its box of `in` to its box of `out`. The elements are
  // complex, or reals with kind::real_to_real.
  bool only_moves = false;

  bool operator==(const problem&) const = default;
};

}  // namespace mpi
}  // namespace v3

namespace detail {

// For a C function that has one count for two arrays. It refuses the null pointer, and does so on every rank.
template <class T>
const T* data_if_sized(const std::vector<T>& entries, std::size_t count) {
  return entries.size() == count ? entries.data() : nullptr;
}

// The results point into the arguments.
inline anyfft_mpi_box to_c(const mpi::box& box) {
  return {box.lower.size(), box.lower.data(), data_if_sized(box.upper, box.lower.size()), box.strides.size(),
          box.strides.data()};
}

inline anyfft_mpi_problem to_c(const mpi::problem& problem) {
  return {sizeof(anyfft_mpi_problem),
          static_cast<anyfft_precision>(problem.precision),
          static_cast<anyfft_kind>(problem.kind),
          problem.lengths.size(),
          problem.lengths.data(),
          problem.count,
          to_c(problem.in),
          to_c(problem.out),
          static_cast<anyfft_placement>(problem.placement),
          problem.scale,
          problem.r2r_kinds.size(),
          reinterpret_cast<const anyfft_r2r_kind*>(problem.r2r_kinds.data()),
          problem.transposed_in ? 1 : 0,
          problem.transposed_out ? 1 : 0,
          problem.only_moves ? 1 : 0};
}

// Takes the boxes that the library has filled in.
inline void take_boxes(const anyfft_mpi_problem& filled, mpi::problem& problem) {
  const auto copy = [](const anyfft_mpi_box& box) {
    return mpi::box{{box.lower, box.lower + box.entries},
                    {box.upper, box.upper + box.entries},
                    {box.strides, box.strides + box.stride_count}};
  };
  problem.in = copy(filled.in);
  problem.out = copy(filled.out);
}

}  // namespace detail

inline namespace v3 {
namespace mpi {

// The next two are local. So that no rank throws while the others go on to make their plan, they return empty
// boxes for bad lengths, or a bad shape, grid or rank. Making the plan then throws on every rank.

// Cuts each axis of `shape` into as many ranges as `grid` says, the first ones longer by one if need be, and
// returns block number `rank` in row-major order. Ranks beyond the grid get an empty box.
inline box block(const std::vector<std::int64_t>& shape, const std::vector<int>& grid, int rank) {
  box result{shape, shape};
  detail::throw_if_failed(anyfft_mpi_block(shape.size(), shape.data(),
                                           detail::data_if_sized(grid, shape.size()), rank,
                                           result.lower.data(), result.upper.data()));
  return result;
}

// The calling rank's problem for the usual slabs: a forward transform's input is cut along axis 0 and its
// output along axis 1, and a backward transform's the other way round. One dimension is cut on both sides.
inline problem slabs(MPI_Comm comm, anyfft::precision precision, anyfft::kind kind,
                     const std::vector<std::int64_t>& lengths,
                     anyfft::placement placement = anyfft::placement::out_of_place) {
  problem result{.precision = precision, .kind = kind, .lengths = lengths, .placement = placement};
  anyfft_mpi_problem filled = detail::to_c(result);
  std::vector<std::int64_t> bounds(4 * lengths.size());
  detail::throw_if_failed(anyfft_mpi_slabs(comm, &filled, bounds.data()));
  detail::take_boxes(filled, result);
  return result;
}

// Making a plan and executing it are collective, and either succeed or throw on every rank. A plan calls MPI
// only from the calling thread, and may be destroyed after MPI_Finalize. Copies share their scratch and their
// communicator, so together they take one call at a time.
class plan {
 public:
  // With options.threads = 0, ranks that have the same CPUs share them out.
  plan(MPI_Comm comm, const mpi::problem& problem, const anyfft::options& options = {}) {
    anyfft_mpi_problem c_problem = detail::to_c(problem);
    const anyfft_options c_options = detail::to_c(options);
    anyfft_mpi_plan* made = nullptr;
    detail::throw_if_failed(anyfft_mpi_plan_create(comm, &c_problem, &c_options, &made));
    Handle handle(made, anyfft_mpi_plan_destroy);
    const anyfft_status copied = detail::as_status([&] {
      shared_ = std::make_shared<Shared>(Shared{problem, anyfft_mpi_plan_recipe(made)});
      detail::throw_if_failed(anyfft_mpi_plan_problem(made, &c_problem));
      detail::take_boxes(c_problem, shared_->problem);
    });
    detail::throw_if_failed(anyfft_mpi_agree(made, copied));
    shared_->handle = std::move(handle);
  }
  // Moving copies, so that no plan is ever empty.
  plan(const plan&) = default;
  plan& operator=(const plan&) = default;
  ~plan() = default;

  // The arrays are in the engine's memory, and are pointers as for anyfft::plan; one with no elements may be
  // null. The work follows what is in resources.stream, and is finished when the call returns. The input of
  // an out-of-place transform is preserved.
  void execute(const detail::Input& in, const detail::Output& out,
               const anyfft::resources& resources = {}) const {
    run(&in, out, resources);
  }
  // In place.
  void execute(const detail::Output& data, const anyfft::resources& resources = {}) const {
    run(nullptr, data, resources);
  }
  // A bare pair of pointers would be taken for the resources.
  template <std::floating_point Real>
  void execute(const detail::Output& in, std::initializer_list<Real*> out) const = delete;

  // As given, with the strides filled in.
  [[nodiscard]] const mpi::problem& problem() const noexcept { return shared_->problem; }
  // What this rank allocates for each array. In place, both are the larger one.
  [[nodiscard]] std::size_t in_bytes() const noexcept { return anyfft_mpi_plan_in_bytes(handle()); }
  [[nodiscard]] std::size_t out_bytes() const noexcept { return anyfft_mpi_plan_out_bytes(handle()); }
  // What this rank needs of the engine's memory besides: a multiple of 8.
  [[nodiscard]] std::size_t scratch_bytes() const noexcept { return anyfft_mpi_plan_scratch_bytes(handle()); }
  // This rank's stages, for people to read. The wording may change between releases.
  [[nodiscard]] const std::string& recipe() const noexcept { return shared_->recipe; }
  // For the C API. It lasts as long as this plan or a copy does.
  [[nodiscard]] anyfft_mpi_plan* handle() const noexcept { return shared_->handle.get(); }

 private:
  using Handle = std::unique_ptr<anyfft_mpi_plan, void (*)(anyfft_mpi_plan*)>;

  struct Shared {
    mpi::problem problem;
    std::string recipe;
    Handle handle{nullptr, anyfft_mpi_plan_destroy};
  };

  void run(const anyfft_array* in, const anyfft_array& out, const anyfft::resources& resources) const {
    const anyfft_resources brought = detail::to_c(resources);
    detail::throw_if_failed(anyfft_mpi_execute_typed(handle(), in, &out, &brought));
  }

  std::shared_ptr<Shared> shared_;
};

}  // namespace mpi
}  // namespace v3
}  // namespace anyfft
