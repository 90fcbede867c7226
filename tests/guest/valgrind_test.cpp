// Runs under valgrind, which fails on a bad access and on any block that is even possibly lost at exit.
#include <gtest/gtest.h>

#include "guest/host.hpp"
#include "guest/transforms.hpp"

namespace anyfft::guest {
namespace {

TEST(Valgrind, FindsNothingAfterThreadedTransforms) {
  pretend_cpus(3);
  for (const std::int64_t length : {13, 1009, 2310}) EXPECT_TRUE(native({length, 2}).is_right());
  EXPECT_EQ(dfti().threads(), 3);
}

}  // namespace
}  // namespace anyfft::guest
