// What the library keeps, and when it gives that back. A prime length takes about 75 bytes for each point.
#include <gtest/gtest.h>
#include <malloc.h>
#include <mkl_dfti.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <anyfft/anyfft.hpp>
#include <array>
#include <fstream>
#include <vector>

#include "guest/host.hpp"
#include "guest/process.hpp"
#include "guest/transforms.hpp"
#include "guest/trap.hpp"

namespace anyfft::guest {
namespace {

constexpr long megabyte = 1 << 20;

struct Process {
  Process() {
    std::ifstream("/proc/self/statm") >> mapped_bytes >> resident_bytes;
    mapped_bytes *= sysconf(_SC_PAGESIZE);
    resident_bytes *= sysconf(_SC_PAGESIZE);
  }

  long mapped_bytes = 0, resident_bytes = 0;
};

long allocated_bytes() {
  const struct mallinfo heap = mallinfo();  // mallinfo2 is later than glibc 2.28.
  return long{heap.uordblks} + heap.hblkhd;
}

problem line_of(std::int64_t length) { return dense(precision::f64, kind::forward, {length}); }

// Plans of about 1.5 MB each, which nobody holds.
void make_small_plans(int count) {
  problem prime = line_of(20011);
  for (; prime.in_offset < count; ++prime.in_offset) (void)plan(prime, {.threads = 1});
}

// The cache keeps the plan of a one-line call, even a large one.
void transform_in_one_line(std::int64_t length) {
  std::vector<Complex> data(length);
  forward(data.data(), data.data(), {length});
}

void limit_address_space(long spare_bytes) {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  limit.rlim_cur = Process().mapped_bytes + spare_bytes;
  ASSERT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
}

// So that the heap has no free room to hide a request in.
const std::string without_slack = "MALLOC_MMAP_THRESHOLD_=65536";

TEST(Memory, GoesWithTheLastDescriptor) {
  in_new_process("", [] {
    const Process before;
    for (const std::int64_t length : {1000003, 1000033, 1000037}) EXPECT_TRUE(dfti({length, 1}).is_right());
    EXPECT_LT(allocated_bytes(), 2 * megabyte);
    malloc_trim(0);  // Of this test's own arrays.
    EXPECT_LT(Process().resident_bytes - before.resident_bytes, 16 * megabyte);
  });
}

TEST(Memory, OfSmallPlansIsBounded) {
  in_new_process("", [] {
    make_small_plans(50);
    EXPECT_GT(allocated_bytes(), 24 * megabyte);
    EXPECT_LT(allocated_bytes(), 34 * megabyte);
  });
}

TEST(Memory, OfOneLineCallsIsBoundedAndCleared) {
  in_new_process("", [] {
    for (const std::int64_t length : {1000003, 1000033, 1000037, 1000039, 1000081})
      transform_in_one_line(length);
    EXPECT_GT(allocated_bytes(), 128 * megabyte);
    EXPECT_LT(allocated_bytes(), 258 * megabyte);
    clear_plan_cache();
    EXPECT_LT(allocated_bytes(), 2 * megabyte);
  });
}

TEST(AddressLimit, CacheGivesWayToAPlan) {
  in_new_process(without_slack, [] {
    transform_in_one_line(500009);
    make_small_plans(20);
    limit_address_space(2 * megabyte);
    EXPECT_NO_THROW((void)dfti({200003, 1}));
  });
}

TEST(AddressLimit, CacheGivesWayToACallThatOverlapsAnother) {
  in_new_process(without_slack, [] {
    const Transform transform = native({200003, 1}, 1);
    std::vector<Complex> in(transform.rows.length, 1), out(in.size());
    make_small_plans(20);
    run_with_trap(transform, [&] {
      limit_address_space(megabyte);
      EXPECT_NO_THROW(transform.run(in.data(), out.data()));
    });
    EXPECT_NEAR(out[0].real(), 200003, 1e-6);
  });
}

TEST(AddressLimit, CacheGivesWayToAPackedFormat) {
  in_new_process(without_slack, [] {
    DFTI_DESCRIPTOR_HANDLE handle = nullptr;
    const std::array<MKL_LONG, 2> lengths{1024, 1024};
    ASSERT_EQ(DftiCreateDescriptor(&handle, DFTI_DOUBLE, DFTI_REAL, 2, lengths.data()), DFTI_NO_ERROR);
    DftiSetValue(handle, DFTI_CONJUGATE_EVEN_STORAGE, DFTI_COMPLEX_REAL);
    DftiSetValue(handle, DFTI_PACKED_FORMAT, DFTI_PACK_FORMAT);
    make_small_plans(20);
    limit_address_space(4 * megabyte);
    EXPECT_EQ(DftiCommitDescriptor(handle), DFTI_NO_ERROR);
  });
}

TEST(AddressLimit, APlanThatCannotFitIsRefused) {
  in_new_process(without_slack, [] {
    make_small_plans(2);
    limit_address_space(16 * megabyte);
    EXPECT_THROW((void)plan(line_of(1000003)), error);
    EXPECT_TRUE(native({61, 1}).is_right());
  });
}

class MemoryLimit : public testing::TestWithParam<Cgroups::Version> {
 protected:
  static void within(long bytes, void (*body)(const Cgroups&)) {
    in_new_process("", [&] {
      const Cgroups groups(GetParam());
      groups.set_memory_limit("/batch", bytes);
      body(groups);
    });
  }
};

INSTANTIATE_TEST_SUITE_P(Version, MemoryLimit, testing::Values(Cgroups::v1, Cgroups::v2),
                         testing::PrintToStringParamName());

TEST_P(MemoryLimit, BoundsTheCache) {
  within(128 * megabyte, [](const Cgroups& /*groups*/) {
    make_small_plans(12);
    transform_in_one_line(200003);
    EXPECT_LT(allocated_bytes(), 10 * megabyte);
  });
}

TEST_P(MemoryLimit, CacheGivesWayWhenLittleIsLeft) {
  within(1024 * megabyte, [](const Cgroups& groups) {
    make_small_plans(12);
    groups.set_memory_use("/batch", 1020 * megabyte, 500 * megabyte);
    (void)plan(line_of(200003));
    EXPECT_GT(allocated_bytes(), 12 * megabyte) << "Cached files are as good as free.";
    groups.set_memory_use("/batch", 1020 * megabyte, 0);
    (void)plan(line_of(200009));
    EXPECT_LT(allocated_bytes(), 2 * megabyte);
  });
}

TEST_P(MemoryLimit, CacheGivesWayToScratch) {
  within(1024 * megabyte, [](const Cgroups& groups) {
    make_small_plans(12);
    groups.set_memory_use("/batch", 1020 * megabyte, 0);
    ASSERT_GT(plan(dense(precision::f64, kind::forward, {1 << 20}, 1, placement::in_place)).scratch_bytes(),
              8 * megabyte);
    EXPECT_LT(allocated_bytes(), 2 * megabyte);
  });
}

TEST_P(MemoryLimit, APlanBeyondItIsRefused) {
  within(64 * megabyte, [](const Cgroups& /*groups*/) {
    struct sysinfo machine{};
    ASSERT_EQ(sysinfo(&machine), 0);
    const auto swap_bytes = static_cast<std::int64_t>(machine.totalswap * machine.mem_unit);
    std::int64_t length = 2 * 1000003;
    while (length * 16 < swap_bytes) length *= 2;
    try {
      (void)plan(line_of(length));
      ADD_FAILURE() << "The process would have been killed.";
    } catch (const error& failure) {
      EXPECT_EQ(failure.code(), errc::out_of_memory);
    }
  });
}

}  // namespace
}  // namespace anyfft::guest
