// The stand-ins for Intel's service functions.
#include <algorithm>
#include <thread>

#include "dfti/descriptor.hpp"

namespace anyfft::verify {
namespace {

TEST(Service, BlocksAreAlignedZeroedAndCounted) {
  for (const int alignment : {0, 3, 16, 64, 4096}) {
    auto* block = static_cast<char*>(mkl_calloc(10, 3, alignment));
    EXPECT_EQ(std::count(block, block + 30, 0), 30);
    block[29] = 7;
    block = static_cast<char*>(mkl_realloc(block, 1000));
    EXPECT_EQ(block[29], 7);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(block) % std::max(alignment, 64), 0);
    int blocks = 0;
    EXPECT_EQ(mkl_mem_stat(&blocks), 1000);
    EXPECT_EQ(blocks, 1);
    mkl_free(block);
  }
  mkl_free(nullptr);
  EXPECT_EQ(mkl_malloc(0, 64), nullptr);
  EXPECT_EQ(mkl_malloc(SIZE_MAX, 64), nullptr);
  EXPECT_EQ(mkl_calloc(SIZE_MAX / 2 + 2, 2, 64), nullptr);
  EXPECT_EQ(mkl_mem_stat(nullptr), 0);
}

TEST(Service, ThreadOverridesDomainWhichOverridesAll) {
  const int original = mkl_get_max_threads();
  mkl_set_dynamic(0);
  mkl_set_num_threads(5);
  EXPECT_EQ(mkl_domain_get_max_threads(MKL_DOMAIN_FFT), 5);
  EXPECT_EQ(mkl_domain_set_num_threads(3, MKL_DOMAIN_FFT), 1);
  EXPECT_EQ(mkl_get_max_threads(), 5);
  EXPECT_EQ(mkl_set_num_threads_local(1), 0);
  std::jthread([] { EXPECT_EQ(mkl_domain_get_max_threads(MKL_DOMAIN_FFT), 3); }).join();

  const Descriptor descriptor(DFTI_COMPLEX, {512, 512});
  descriptor.commit();
  MKL_LONG threads = 0;
  DftiGetValue(descriptor.handle, DFTI_THREAD_LIMIT, &threads);
  EXPECT_EQ(threads, 1);

  EXPECT_EQ(mkl_set_num_threads_local(0), 1);
  mkl_domain_set_num_threads(0, MKL_DOMAIN_FFT);
  mkl_set_num_threads(original);
  mkl_set_dynamic(1);
}

TEST(Service, VersionMatchesTheHeaderAndFitsItsBuffer) {
  MKLVersion version{};
  mkl_get_version(&version);
  EXPECT_EQ(version.MajorVersion * 10000 + version.UpdateVersion * 100, INTEL_MKL_VERSION);
  std::string text(10, 'x');
  mkl_get_version_string(text.data(), 7);
  EXPECT_EQ(text, std::string("AnyFFT\0xxx", 10));
}

}  // namespace
}  // namespace anyfft::verify
