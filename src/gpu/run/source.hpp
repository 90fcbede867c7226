// The kernel's source: its headers, and the few lines that specialise them for one pass.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "gpu/plan/pass.hpp"

namespace anyfft::detail::gpu {

struct Headers {
  std::span<const char* const> names, texts;
  const char* digest;
};

Headers kernel_headers();

// Defines ANYFFT_REAL, ANYFFT_UNSIGNED, ANYFFT_STAGES, ANYFFT_SHAPE, ANYFFT_LOADS, ANYFFT_STORES and
// ANYFFT_MATRICES. They are types and constants only: all the code is in gpu/kernel, but for the caller's own
// load and store code.
std::string kernel_definitions(const Pass& pass, int real_bytes);

// Returns compile(source). If that fails on a kernel with code of the caller's, the error names that code.
std::string compile_callers_code(const Pass& pass, const std::string& source,
                                 const std::function<std::string(const std::string&)>& compile);

}  // namespace anyfft::detail::gpu
