// A pass as the table-driven kernels take it. They are compiled ahead of time, so the host works out all that
// does not depend on the data or on the work-group, and they read it from tables.
#pragma once

#include <array>
#include <cstdint>

#include "gpu/kernel/any_chain.hpp"
#include "gpu/kernel/shape.hpp"

namespace anyfft::detail::portable {

// There is a kernel for each size and precision. The large one has the primes above the small one's radices,
// and 64-bit points.
enum class KernelSize { small, large };

// Done to the points that a work-item holds. An opcode is opcode_of(instruction, count of points).
// For an odd count, a real butterfly is the complex one, and `to_real` only mirrors the bins for it.
enum class Instruction : unsigned { complex, from_real, to_real, twiddle, multiply };

inline constexpr unsigned opcode_bits = 8;

constexpr unsigned opcode_of(Instruction instruction, int count) {
  return static_cast<unsigned>(instruction) * 32 + count;
}

inline constexpr int opcode_count = opcode_of(Instruction::multiply, 31) + 1;

// SYCL does not tell the size of the register file. This many threads of a small kernel fill 256 KB.
template <class Real>
inline constexpr int resident_threads = sizeof(Real) == 4 ? 768 : 512;

// A round that only fills or empties the tile gives each work-item this many items, so that their loads
// overlap.
template <class Real>
inline constexpr int copied_items = 32 / sizeof(Real);

// As much of a stage as the work-group does at once.
struct alignas(16) Round {
  enum Flags : unsigned { prepares = 1, after_barrier = 2, loads = 4, stores = 8, copies = 16, ends = 32 };

  unsigned flags;
  unsigned instructions;  // Opcodes, from the low bits up.
  int items, radix;
  device::Butterfly butterfly;
  int slot_stride, point_stride;
  int table, table_pitch;
  int zero_slot;
  int threads, line_bits;
};

// A device::Item in one load: 16 bits each for the slot, the entry, the point, and the row above the line.
// In a round that copies, the entry tells whether to conjugate.
class PackedItem {
 public:
  PackedItem(const device::Item& item, int line_bits)
      : bits_(field(item.slot) | field(item.entry) << 16 | field(item.point) << 32 |
              field(item.line | item.row << line_bits) << 48) {}

  [[nodiscard]] ANYFFT_DEVICE device::Item item(int line_bits) const {
    const auto low = static_cast<std::uint32_t>(bits_), high = static_cast<std::uint32_t>(bits_ >> 32);
    device::Item item{};
    item.slot = static_cast<int>(low & 0xffff);
    item.entry = static_cast<int>(low >> 16);
    item.point = static_cast<int>(high & 0xffff);
    item.line = static_cast<int>(high >> 16) & ((1 << line_bits) - 1);
    item.row = static_cast<int>(high >> 16) >> line_bits;
    return item;
  }

 private:
  static std::uint64_t field(int value) { return static_cast<std::uint16_t>(value); }

  std::uint64_t bits_;
};

// The kernels have a copy of their own for each of the common chains, and interpret any other. The common
// ones are a Scale and at most one operation more.
enum class ChainSort { plain, twiddled, half_spectrum, chirped, other };

struct SideProgram {
  gpu::Layout layout;
  ChainSort sort;
  int count;
  // For the common chains, that one operation.
  gpu::Twiddle twiddle;
  gpu::HalfSpectrum half_spectrum;
  gpu::Chirp chirp;
  std::array<gpu::AnyOperation, 12> operations;

  [[nodiscard]] ANYFFT_DEVICE gpu::AnyChain chain() const { return {operations.data(), count}; }
};

// What the kernels read of a pass.
struct alignas(16) Outline {
  int threads, lines, grid_axes;
  long long line_origin, spectrum_pitch;
  SideProgram in, out;
};

// Where each part of a pass's program starts, in bytes.
struct Offsets {
  long long outline, rounds, items, axes;
};

}  // namespace anyfft::detail::portable
