// The SYCL devices of this machine, for the anyfft command of the same release. Not for programs.
#pragma once

#include <anyfft/export.hpp>
#include <anyfft/plan.hpp>
#include <string>
#include <vector>

namespace anyfft::detail {

struct SyclEntry {
  std::string name;
  anyfft::engine engine;  // That a queue on it gets.
  bool fp64;
  std::string why_no_plan;  // Empty if the engine works.
};

}  // namespace anyfft::detail

// Appends every SYCL device. It is in libanyfft_sycl, which the command opens at run time.
extern "C" ANYFFT_API void anyfft_detail_sycl_inventory(std::vector<anyfft::detail::SyclEntry>& found);
