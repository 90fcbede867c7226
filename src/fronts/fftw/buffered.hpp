// The way for what FFTW takes and the C API does not: ranks above 7, an output that overlaps itself or a part
// of the input, split bins in place, and plain copies of reals. The input is copied to a dense buffer,
// transformed there, and copied to the output.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "copy.hpp"
#include "shape.hpp"

namespace ANYFFT_FFTW_NAMESPACE {

class Buffered {
 public:
  Buffered(const Shape& shape, int threads);
  Buffered(const Buffered&) = delete;
  Buffered& operator=(const Buffered&) = delete;
  ~Buffered();

  void execute(const Arrays& arrays) const;

 private:
  anyfft::kind kind_;
  Copy to_buffer_, from_buffer_;
  Copy direct_;  // With no passes, arrays that are apart need no buffer.
  std::int64_t buffer_reals_ = 0;
  std::vector<NativePlan> passes_;
  mutable std::atomic<Real*> spare_buffer_{nullptr};  // A call that overlaps another allocates its own.
};

}  // namespace ANYFFT_FFTW_NAMESPACE
