// The command's side of `anyfft run --report`.
#pragma once

#include <ostream>

#include "run/tally.hpp"

namespace anyfft::cli {

// Makes an empty tally, and names it in the environment. It lasts as long as this process.
const run::Tally& share_tally();

// A line for each shape, the dearest first.
void print_report(const run::Tally& tally, std::ostream& out);

}  // namespace anyfft::cli
