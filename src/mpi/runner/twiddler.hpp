// Multiplies a folded line by its twiddles, on the host.
#pragma once

#include "core/roots.hpp"
#include "mpi/planner/folding.hpp"

namespace anyfft::detail::distributed {

class Twiddler {
 public:
  explicit Twiddler(const Transform& folded);

  // `data` is the first element of the box.
  void multiply(const Twiddles& twiddles, std::byte* data) const;

 private:
  template <class Real>
  void multiply_as(const Twiddles& twiddles, Real* data) const;

  Roots roots_;
  precision precision_;
};

}  // namespace anyfft::detail::distributed
