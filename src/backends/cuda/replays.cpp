#include "backends/cuda/replays.hpp"

#include <algorithm>
#include <anyfft/error.hpp>

namespace anyfft::detail::cuda {
namespace {

// Recording costs about as much as a few calls, so it waits until the pointers look settled.
constexpr int calls_before_recording = 3;
constexpr std::size_t most_seen = 8;

// Null if the driver refuses, in which case the kernels are still launched one by one. Capturing a stream
// instead would make other threads' waits for the device fail meanwhile.
std::shared_ptr<RunnableGraphObject> record(const std::function<void(Graph)>& add_nodes) try {
  Graph graph = nullptr;
  check(driver().create_graph(&graph, 0), "make a graph");
  const std::unique_ptr<GraphObject, Result (*)(Graph)> owner(graph, driver().destroy_graph);
  add_nodes(graph);
  RunnableGraph runnable = nullptr;
  check(driver().instantiate_graph(&runnable, graph, 0), "make a graph");
  return {runnable, driver().destroy_runnable_graph};
} catch (const error&) {
  return nullptr;
}

}  // namespace

Replays::Seen& Replays::note(const Pointers& pointers) {
  auto found = std::ranges::find(seen_, pointers, &Seen::pointers);
  if (found == seen_.end()) {
    if (seen_.size() == most_seen) seen_.erase(seen_.begin());
    return seen_.emplace_back(Seen{pointers});
  }
  std::rotate(found, found + 1, seen_.end());
  return seen_.back();
}

bool Replays::launch(const Pointers& pointers, Stream stream, const std::function<void(Graph)>& add_nodes) {
  int capturing = 0;
  check(driver().is_capturing(stream, &capturing), "use the stream");
  if (capturing != 0) return false;
  const std::lock_guard lock(mutex_);  // A graph is for one thread at a time.
  Seen& seen = note(pointers);
  if (++seen.calls == calls_before_recording) seen.graph = record(add_nodes);
  if (seen.graph == nullptr) return false;
  check(driver().launch_graph(seen.graph.get(), stream), "launch a graph");
  return true;
}

}  // namespace anyfft::detail::cuda
