// A step's loads and stores, made ready to run. docs/architecture.md says how to add one.
#pragma once

#include <memory>
#include <span>
#include <type_traits>

#include "core/step.hpp"
#include "cpu/kernels/operations.hpp"
#include "cpu/memory.hpp"

namespace anyfft::detail::cpu {

// The side of the transform that an operation is on.
struct OperationSetting {
  const Kernels& kernels;
  std::int64_t points;  // Of each line.
  bool complex;         // Whether the points are.
  int threads;          // That may share one line, through in_pieces().

  [[nodiscard]] std::int64_t reals_per_point() const { return complex ? 2 : 1; }
  [[nodiscard]] Bytes point_bytes() const { return reals_per_point() * kernels.real_bytes(); }
};

// One load or one store. Its source and its target are never the same memory, and their lines are contiguous,
// whatever the problem's layout. Complex numbers are interleaved.
class Operation {
 public:
  Operation() = default;
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;
  virtual ~Operation() = default;

  // Safe from many threads at once. Writes all of each target line, with bits that depend on its source line
  // alone.
  virtual void run(const Bunch& bunch) const = 0;
};

// The others of Load and Store need more than a line, so a job's sweep does them.
template <class Each>
inline constexpr bool is_operation =
    !std::is_same_v<Each, Pad> && !std::is_same_v<Each, Crop> && !std::is_same_v<Each, Rotate> &&
    !std::is_same_v<Each, Product> && !std::is_same_v<Each, OverlapAdd>;

template <class LoadOrStore>
std::vector<LoadOrStore> operations_among(std::vector<LoadOrStore> list) {
  std::erase_if(list, [](const LoadOrStore& any) {
    return !std::visit([]<class Each>(const Each& /*each*/) { return is_operation<Each>; }, any);
  });
  return list;
}

// One for each operation. What an operation keeps in `tables` lives as long as the plan.
std::unique_ptr<Operation> make_operation(const Gather& gather, const OperationSetting& setting,
                                          Tables& tables);
std::unique_ptr<Operation> make_operation(const Scatter& scatter, const OperationSetting& setting,
                                          Tables& tables);
std::unique_ptr<Operation> make_operation(const Multiply& multiply, const OperationSetting& setting,
                                          Tables& tables);
std::unique_ptr<Operation> make_operation(const Window& window, const OperationSetting& setting,
                                          Tables& tables);
std::unique_ptr<Operation> make_operation(const Magnitude& magnitude, const OperationSetting& setting,
                                          Tables& tables);

// A factor for each point, in the plan's precision.
const Byte* table_of(const Multiply& multiply, const OperationSetting& setting, Tables& tables);
// Each of the values so many times, in the plan's precision.
const Byte* table_of_reals(std::span<const double> values, std::int64_t repeats, Bytes real_bytes,
                           Tables& tables);

}  // namespace anyfft::detail::cpu
