// Handles that are not, or no longer, ours, with no other library to pass them on to.
#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <deque>
#include <thread>

#include "dfti/descriptor.hpp"
#include "os/memory.hpp"

namespace anyfft::verify {
namespace {

void expect_every_function_to_refuse(DFTI_DESCRIPTOR_HANDLE handle) {
  std::vector<double> data(8, 1);
  DFTI_DESCRIPTOR_HANDLE copy = nullptr, freed = handle;
  for (const MKL_LONG status :
       {DftiSetValue(handle, DFTI_FORWARD_SCALE, 0.5), DftiSetValue(handle, DFTI_PLACEMENT, DFTI_INPLACE),
        DftiGetValue(handle, DFTI_DIMENSION, data.data()), DftiCommitDescriptor(handle),
        DftiComputeForward(handle, data.data()), DftiComputeBackward(handle, data.data()),
        DftiCopyDescriptor(handle, &copy), DftiFreeDescriptor(&freed)}) {
    EXPECT_EQ(status, DFTI_BAD_DESCRIPTOR);
  }
  EXPECT_EQ(data, std::vector<double>(8, 1));
  EXPECT_EQ(copy, nullptr);
  EXPECT_EQ(freed, handle);
}

MKL_LONG length_of(const Descriptor& descriptor) {
  MKL_LONG length = 0;
  EXPECT_EQ(DftiGetValue(descriptor.handle, DFTI_LENGTHS, &length), DFTI_NO_ERROR);
  return length;
}

TEST(Handles, AForeignOneIsNotRead) {
  namespace os = detail::os;
  void* const unreadable = os::allocate_aligned(os::page_bytes(), os::page_bytes());
  ASSERT_TRUE(os::set_accessible(unreadable, os::page_bytes(), false));
  expect_every_function_to_refuse(static_cast<DFTI_DESCRIPTOR_HANDLE>(unreadable));
  ASSERT_TRUE(os::set_accessible(unreadable, os::page_bytes(), true));
  os::free_aligned(unreadable);
}

TEST(Handles, AFreedOneIsNotTakenForTheNextThatIsMade) {
  DFTI_DESCRIPTOR_HANDLE freed = Descriptor(DFTI_COMPLEX, {4}).handle;
  const Descriptor next(DFTI_COMPLEX, {4});
  next.commit();
  expect_every_function_to_refuse(freed);
  EXPECT_EQ(length_of(next), 4);
}

TEST(Handles, ThreadsKeepThousandsApart) {
  std::array<std::jthread, 2> threads;
  for (MKL_LONG first = 1; std::jthread& thread : threads) {
    thread = std::jthread([first] {
      constexpr MKL_LONG kept = 2000;
      std::deque<Descriptor> descriptors;
      for (MKL_LONG length = first; length < first + 5 * kept; ++length) {
        descriptors.emplace_back(DFTI_REAL, Lengths{length});
        if (std::ssize(descriptors) <= kept) continue;
        ASSERT_EQ(length_of(descriptors.front()), length - kept);
        descriptors.pop_front();
      }
    });
    first += 1'000'000;
  }
}

#if !defined(_WIN32) && !defined(__SANITIZE_ADDRESS__)  // Its allocator can stay locked in a child.
TEST(Handles, AChildMakesOneWheneverItWasForked) {
  const std::jthread churn([](const std::stop_token& token) {
    while (!token.stop_requested()) const Descriptor descriptor(DFTI_COMPLEX, {4});
  });
  for (int round = 0; round < 20; ++round) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(60);
      _exit(length_of(Descriptor(DFTI_COMPLEX, {7})) == 7 ? 0 : 1);
    }
    int status = -1;
    ASSERT_EQ(waitpid(child, &status, 0), child);
    ASSERT_EQ(status, 0);
  }
}
#endif

}  // namespace
}  // namespace anyfft::verify
