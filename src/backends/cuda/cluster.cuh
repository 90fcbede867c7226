// What the blocks of a cluster do to pass points to each other. It needs compute capability 9.0.
#pragma once

#include <anyfft/device/tile.hpp>

namespace anyfft::detail::gpu {

// The points travel as asynchronous stores, which a counter at the receiver adds up. A barrier would have to
// fence all of memory.
template <class Real>
struct Cluster {
  device::Pair<Real>* slots;
  device::Pair<Real>* counter;

  ANYFFT_DEVICE static unsigned address(const void* shared) {
    return static_cast<unsigned>(__cvta_generic_to_shared(shared));
  }
  ANYFFT_DEVICE static unsigned address_at(int member, const void* shared) {
    unsigned remote = 0;
    asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(remote) : "r"(address(shared)), "r"(member));
    return remote;
  }

  // For one thread of each block, before arrive().
  ANYFFT_DEVICE void open() const {
    asm volatile(
        "mbarrier.init.shared::cta.b64 [%0], 1;"
        "fence.mbarrier_init.release.cluster;" ::"r"(address(counter))
        : "memory");
  }

  // For that thread, after arrive(), since racecheck wants a barrier in between. Earlier points count too.
  ANYFFT_DEVICE void expect(int points) const {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address(counter)),
                 "r"(points * static_cast<int>(sizeof *slots))
                 : "memory");
  }

  ANYFFT_DEVICE static void arrive() {
    __syncwarp();
    asm volatile("barrier.cluster.arrive.relaxed.aligned;" ::: "memory");
  }
  ANYFFT_DEVICE static void await_vacancy() {
    __syncwarp();
    asm volatile("barrier.cluster.wait.aligned;" ::: "memory");
  }

  ANYFFT_DEVICE void send(int member, int slot, device::Complex<Real> x) const {
    const unsigned to = address_at(member, slots) + slot * static_cast<unsigned>(sizeof *slots);
    if constexpr (sizeof(Real) == sizeof(float)) {
      asm volatile(
          "st.async.shared::cluster.mbarrier::complete_tx::bytes.v2.f32 [%0], {%1, %2}, [%3];" ::"r"(to),
          "f"(x.re), "f"(x.im), "r"(address_at(member, counter)));
    } else {
      asm volatile(
          "st.async.shared::cluster.mbarrier::complete_tx::bytes.v2.f64 [%0], {%1, %2}, [%3];" ::"r"(to),
          "d"(x.re), "d"(x.im), "r"(address_at(member, counter)));
    }
  }

  ANYFFT_DEVICE void await_points() const {
    for (int done = 0; done == 0;) {
      asm volatile(
          "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], 0; selp.b32 %0, 1, 0, p; }"
          : "=r"(done)
          : "r"(address(counter))
          : "memory");
    }
  }
};

}  // namespace anyfft::detail::gpu
