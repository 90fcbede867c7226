// The shapes that a command line names, in its own words and in lists.
#pragma once

#include <vector>

#include "commands.hpp"
#include "verify/shapes.hpp"

namespace anyfft::cli {

// Throws std::invalid_argument, with the word or the line, the field and an example.
std::vector<verify::Shape> shapes_in(const Arguments& arguments);

}  // namespace anyfft::cli
