// Transforms of an array that is spread over the ranks of an MPI communicator. Link libanyfft_mpi.
#pragma once

#include <mpi.h>

#include <anyfft/error.hpp>
#include <anyfft/export.hpp>
#include <anyfft/plan.hpp>
#include <anyfft/problem.hpp>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

namespace anyfft {
namespace detail::distributed {
class Plan;
}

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
  std::vector<std::int64_t> lengths{};  // Two or three, slowest first.
  std::int64_t count = 1;               // Of arrays in the batch.
  box in{}, out{};
  anyfft::placement placement = anyfft::placement::out_of_place;
  double scale = 1;  // Multiplies the result.

  bool operator==(const problem&) const = default;
};

// Cuts each axis of `shape` into as many pieces as `grid` says, the first ones longer by one if need be, and
// returns block number `rank` in row-major order. Ranks beyond the grid get an empty box.
ANYFFT_API box block(const std::vector<std::int64_t>& shape, const std::vector<int>& grid, int rank);

// The calling rank's problem for the usual slabs: a forward transform's input is cut along axis 0 and its
// output along axis 1, and a backward transform's the other way round. Not collective.
ANYFFT_API problem slabs(MPI_Comm comm, anyfft::precision precision, anyfft::kind kind,
                         const std::vector<std::int64_t>& lengths,
                         anyfft::placement placement = anyfft::placement::out_of_place);

// Making a plan and executing it are collective, and either succeed or throw on every rank. A plan calls MPI
// only from the calling thread, and may be destroyed after MPI_Finalize. Copies share their scratch and their
// communicator, so together they take one call at a time.
class ANYFFT_API plan {
 public:
  // With options.threads = 0, ranks that have the same CPUs share them out.
  plan(MPI_Comm comm, const mpi::problem& problem, const anyfft::options& options = {});
  // Moving copies, so that no plan is ever empty.
  plan(const plan&) = default;
  plan& operator=(const plan&) = default;
  ~plan() = default;

  // The arrays are in the engine's memory, and are pointers as for anyfft::plan; one with no elements may be
  // null. The work follows what is in resources.stream, and is finished when the call returns. The input of
  // an out-of-place transform is preserved.
  void execute(const detail::Input& in, const detail::Output& out,
               const anyfft::resources& resources = {}) const;
  // In place.
  void execute(const detail::Output& data, const anyfft::resources& resources = {}) const;
  // A bare pair of pointers would be taken for the resources.
  template <std::floating_point Real>
  void execute(const detail::Output& in, std::initializer_list<Real*> out) const = delete;

  // As given, with the strides filled in.
  [[nodiscard]] const mpi::problem& problem() const noexcept;
  // What this rank allocates for each array. In place, both are the larger one.
  [[nodiscard]] std::size_t in_bytes() const noexcept;
  [[nodiscard]] std::size_t out_bytes() const noexcept;
  // What this rank needs of the engine's memory besides: a multiple of 8.
  [[nodiscard]] std::size_t scratch_bytes() const noexcept;
  // This rank's passes and exchanges, for people to read. The wording may change between releases.
  [[nodiscard]] const std::string& recipe() const noexcept;

 private:
  std::shared_ptr<detail::distributed::Plan> plan_;
};

}  // namespace mpi
}  // namespace anyfft
