// A call in chunks for the L2 cache is hundreds of short kernels, which a host can barely launch as fast as
// they run. One that keeps coming with the same pointers is recorded as a graph, and launched whole.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "backends/cuda/driver.hpp"

namespace anyfft::detail::cuda {

class Replays {
 public:
  using Pointers = std::array<const void*, 7>;

  // Launches the graph for these pointers, which add_nodes() fills when it is first needed. Returns false if
  // there is none yet. The device's context must be current.
  bool launch(const Pointers& pointers, Stream stream, const std::function<void(Graph)>& add_nodes);

  // So must it be here.
  void clear() { seen_.clear(); }

 private:
  struct Seen {
    Pointers pointers;
    std::int64_t calls = 0;
    std::shared_ptr<RunnableGraphObject> graph{};
  };

  // Moves it to the end, where the latest are.
  Seen& note(const Pointers& pointers);

  std::mutex mutex_;
  std::vector<Seen> seen_;
};

}  // namespace anyfft::detail::cuda
