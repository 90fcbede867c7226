// Real transforms whose spectrum is stored as CCS, PACK or PERM, in rank 1 or 2, on the CPU. The native plan
// works on ordinary bins in a staging area, a few transforms at a time, and this moves them to their slots.
#pragma once

#include <anyfft/plan.hpp>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "fronts/mkl/descriptor/layout.hpp"

namespace anyfft::detail::descriptor {

class Packed {
 public:
  Packed(const Configuration& configuration, const Layout& layout, const options& options);
  Packed(const Packed&) = delete;
  Packed& operator=(const Packed&) = delete;
  ~Packed() { delete spare_.load(); }

  // `scratch` is null, or has scratch_bytes() bytes.
  void run(const void* in, void* out, void* scratch) const;

  [[nodiscard]] const plan& native() const { return chunk_; }
  [[nodiscard]] std::size_t scratch_bytes() const;
  [[nodiscard]] const Footprint& footprint(bool output) const { return footprints_[output ? 1 : 0]; }

 private:
  using Staging = std::vector<double>;

  [[nodiscard]] problem staged_problem(const Configuration& configuration, std::int64_t count) const;
  [[nodiscard]] std::unique_ptr<Staging> make_staging() const;
  template <class Real>
  void run(const Real* in, Real* out, Real* staging, void* scratch) const;

  Choice format_;
  Layout layout_;
  std::array<Footprint, 2> footprints_;
  std::size_t rank_;
  std::int64_t rows_, length_, count_;
  std::int64_t chunk_count_;  // Transforms staged at once.
  std::size_t staging_bytes_;
  plan chunk_;
  std::optional<plan> remainder_;
  mutable std::atomic<Staging*> spare_ = nullptr;  // Lent to one call at a time; others allocate their own.
};

}  // namespace anyfft::detail::descriptor
