#include "cpu/kernels/available.hpp"
#include "cpu/operations/operation.hpp"

namespace anyfft::detail::cpu {
namespace {

class WindowOperation final : public Operation {
 public:
  WindowOperation(const Window& window, const OperationSetting& setting, Tables& tables)
      : reals_(setting.points * setting.reals_per_point()),
        factors_(
            table_of_reals(*window.factors, setting.reals_per_point(), setting.kernels.real_bytes(), tables)),
        multiply_(operation_kernels(setting.kernels.complex_bytes).multiply_by(Factors::for_each_real)) {}

  void run(const Bunch& bunch) const override { multiply_(bunch, reals_, factors_, 0); }

 private:
  std::int64_t reals_;
  const Byte* factors_;
  MultiplyKernel multiply_;
};

}  // namespace

std::unique_ptr<Operation> make_operation(const Window& window, const OperationSetting& setting,
                                          Tables& tables) {
  return std::make_unique<WindowOperation>(window, setting, tables);
}

}  // namespace anyfft::detail::cpu
