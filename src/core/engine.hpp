// What an engine makes of a problem.
#pragma once

#include <anyfft/plan.hpp>
#include <cstddef>
#include <memory>
#include <string>

namespace anyfft::detail {

// The element with every index 0: the problem's offsets are already applied. The `imag` pointers are one
// real further on for interleaved data, and unused on a real side.
struct Operands {
  const void* in;
  const void* in_imag;
  void* out;
  void* out_imag;
  const void* filter = nullptr;  // A convolution's, as it was prepared.
  void* user_data = nullptr;     // For the caller's load and store code.
};

// A transform that is one function of two pointers, if neither side is split. The shortest take less time
// than a chain of virtual calls.
struct Shortcut {
  void (*function)(const void* context, const unsigned char* in, unsigned char* out) = nullptr;
  const void* context = nullptr;
};

class Executable {
 public:
  Executable() = default;
  Executable(const Executable&) = delete;
  Executable& operator=(const Executable&) = delete;
  virtual ~Executable() = default;

  // Safe from many threads at once. With no `resources.scratch`, the engine lends its own.
  virtual void run(const Operands& operands, const resources& resources) const = 0;

  [[nodiscard]] virtual std::string recipe() const = 0;
  // A multiple of 8 that includes the room to align the caller's pointer.
  [[nodiscard]] virtual std::size_t scratch_bytes() const = 0;
  // Tables and own scratch: what keeping this in the plan cache costs.
  [[nodiscard]] virtual std::size_t held_bytes() const = 0;

  [[nodiscard]] virtual Shortcut shortcut() const { return {}; }

  // The engine's memory, for a prepared filter. It may be released while calls that read it are still queued.
  [[nodiscard]] virtual std::shared_ptr<void> allocate(std::size_t /*bytes*/) const {
    throw error(errc::unsupported, "memory", "is a null pointer, but this engine cannot allocate a filter");
  }
};

}  // namespace anyfft::detail
