// The memory that a plan owns: its tables, and the scratch that it lends to calls.
#pragma once

#include <atomic>
#include <complex>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/factors.hpp"
#include "cpu/kernels/kernels.hpp"

namespace anyfft::detail::cpu {

constexpr Bytes whole_lines(Bytes size) { return round_up(size, cache_line); }

// An odd number of cache lines, so that rows this far apart spread over every cache set.
constexpr Bytes odd_lines(Bytes size) { return whole_lines(size) | cache_line; }

inline bool starts_cache_line(const Byte* data) {
  return reinterpret_cast<std::uintptr_t>(data) % cache_line == 0;
}

// The first address from `data` on that starts one.
inline Byte* next_cache_line(Byte* data) {
  return data + (-reinterpret_cast<std::uintptr_t>(data) % cache_line);
}

// Memory that is aligned to a cache line. The allocator takes several times as long to align it itself.
class Block {
 public:
  // Takes over what release() gave.
  Block(Byte* allocation, Bytes size) : allocation_(allocation, {size}) {}

  [[nodiscard]] Byte* get() const { return next_cache_line(allocation_.get()); }
  [[nodiscard]] Byte* release() { return allocation_.release(); }

 private:
  struct Free {
    void operator()(Byte* allocation) const;

    Bytes size;
  };

  std::unique_ptr<Byte, Free> allocation_;
};

// Whether RAM and swap are large enough. Asking for more can succeed, and end the process on first use.
bool host_holds(double bytes);

// It is not initialised. The pages of a large one go back to the system with it.
Block allocate_block(Bytes size);

// Writes complex numbers to a table, rounding each once to the plan's precision.
class TableWriter {
 public:
  TableWriter(Byte* table, Bytes complex_bytes) : begin_(table), single_(complex_bytes == 8) {}

  void push(std::complex<double> value) { set(count_++, value); }

  // Pushes value(i) for each i below `count`, several times as quickly.
  template <class Value>
  void push_each(std::int64_t count, const Value& value) {
    const auto fill = [&]<class Complex>(Complex* entries) {
      for (std::int64_t i = 0; i < count; ++i) entries[i] = Complex(value(i));
    };
    single_ ? fill(reinterpret_cast<std::complex<float>*>(begin_) + count_)
            : fill(reinterpret_cast<std::complex<double>*>(begin_) + count_);
    count_ += count;
  }

  void set(std::int64_t index, std::complex<double> value) const {
    if (single_) {
      reinterpret_cast<std::complex<float>*>(begin_)[index] = std::complex<float>(value);
    } else {
      reinterpret_cast<std::complex<double>*>(begin_)[index] = value;
    }
  }

  [[nodiscard]] Byte* begin() const { return begin_; }

 private:
  Byte* begin_;
  std::int64_t count_ = 0;
  bool single_;
};

class Tables {
 public:
  explicit Tables(Bytes complex_bytes) : complex_bytes_(complex_bytes) {}

  TableWriter complex(std::int64_t count) { return {allocate(count * complex_bytes_), complex_bytes_}; }

  template <class Integer>
  std::span<Integer> integers(std::int64_t count) {
    return {reinterpret_cast<Integer*>(allocate(count * static_cast<Bytes>(sizeof(Integer)))),
            static_cast<std::size_t>(count)};
  }

  // Adds to bytes() those of tables that are shared with other plans.
  void add_shared(const Tables& shared) { bytes_ += shared.bytes_; }
  [[nodiscard]] Bytes bytes() const { return bytes_; }

 private:
  Byte* allocate(Bytes size);

  Bytes complex_bytes_;
  Bytes bytes_ = 0;
  std::vector<Block> blocks_;
  std::span<Byte> spare_;
};

// Blocks of one size for concurrent calls. The first is allocated at once, others when calls overlap.
// There is no lock, so none can be left held across a fork.
class ScratchPool {
 public:
  explicit ScratchPool(Bytes size);
  ScratchPool(const ScratchPool&) = delete;
  ScratchPool& operator=(const ScratchPool&) = delete;
  ~ScratchPool();

  Block take();
  void give_back(Block block);

 private:
  Bytes size_;
  std::vector<std::atomic<Byte*>> idle_;
};

}  // namespace anyfft::detail::cpu
