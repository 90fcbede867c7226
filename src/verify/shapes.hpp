// Problems as people type them, for the benchmarks and the anyfft command.
#pragma once

#include <anyfft/problem.hpp>
#include <cstddef>
#include <string>

namespace anyfft::verify {

struct Shape {
  std::string text;  // With every field: "c2c,f32,256x256,1,packed".
  anyfft::problem problem;
};

// From kind,precision,lengths[,batch[,layout]]. Throws std::invalid_argument.
Shape parse_shape(const std::string& text, placement placement = placement::out_of_place);

// From one side's pointer to the end of its last element. The strides must be positive, with no offset.
std::size_t side_bytes(const problem& problem, bool output);

}  // namespace anyfft::verify
