#include "cpu/nest.hpp"

#include <utility>

namespace anyfft::detail::cpu {

Nest::Nest(std::vector<Loop> loops, std::int64_t pieces, int threads)
    : loops_(std::move(loops)), pieces_(pieces), count_(pieces) {
  std::erase_if(loops_, [](const Loop& loop) { return loop.length == 1; });
  for (const Loop& loop : loops_) count_ *= loop.length;
  threads_ = static_cast<int>(std::min<std::int64_t>(threads, count_));
}

Position Nest::at(Position position, std::int64_t turn) const {
  for (auto loop = loops_.rbegin(); loop != loops_.rend(); turn /= loop->length, ++loop)
    position = position.moved(loop->stride, turn % loop->length);
  return position;
}

}  // namespace anyfft::detail::cpu
