// Composes operations. A chain lists them from the transform to memory, for loads and for stores alike.
//
// A load has two halves, so that a thread can have many points on their way at once. fetch() goes down the
// chain to find the element, and starts to read it. load() brings what was fetched back up the chain.
#pragma once

#include "gpu/kernel/twiddle.hpp"

namespace anyfft::detail::gpu {

template <class... Operations>
struct Chain {
  static constexpr bool takes_butterflies = false;

  template <class Line>
  [[nodiscard]] ANYFFT_DEVICE auto fetch(const Line& line, Point at) const {
    return line.read(at);
  }
  template <class Line, class Complex>
  [[nodiscard]] ANYFFT_DEVICE Complex load(const Line& /*line*/, Point /*at*/, Complex x) const {
    return x;
  }
  template <class Line, class Complex>
  ANYFFT_DEVICE void store(const Line& line, Point at, Complex x) const {
    line.write(at, x);
  }
};

template <class First, class... Rest>
struct Chain<First, Rest...> {
  static_assert(!First::reaches_memory || sizeof...(Rest) == 0);
  static_assert(!Chain<Rest...>::takes_butterflies);
  static constexpr bool takes_butterflies = First::takes_butterflies;

  First first;
  Chain<Rest...> rest;

  template <class Line>
  [[nodiscard]] ANYFFT_DEVICE typename Line::Complex fetch(const Line& line, Point at) const {
    if (!first.reads(line, at)) return {};
    if constexpr (First::reaches_memory) {
      return first.fetch(line, at);
    } else {
      return rest.fetch(line, first.toward_memory(line, at));
    }
  }

  template <class Line, class Complex>
  [[nodiscard]] ANYFFT_DEVICE Complex load(const Line& line, Point at, Complex x) const {
    if (!first.reads(line, at)) return {};
    return first.load(line, at, rest.load(line, first.toward_memory(line, at), x));
  }

  template <class Line, class Complex>
  ANYFFT_DEVICE void store(const Line& line, Point at, Complex x) const {
    if (!first.writes(line, at)) return;
    if constexpr (First::reaches_memory) {
      first.put(line, at, first.store(line, at, x));
    } else {
      rest.store(line, first.toward_memory(line, at), first.store(line, at, x));
    }
  }

  template <class Group>
  ANYFFT_DEVICE void prepare(const Group& group, int thread, int threads) const {
    first.prepare(group, thread, threads);
  }
  template <int MaxRadix, class Line, class Complex>
  ANYFFT_DEVICE void apply(const Line& line, int point, Complex* x) const {
    first.template apply<MaxRadix>(line, point, x);
  }
};

ANYFFT_DEVICE Chain<> chain() { return {}; }

template <class First, class... Rest>
ANYFFT_DEVICE Chain<First, Rest...> chain(const First& first, const Rest&... rest) {
  return {first, chain(rest...)};
}

}  // namespace anyfft::detail::gpu
