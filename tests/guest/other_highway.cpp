// Stands for the libhwy.so.1 of a distribution, which numbers the instruction sets differently.
#include <cstdint>
#include <cstdlib>

namespace hwy {
std::int64_t SupportedTargets() { std::abort(); }
}  // namespace hwy
