// What the subcommands that take shapes share.
#pragma once

#include <functional>
#include <sstream>

#include "commands.hpp"
#include "json.hpp"

namespace anyfft::cli {

// One shape's result, in both forms.
struct Report {
  Json json;
  std::ostringstream text;
};

using Command = std::function<void(const problem& problem, const options& options, Report& report)>;

// Every shape is read before any is run, on each of the engines. One that fails does not stop the rest.
int for_each_shape(const Arguments& arguments, const std::vector<engine>& engines, const Command& command);

double points_of(const std::vector<axis>& axes);

// Memory is granted before it is touched, so a shortage would otherwise end the process with no message.
void require_memory(double bytes);

}  // namespace anyfft::cli
