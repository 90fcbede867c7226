#include "fronts/mkl/descriptor/parameters.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <utility>

namespace anyfft::detail::descriptor {
namespace {

using enum oneapi::mkl::dft::config_param;
using enum oneapi::mkl::dft::config_value;

constexpr std::uint8_t none = 0;
constexpr auto in_c = static_cast<std::uint8_t>(Dialect::c);
constexpr auto in_math = static_cast<std::uint8_t>(Dialect::math);
constexpr std::uint8_t in_sycl = static_cast<std::uint8_t>(Dialect::mkl) | in_math;
constexpr std::uint8_t all = in_c | in_sycl;

// clang-format off
constexpr auto parameters = std::to_array<Parameter>({
  {FORWARD_DOMAIN,           "FORWARD_DOMAIN",           Type::choice,  all,     none},
  {PRECISION,                "PRECISION",                Type::choice,  all,     none},
  {COMMIT_STATUS,            "COMMIT_STATUS",            Type::choice,  all,     none},
  {DIMENSION,                "DIMENSION",                Type::integer, all,     none},
  {VERSION,                  "VERSION",                  Type::text,    all,     none},
  {LENGTHS,                  "LENGTHS",                  Type::lengths, all,     in_math},
  {FORWARD_SCALE,            "FORWARD_SCALE",            Type::scale,   all,     all},
  {BACKWARD_SCALE,           "BACKWARD_SCALE",           Type::scale,   all,     all},
  {NUMBER_OF_TRANSFORMS,     "NUMBER_OF_TRANSFORMS",     Type::integer, all,     all},
  {FWD_STRIDES,              "FWD_STRIDES",              Type::strides, all,     all},
  {BWD_STRIDES,              "BWD_STRIDES",              Type::strides, all,     all},
  {INPUT_STRIDES,            "INPUT_STRIDES",            Type::strides, all,     all},
  {OUTPUT_STRIDES,           "OUTPUT_STRIDES",           Type::strides, all,     all},
  {FWD_DISTANCE,             "FWD_DISTANCE",             Type::integer, all,     all},
  {BWD_DISTANCE,             "BWD_DISTANCE",             Type::integer, all,     all},
  {input_distance,           "INPUT_DISTANCE",           Type::integer, in_c,    in_c},
  {output_distance,          "OUTPUT_DISTANCE",          Type::integer, in_c,    in_c},
  {THREAD_LIMIT,             "THREAD_LIMIT",             Type::integer, all,     all},
  {NUMBER_OF_USER_THREADS,   "NUMBER_OF_USER_THREADS",   Type::integer, all,     all},
  {descriptor_name,          "DESCRIPTOR_NAME",          Type::text,    in_c,    in_c},
  {WORKSPACE_BYTES,          "WORKSPACE_BYTES",          Type::integer, in_sycl, none},
  {WORKSPACE_EXTERNAL_BYTES, "WORKSPACE_EXTERNAL_BYTES", Type::integer, in_sycl, none},
  {WORKSPACE_ESTIMATE_BYTES, "WORKSPACE_ESTIMATE_BYTES", Type::integer, in_sycl, none},
  {WORKSPACE_ESTIMATE,       "WORKSPACE_ESTIMATE",       Type::integer, in_sycl, none},
  {PLACEMENT,                "PLACEMENT",                Type::choice,  all,     all, {INPLACE, NOT_INPLACE}},
  {DESTROY_INPUT,            "DESTROY_INPUT",            Type::choice,  all,     all, {AVOID, ALLOW}},
  {WORKSPACE,                "WORKSPACE",                Type::choice,  all,     all, {ALLOW, AVOID}},
  {TRANSPOSE,                "TRANSPOSE",                Type::choice,  all,     in_sycl, {NONE, ALLOW}},
  {ORDERING,                 "ORDERING",                 Type::choice,  all,     all,
      {ORDERED, BACKWARD_SCRAMBLED}},
  {COMPLEX_STORAGE,          "COMPLEX_STORAGE",          Type::choice,  all,     all,
      {COMPLEX_COMPLEX, REAL_REAL}, {COMPLEX_REAL, REAL_COMPLEX}},
  {REAL_STORAGE,             "REAL_STORAGE",             Type::choice,  all,     all,
      {REAL_REAL}, {REAL_COMPLEX}},
  {CONJUGATE_EVEN_STORAGE,   "CONJUGATE_EVEN_STORAGE",   Type::choice,  all,     all,
      {COMPLEX_COMPLEX, COMPLEX_REAL}, {REAL_COMPLEX, REAL_REAL}},
  {PACKED_FORMAT,            "PACKED_FORMAT",            Type::choice,  all,     all,
      {CCE_FORMAT, CCS_FORMAT, PACK_FORMAT, PERM_FORMAT}},
  {WORKSPACE_PLACEMENT,      "WORKSPACE_PLACEMENT",      Type::choice,  in_sycl, in_sycl,
      {WORKSPACE_AUTOMATIC, WORKSPACE_INTERNAL, WORKSPACE_EXTERNAL}},
});
// clang-format on

constexpr auto choice_names = std::to_array<std::pair<Choice, std::string_view>>({
    {COMMITTED, "COMMITTED"},
    {UNCOMMITTED, "UNCOMMITTED"},
    {COMPLEX_COMPLEX, "COMPLEX_COMPLEX"},
    {COMPLEX_REAL, "COMPLEX_REAL"},
    {REAL_COMPLEX, "REAL_COMPLEX"},
    {REAL_REAL, "REAL_REAL"},
    {INPLACE, "INPLACE"},
    {NOT_INPLACE, "NOT_INPLACE"},
    {ORDERED, "ORDERED"},
    {BACKWARD_SCRAMBLED, "BACKWARD_SCRAMBLED"},
    {ALLOW, "ALLOW"},
    {AVOID, "AVOID"},
    {NONE, "NONE"},
    {CCS_FORMAT, "CCS_FORMAT"},
    {PACK_FORMAT, "PACK_FORMAT"},
    {PERM_FORMAT, "PERM_FORMAT"},
    {CCE_FORMAT, "CCE_FORMAT"},
    {WORKSPACE_AUTOMATIC, "WORKSPACE_AUTOMATIC"},
    {WORKSPACE_INTERNAL, "WORKSPACE_INTERNAL"},
    {WORKSPACE_EXTERNAL, "WORKSPACE_EXTERNAL"},
});

// By number.
constexpr auto index = [] {
  std::array<const Parameter*, param_count> result{};
  for (const Parameter& each : parameters) result[static_cast<std::size_t>(each.id)] = &each;
  return result;
}();

}  // namespace

const Parameter& readable(Param id, Dialect dialect) {
  const auto number = static_cast<std::size_t>(id);
  if (number >= index.size() || index[number] == nullptr ||
      (index[number]->readable & static_cast<std::uint8_t>(dialect)) == 0) {
    throw error(errc::invalid_argument, "config_param",
                std::to_string(static_cast<int>(id)) + " is not a parameter");
  }
  return *index[number];
}

const Parameter& writable(Param id, Dialect dialect) {
  const Parameter& parameter = readable(id, dialect);
  if ((parameter.writable & static_cast<std::uint8_t>(dialect)) == 0) refuse(id, "is read-only");
  return parameter;
}

void check_choice(const Parameter& parameter, Choice choice) {
  const auto among = [&](const auto& list) {
    return choice != Choice{} && std::ranges::count(list, choice) != 0;
  };
  if (among(parameter.choices)) return;
  std::string accepted;
  for (const Choice each : parameter.choices) {
    if (each != Choice{}) accepted += (accepted.empty() ? "" : " or ") + name(each);
  }
  throw error(among(parameter.unimplemented) ? errc::unsupported : errc::invalid_argument, parameter.name,
              "cannot be " + name(choice) + ", only " + accepted);
}

Choice default_choice(Param id) { return index[static_cast<std::size_t>(id)]->choices[0]; }

std::string_view name(Param id) { return index[static_cast<std::size_t>(id)]->name; }

std::string name(Choice choice) {
  for (const auto& [each, text] : choice_names) {
    if (each == choice) return std::string(text);
  }
  return std::to_string(static_cast<int>(choice));
}

void refuse(Param id, std::string_view reason) { throw error(errc::invalid_argument, name(id), reason); }

std::string_view version_text() {
  return "AnyFFT " ANYFFT_VERSION ", with the DFT interface of oneMKL 2025.3";
}

}  // namespace anyfft::detail::descriptor
