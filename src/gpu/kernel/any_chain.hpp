// Operations whose types are known only at run time: in the planner, and in a kernel that is compiled before
// its shape is known.
#pragma once

#include <cstddef>
#include <utility>
#include <variant>

#include "gpu/kernel/chain.hpp"
#include "gpu/kernel/jobs.hpp"

namespace anyfft::detail::gpu {

// Every operation. Those of jobs come last.
using AnyOperation = std::variant<Scale, Multiply, Segments, HalfSpectrum, Chirp, HalveRealBins, Interleave,
                                  Twiddle, Range, Rotate, Window, Magnitude, Product, OverlapAdd>;

#if defined(__SYCL_DEVICE_ONLY__)
inline constexpr std::size_t interpreted_operations = 8;  // The table-driven kernels do no jobs.
#else
inline constexpr std::size_t interpreted_operations = std::variant_size_v<AnyOperation>;
#endif

// As std::visit, which may call through a table of pointers, as no SYCL kernel can.
template <std::size_t I = 0, class Visit>
ANYFFT_INLINE void with_type(const AnyOperation& any, const Visit& visit) {
  if constexpr (I < interpreted_operations) {
    any.index() == I ? visit(*std::get_if<I>(&any)) : with_type<I + 1>(any, visit);
  }
}

// Does what a Chain of the same operations does.
struct AnyChain {
  static constexpr bool takes_butterflies = true;

  const AnyOperation* operations;
  int count;

  template <class Line>
  [[nodiscard]] ANYFFT_DEVICE typename Line::Complex fetch(const Line& line, Point at) const {
    typename Line::Complex x{};
    bool going = true;
    for (int i = 0; i < count && going; ++i) {
      with_type(operations[i], [&]<class Each>(const Each& each) ANYFFT_INLINE_LAMBDA {
        if constexpr (Each::reaches_memory) {
          if (each.reads(line, at)) x = each.fetch(line, at);
        }
        going = each.reads(line, at) && !Each::reaches_memory;
        if (going) at = each.toward_memory(line, at);
      });
    }
    return going ? line.read(at) : x;
  }

  template <class Line, class Complex>
  [[nodiscard]] ANYFFT_DEVICE Complex load(const Line& line, Point at, Complex x) const {
    // A kernel has no stack, so the way down is walked again for each operation on the way up.
    for (int depth = count - 1; depth >= 0; --depth) {
      Point there = at;
      bool read = true;
      for (int i = 0; i <= depth && read; ++i) {
        with_type(operations[i], [&](const auto& each) ANYFFT_INLINE_LAMBDA {
          read = each.reads(line, there);
          if (read && i == depth) x = each.load(line, there, x);
          if (read && i < depth) there = each.toward_memory(line, there);
        });
      }
    }
    return x;
  }

  template <class Line, class Complex>
  ANYFFT_DEVICE void store(const Line& line, Point at, Complex x) const {
    bool going = true;
    for (int i = 0; i < count && going; ++i) {
      with_type(operations[i], [&]<class Each>(const Each& each) ANYFFT_INLINE_LAMBDA {
        going = each.writes(line, at);
        if (!going) return;
        x = each.store(line, at, x);
        if constexpr (Each::reaches_memory) each.put(line, at, x);
        going = !Each::reaches_memory;
        at = each.toward_memory(line, at);
      });
    }
    if (going) line.write(at, x);
  }

  template <class Group>
  ANYFFT_DEVICE void prepare(const Group& group, int thread, int threads) const {
    if (const Twiddle* const found = twiddle()) found->prepare(group, thread, threads);
  }
  template <int MaxRadix, class Line, class Complex>
  ANYFFT_DEVICE void apply(const Line& line, int point, Complex* x) const {
    if (const Twiddle* const found = twiddle()) found->apply<MaxRadix>(line, point, x);
  }

  [[nodiscard]] ANYFFT_DEVICE const Twiddle* twiddle() const {
    return count > 0 ? std::get_if<Twiddle>(operations) : nullptr;
  }
};

}  // namespace anyfft::detail::gpu
