// The table of descriptor parameters, for all three APIs.
#pragma once

#include <anyfft/onemkl/config.hpp>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace anyfft::detail::descriptor {

using Param = oneapi::mkl::dft::config_param;
using Choice = oneapi::mkl::dft::config_value;

// The C API alone has these.
inline constexpr Param input_distance{DFTI_INPUT_DISTANCE};
inline constexpr Param output_distance{DFTI_OUTPUT_DISTANCE};
inline constexpr Param descriptor_name{DFTI_DESCRIPTOR_NAME};

inline constexpr std::size_t param_count = static_cast<std::size_t>(Param::WORKSPACE_ESTIMATE) + 1;

// DFTI, oneapi::mkl::dft and oneapi::math::dft, as bits.
enum class Dialect : std::uint8_t { c = 1, mkl = 2, math = 4 };

enum class Type : std::uint8_t { choice, integer, scale, lengths, strides, text };

struct Parameter {
  Param id;
  std::string_view name;
  Type type;
  std::uint8_t readable, writable;        // Dialects.
  std::array<Choice, 5> choices{};        // What it accepts, the default first.
  std::array<Choice, 2> unimplemented{};  // What it could mean, but does not.
};

// These throw an anyfft::error if the dialect lacks the parameter, or cannot set it.
const Parameter& readable(Param id, Dialect dialect);
const Parameter& writable(Param id, Dialect dialect);

// Throws unless the parameter accepts it.
void check_choice(const Parameter& parameter, Choice choice);
Choice default_choice(Param id);

std::string_view name(Param id);
std::string name(Choice choice);

// Throws an anyfft::error, which each front turns into its own kind.
[[noreturn]] void refuse(Param id, std::string_view reason);

// The value of VERSION.
std::string_view version_text();

}  // namespace anyfft::detail::descriptor
