#include "cpu/jobs/sweep.hpp"

#include <anyfft/detail/footprint.hpp>

namespace anyfft::detail::cpu {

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
