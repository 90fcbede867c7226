// The middle of a convolution.
#pragma once

#include "core/step.hpp"
#include "cpu/kernels/available.hpp"

namespace anyfft::detail::cpu {

inline MultiplyKernel product_kernel(const Product& product, Bytes real_bytes) {
  const Factors factors = product.format == Format::real ? Factors::real
                          : product.conjugate            ? Factors::conjugate
                                                         : Factors::complex;
  return operation_kernels(2 * real_bytes).multiply_by(factors);
}

}  // namespace anyfft::detail::cpu
