// Runs any problem on seeded random data, and checks the result against the reference, the guard values in
// every gap and around every array, and that an out-of-place input is bit-identical afterwards.
#pragma once

#include <anyfft/plan.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "verify/reference.hpp"

namespace anyfft::verify {

// Where plans run. This one is the CPU engine on host memory.
class Target {
 public:
  explicit Target(const anyfft::options& options = {}) : options_(options) {}
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  virtual ~Target() = default;

  [[nodiscard]] const anyfft::options& options() const { return options_; }
  // Some devices have no double precision, and must refuse it.
  [[nodiscard]] virtual bool takes(precision /*precision*/) const { return true; }

  // A device copies `block` to its memory, aligned to 256 bytes, calls use(copy, stream), waits for the
  // work and copies all of it back. Small blocks come by the thousand, so it should keep its allocation.
  using Use = std::function<void(std::byte* memory, void* stream)>;
  virtual void lend(std::span<std::byte> block, const Use& use) const { use(block.data(), nullptr); }

 private:
  anyfft::options options_;
};

// Where each array's first or last real lies.
enum class Position {
  aligned,          // The pointer is aligned to 256 bytes.
  misaligned,       // The pointer is aligned to one real and no more.
  after_protected,  // The array begins where a protected page ends. Host memory only.
  before_protected  // The array ends where a protected page begins. Host memory only.
};

struct Settings {
  Position position = Position::aligned;
  bool external_scratch = false;  // Exactly scratch_bytes(), full of NaN, placed and guarded as the arrays.
  std::uint64_t seed = 1;
  // May change the random input, which is dense in the order batch, axes. The reference sees the change.
  // Results that it gives as NaN are left out of the error, and some of them must be NaN.
  std::function<void(Values& input)> edit{};
};

struct Verdict {
  std::string failure;  // What was wrong and how to repeat it; empty if nothing was.
  double error = 0, bound = 0;
};

// With a native plan. An anyfft::error counts as a failure.
Verdict check(const Target& target, const problem& problem, const Settings& settings = {});

// The pointers of one call, in bytes from the start of the block that holds all its arrays. The problem's
// offsets are not applied. In place, `in` and `out` are equal. The `imag` ones are for split storage.
struct Call {
  std::span<std::byte> block;
  std::ptrdiff_t in = 0, in_imag = 0, out = 0, out_imag = 0, scratch = 0;
};

// With any other API: `run` computes the problem in the block, and is called until enough points are pooled.
Verdict check(const std::function<void(const Call&)>& run, const problem& problem,
              const Settings& settings = {}, std::size_t scratch_bytes = 0);

// Executes on a block, or on a copy of it, that starts at `memory`.
void execute(const plan& plan, const Call& call, std::byte* memory, const resources& resources = {});

}  // namespace anyfft::verify
