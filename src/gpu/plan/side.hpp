// The input or the output of a pass: where it is, and the operations between it and the transform.
#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/step.hpp"
#include "gpu/kernel/any_chain.hpp"

namespace anyfft::detail::gpu {

// The complex numbers that an operation reads. They are made only for the plan that is chosen.
struct Table {
  // fill(values) writes `entries` of them, given a pointer to std::complex of either precision.
  template <class Fill>
  Table(std::int64_t entries, const Fill& fill) : entries(entries), fill_f32(fill), fill_f64(fill) {}

  void fill(std::complex<float>* values) const { fill_f32(values); }
  void fill(std::complex<double>* values) const { fill_f64(values); }

  std::int64_t entries;
  std::function<void(std::complex<float>*)> fill_f32;
  std::function<void(std::complex<double>*)> fill_f64;
};

struct PlannedOperation {
  AnyOperation operation;
  std::shared_ptr<const Table> table{};
};

struct Side {
  Buffer buffer = Buffer::in;
  std::int64_t offset = 0;  // In reals.
  Format format = Format::interleaved;
  bool real_points = false;                 // As in Layout.
  double real_factor = 1, imag_factor = 1;  // For Scale.
  std::vector<PlannedOperation> chain{};    // From the transform to memory.
  Stored type = Stored::native;
  std::string code{};               // The caller's, for each element.
  bool has_narrow_offsets = false;  // Those that it is given, even in reals, are from 0 to 2^31.
  // The chain ends with some of the step's own loads or stores. The planner knows no more of those than this.
  bool is_opaque = false;
  std::int64_t positions = 0;  // They stay below this one, and stores write all that are.
  std::int64_t reach = 0;      // The largest number that they work out.
  // If they cut a signal into blocks: the positions from one to the next, and how many of those it holds.
  std::int64_t hop = 0, whole_blocks = 0;

  // Puts it next to the transform.
  void add(PlannedOperation planned) { chain.insert(chain.begin(), std::move(planned)); }

  // The operation of that type, or null.
  template <class Type>
  [[nodiscard]] const Type* find() const {
    for (const PlannedOperation& each : chain) {
      if (const Type* const found = std::get_if<Type>(&each.operation)) return found;
    }
    return nullptr;
  }
  template <class Type>
  [[nodiscard]] Type* find() {
    return const_cast<Type*>(std::as_const(*this).find<Type>());
  }
  template <class Type>
  [[nodiscard]] bool has() const {
    return find<Type>() != nullptr;
  }

  // From one of a line's points to the next, among those of the whole transform.
  [[nodiscard]] std::int64_t spacing() const { return has<Interleave>() ? find<Interleave>()->spacing : 1; }

  // How many points of a transform of `length` it keeps.
  [[nodiscard]] std::int64_t stored_points(std::int64_t length) const {
    return has<HalfSpectrum>() ? length / 2 + 1 : length;
  }

  // How many elements a line of such a transform has in memory.
  [[nodiscard]] std::int64_t elements(std::int64_t length) const {
    return is_opaque ? positions : stored_points(length);
  }

  // Whether point p is simply the element at position p, times some factor.
  [[nodiscard]] bool is_plain() const {
    return type == Stored::native && std::ssize(chain) == (has<Scale>() ? 1 : 0) + (has<Twiddle>() ? 1 : 0);
  }
};

Scalar scalar(double value);

// A side with no operations yet.
Side side_of(const View& view);

// Gives a side a step's loads or stores, which take or give `points` points next to the transform.
void add_loads(Side& side, const Step& step, std::int64_t points);
void add_stores(Side& side, const Step& step, std::int64_t points);

Filter filter_of(const detail::Product& product, const Step& step);

void add_scale(Side& side, double real_factor, double imag_factor);

// The first `count` entries of the chirp for a transform of `length`.
std::shared_ptr<const Table> chirp_table(std::int64_t length, std::int64_t count);
void add_chirp(Side& side, std::int64_t length, std::shared_ptr<const Table> table);

// For roots of unity of that order. The fields that depend on the tile are left to make_pass().
void add_twiddle(Side& side, std::int64_t order);

}  // namespace anyfft::detail::gpu
