// Whether a device's memory is given to MPI: the device's guess, and the variable that overrides it.
#include <cstdlib>

#include "mpi/native.hpp"

namespace anyfft::verify {
namespace {

using Reach = inner::Device::Reach;

constexpr const char* variable = "ANYFFT_MPI_GPU_AWARE";

// Sets the variable while it lives. To the library, an empty value is none.
class Awareness {
 public:
  explicit Awareness(const char* value) { setenv(variable, value, 1); }
  Awareness(const Awareness&) = delete;
  Awareness& operator=(const Awareness&) = delete;
  ~Awareness() { setenv(variable, before_.c_str(), 1); }

 private:
  std::string before_ = std::getenv(variable) != nullptr ? std::getenv(variable) : "";
};

bool uses_host_buffers(Reach guess, const char* value) {
  const Awareness awareness(value);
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
    const Awareness awareness(is_last_rank() ? value : "");
    EXPECT_TRUE(refuses(variable, [] { mpi::plan(MPI_COMM_WORLD, usual({8, 8}), target().options()); }));
  }
}

}  // namespace
}  // namespace anyfft::verify
