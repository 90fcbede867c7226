#include "cpu/operations/operation.hpp"
#include "cpu/pieces.hpp"

namespace anyfft::detail::cpu {
namespace {

class MultiplyOperation final : public Operation {
 public:
  MultiplyOperation(const Multiply& multiply, const OperationSetting& setting, Tables& tables)
      : setting_(setting), factors_(table_of(multiply, setting, tables)) {}

  void run(const Bunch& bunch) const override {
    in_pieces(setting_.threads, setting_.points, [&](std::int64_t begin, std::int64_t end) {
      const Bytes start = begin * setting_.kernels.complex_bytes;
      for (std::int64_t line = 0; line < bunch.count; ++line) {
        setting_.kernels.product(factors_ + start, bunch.source_line(line) + start,
                                 bunch.target_line(line) + start, end - begin);
      }
    });
  }

 private:
  OperationSetting setting_;
  const Byte* factors_;
};

}  // namespace

const Byte* table_of(const Multiply& multiply, const OperationSetting& setting, Tables& tables) {
  Byte* const table = tables.complex(setting.points).begin();
  if (setting.kernels.real_bytes() == 4) {
    fill_table(multiply, setting.points, reinterpret_cast<std::complex<float>*>(table));
  } else {
    fill_table(multiply, setting.points, reinterpret_cast<std::complex<double>*>(table));
  }
  return table;
}

std::unique_ptr<Operation> make_operation(const Multiply& multiply, const OperationSetting& setting,
                                          Tables& tables) {
  return std::make_unique<MultiplyOperation>(multiply, setting, tables);
}

}  // namespace anyfft::detail::cpu
