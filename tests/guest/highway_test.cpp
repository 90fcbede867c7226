// Programs that have a Highway of their own.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include "guest/process.hpp"
#include "guest/transforms.hpp"

namespace anyfft::guest {
namespace {

TEST(Highway, AnotherIsNotCalled) {
  in_new_process("LD_PRELOAD='" OTHER_HIGHWAY "'", [] { EXPECT_TRUE(dfti().is_right()); });
}

TEST(Highway, NoneIsBroughtIn) {
  in_new_process("", [] {
    EXPECT_TRUE(dfti().is_right());
    EXPECT_EQ(dlopen("libhwy.so.1", RTLD_LAZY | RTLD_NOLOAD), nullptr);
    EXPECT_EQ(dlsym(RTLD_DEFAULT, "_ZN3hwy16SupportedTargetsEv"), nullptr);
  });
}

}  // namespace
}  // namespace anyfft::guest
