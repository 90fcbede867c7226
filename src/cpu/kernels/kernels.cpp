#include "cpu/kernels/targets.hpp"

#include <hwy/base.h>
#include <hwy/detect_targets.h>

#include <algorithm>
#include <anyfft/error.hpp>
#include <string>

#include "cpu/kernels/available.hpp"
#include "os/environment.hpp"

namespace anyfft::detail::cpu {
namespace {

struct InstructionSet {
  std::string_view name;
  std::int64_t target;
};

// Widest first. NEON is AArch64's baseline.
constexpr std::array instruction_sets{InstructionSet{"avx512", HWY_AVX3}, InstructionSet{"avx2", HWY_AVX2},
                                      InstructionSet{"neon", HWY_NEON_WITHOUT_AES},
                                      InstructionSet{"baseline", HWY_SSE2 | HWY_EMU128}};

// Highway's own answer is in its library, which is not linked.
std::int64_t supported_targets() {
#if HWY_ARCH_X86
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi") ||
      !__builtin_cpu_supports("bmi2"))
    return HWY_SSE2;
  if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512cd") ||
      !__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512dq") ||
      !__builtin_cpu_supports("avx512bw"))
    return HWY_SSE2 | HWY_AVX2;
#endif
  return HWY_TARGETS;
}

// Widest first, each with the one target that is compiled for it.
std::vector<InstructionSet> usable_instruction_sets() {
  const std::string_view cap = os::environment("ANYFFT_ISA");
  const auto* const widest = cap.empty() ? instruction_sets.begin()
                                         : std::ranges::find(instruction_sets, cap, &InstructionSet::name);
  if (widest == instruction_sets.end()) {
    throw error(errc::invalid_argument, "ANYFFT_ISA",
                "is \"" + std::string(cap) + "\", but must be avx512, avx2, neon or baseline");
  }

  const std::int64_t usable = supported_targets() & HWY_TARGETS;
  const std::int64_t narrowest = std::int64_t{1} << (63 - hwy::Num0BitsAboveMS1Bit_Nonzero64(usable));
  std::vector<InstructionSet> sets;
  for (const InstructionSet& set : instruction_sets) {
    const std::int64_t target = set.target & usable;
    if (target != 0 && (&set >= widest || target == narrowest)) sets.push_back({set.name, target});
  }
  return sets;
}

std::vector<Kernels> collect(Bytes complex_bytes) {
  std::vector<Kernels> tables;
  for (const auto& [name, target] : usable_instruction_sets()) {
    Kernels& kernels = tables.emplace_back();
    kernels.name = name;
    kernels.complex_bytes = complex_bytes;
    add_column_kernels(target, kernels);
    add_first_kernels(target, kernels);
    add_direct_kernels(target, kernels);
    add_real_kernels(target, kernels);
    add_row_kernels(target, kernels);
    add_sweep_kernels(target, kernels);
  }
  if (tables.size() > 1 && tables[0].single[1] == nullptr) {
    tables[0].single = tables[1].single;
    tables[0].single_real_forward = tables[1].single_real_forward;
    tables[0].single_real_backward = tables[1].single_real_backward;
  }
  return tables;
}

OperationKernels collect_operations(Bytes complex_bytes) {
  OperationKernels kernels{complex_bytes};
  add_operation_kernels(usable_instruction_sets().front().target, kernels);
  return kernels;
}

}  // namespace

const std::vector<Kernels>& available_kernels(precision precision) {
  // Never destroyed: plans may run in exit handlers.
  static const auto* const tables = new std::array{collect(8), collect(16)};
  return (*tables)[precision == precision::f32 ? 0 : 1];
}

const OperationKernels& operation_kernels(Bytes complex_bytes) {
  static const std::array tables{collect_operations(8), collect_operations(16)};
  return tables[complex_bytes == 8 ? 0 : 1];
}

}  // namespace anyfft::detail::cpu
