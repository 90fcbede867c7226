// Whether a device's memory is given to MPI: the device's guess, and the variable that overrides it.
#include "mpi/native.hpp"

namespace anyfft::verify {
namespace {

using Reach = inner::Device::Reach;

constexpr const char* variable = "ANYFFT_MPI_GPU_AWARE";

bool uses_host_buffers(Reach guess, const char* value) {
  const Variable awareness(variable, value);
  const auto result = works_on(std::make_shared<LateDevice>(guess), Target(), usual({64, 64}));
  EXPECT_TRUE(result);
  return std::string_view(result.message()).ends_with("through host buffers");
}

TEST(SeveralRanks, HeedTheVariableOverTheGuess) {
  EXPECT_FALSE(uses_host_buffers(Reach::likely, ""));
  EXPECT_TRUE(uses_host_buffers(Reach::unlikely, ""));
  EXPECT_TRUE(uses_host_buffers(Reach::likely, "0"));
  EXPECT_FALSE(uses_host_buffers(Reach::unlikely, "1"));
  EXPECT_FALSE(uses_host_buffers(Reach::certain, "0"));
  EXPECT_EQ(uses_host_buffers(Reach::unlikely, is_last_rank() ? "1" : "0"), !is_last_rank());
}

TEST(Misuse, BadValueOfTheVariable) {
  for (const char* value : {"yes", "2", "1 "}) {
    const Variable awareness(variable, is_last_rank() ? value : "");
    EXPECT_TRUE(refuses(variable, [] { mpi::plan(MPI_COMM_WORLD, usual({8, 8}), target().options()); }));
  }
}

}  // namespace
}  // namespace anyfft::verify
