#include "each_shape.hpp"

#include <cmath>
#include <iomanip>

#include "os/files.hpp"
#include "shape_list.hpp"
#include "sycl.hpp"

namespace anyfft::cli {

int for_each_shape(const Arguments& arguments, const std::vector<engine>& engines, const Command& command) {
  const std::vector<verify::Shape> shapes = shapes_in(arguments);
  std::size_t width = 0;
  for (const verify::Shape& shape : shapes) width = std::max(width, shape.text.size());
  const bool terminal = detail::os::is_terminal(stderr);
  const std::size_t count = shapes.size() * engines.size();
  Json results = Json::array();
  int status = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const verify::Shape& shape = shapes[i / engines.size()];
    options options = arguments.options;
    options.engine = engines[i % engines.size()];
    const std::string progress =
        "[" + std::to_string(i + 1) + "/" + std::to_string(count) + "] " + shape.text;
    std::cerr << progress << (terminal ? "" : "\n");
    Report report{{{"shape", shape.text}, {"engine", name(options.engine)}}, {}};
    report.text << std::setprecision(3);
    try {
      if (options.engine == engine::sycl) options.queue = sycl_queue().address();
      command(shape.problem, options, report);
    } catch (const std::exception& error) {
      report.json["failure"] = error.what();
      report.text << "FAILED: " << error.what();
      status = failed;
    }
    if (terminal) std::cerr << '\r' << std::string(progress.size(), ' ') << '\r';
    if (!arguments.json) {
      std::cout << std::left << std::setw(static_cast<int>(width + 2)) << shape.text << report.text.view()
                << '\n'
                << std::flush;
    }
    results.push_back(report.json);
  }
  if (arguments.json) print(results);
  return status;
}

double points_of(const std::vector<axis>& axes) {
  double points = 1;
  for (const axis& each : axes) points *= static_cast<double>(each.length);
  return points;
}

void require_memory(double bytes) {
  if (bytes <= static_cast<double>(host().memory_bytes)) return;
  throw std::runtime_error("this needs about " + std::to_string(std::llround(bytes / 1e9)) +
                           " GB of host memory, which the machine does not have");
}

}  // namespace anyfft::cli
