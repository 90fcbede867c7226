#include "cpu/kernels/available.hpp"
#include "cpu/operations/operation.hpp"

namespace anyfft::detail::cpu {
namespace {

class MagnitudeOperation final : public Operation {
 public:
  MagnitudeOperation(MagnitudeKernel kernel, std::int64_t points) : kernel_(kernel), points_(points) {}

  void run(const Bunch& bunch) const override { kernel_(bunch, points_); }

 private:
  MagnitudeKernel kernel_;
  std::int64_t points_;
};

}  // namespace

std::unique_ptr<Operation> make_operation(const Magnitude& magnitude, const OperationSetting& setting,
                                          Tables& /*tables*/) {
  const OperationKernels& kernels = operation_kernels(setting.kernels.complex_bytes);
  return std::make_unique<MagnitudeOperation>(magnitude.squared ? kernels.power : kernels.magnitude,
                                              setting.points);
}

}  // namespace anyfft::detail::cpu
