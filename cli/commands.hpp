// The subcommands of anyfft. Each prints text or JSON, and returns main's status.
#pragma once

#include <anyfft/plan.hpp>
#include <string>
#include <vector>

namespace anyfft::cli {

inline constexpr int failed = 1, misused = 2;

struct Arguments {
  std::vector<std::string> shapes, lists;
  anyfft::options options;
  bool names_engine = false;
  bool in_place = false, orthonormal = false, compare = false;
  bool json = false;
  char* const* program = nullptr;  // What to run, then its arguments, then a null.
  bool report = false;
};

int info(const Arguments& arguments);
int show_plans(const Arguments& arguments);
int verify(const Arguments& arguments);
int bench(const Arguments& arguments);
// Does not return: the process ends as the program does.
int run_program(const Arguments& arguments);

anyfft_host host();

}  // namespace anyfft::cli
