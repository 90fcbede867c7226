#include "cpu/jobs/sweep.hpp"

#include <algorithm>
#include <anyfft/detail/footprint.hpp>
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

Loop Workshop::loop_along(const Step& step, std::size_t dimension) const {
  Loop loop{step.lengths[dimension]};
  for (const View* view : {&step.from, &step.to})
    loop.stride[view->buffer] = view->strides[dimension] * stored_bytes(precision, view->transfer.type);
  if (step.product) loop.stride.filter = step.product->strides[dimension] * real_bytes;
  loop.stride.block = dimension + 1 == step.lengths.size() ? 1 : 0;
  return loop;
}

std::string describe(const Step& step, const std::string& transform) {
  const auto name = [](const auto& operation) { return std::string(operation.name); };
  std::string text;
  for (const Load& load : step.loads) text += std::visit(name, load) + ", ";
  text += transform + (step.product ? ", product, back" : "");
  for (const Store& store : step.stores) text += ", " + std::visit(name, store);
  return "(" + text + ")";
}

}  // namespace anyfft::detail::cpu
