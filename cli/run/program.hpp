// What can be told of a program before it runs.
#pragma once

#include <string>
#include <vector>

namespace anyfft::cli {

struct Program {
  std::vector<std::string> libraries;  // The file names of all that it loads at its start.
  std::string obstacle;                // Why preloading cannot serve it, as in "is ...". Empty if it can.
};

// Finds the program as a shell would. A script, or a file that cannot be read, shows no obstacle.
Program inspect(const std::string& name);

}  // namespace anyfft::cli
