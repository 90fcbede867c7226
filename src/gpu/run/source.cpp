#include "gpu/run/source.hpp"

#include <array>
#include <bit>
#include <span>
#include <type_traits>
#include <utility>

namespace anyfft::detail::gpu {
namespace {

std::string text(const std::string& value) { return value; }
std::string text(long long value) { return std::to_string(value); }

// An aggregate's initialiser.
template <class... Values>
std::string braced(const Values&... values) {
  std::string result = "{";
  ((result += text(values) + ","), ...);
  return result + "}";
}

template <class Enum>
std::string enumerator(const char* type, Enum value) {
  return type + ("(" + text(static_cast<int>(value)) + ")");
}

std::string initialiser(const Layout& layout) {
  return braced(enumerator("Format", layout.format), layout.real_points, layout.stride, layout.row_stride,
                layout.line_stride, layout.is_collected);
}

std::string initialiser(const device::Item& item) {
  return braced(item.slot, item.entry, item.line, item.row, item.point, item.sent);
}

std::string initialiser(const device::Stage& stage) {
  std::string loops;
  for (const auto& [extent, stride] : std::span(stage.loops, stage.loop_count)) {
    loops += braced(extent, initialiser(stride)) + ",";
  }
  return braced(stage.radix, enumerator("device::Butterfly", stage.butterfly),
                enumerator("device::Twiddles", stage.twiddles), stage.items, stage.held, stage.slot_stride,
                stage.point_stride, stage.table, stage.table_pitch, stage.zero_slot, stage.loop_count,
                "{" + loops + "}", initialiser(stage.member), stage.share, stage.sent_stride);
}

std::string initialiser(const Shape& shape) {
  std::string stages;
  for (const device::Stage& stage : std::span(shape.stages, shape.stage_count))
    stages += initialiser(stage) + ",";
  return braced(shape.threads, shape.resident, shape.lines, shape.grid_axes, shape.wide, shape.line_origin,
                initialiser(shape.in), initialiser(shape.out), shape.tile_slots, shape.spectrum_pitch,
                shape.stage_count, "{" + stages + "}", shape.cluster, shape.ahead, shape.range,
                shape.collected, shape.line_pitch);
}

template <class Type, std::size_t... I>
constexpr bool takes_words(std::index_sequence<I...> /*words*/) {
  return requires(const long long* words) { Type{{}, words[I]...}; };
}

// An operation's fields are all alike, so it is spelled with no code of its own.
template <class Type>
std::string expression(const Type& operation) {
  std::string result = Type::name + std::string("{{},");
  if constexpr (!std::is_empty_v<Type>) {
    constexpr std::size_t count = sizeof(Type) / sizeof(long long);
    static_assert(std::has_unique_object_representations_v<Type> && alignof(Type) == alignof(long long) &&
                      takes_words<Type>(std::make_index_sequence<count>{}),
                  "An operation's fields must each be a long long, a Scalar, or a struct or array of those");
    for (const long long word : std::bit_cast<std::array<long long, count>>(operation))
      result += word == INT64_MIN ? text(word + 1) + "-1," : text(word) + ",";
  }
  return result + "}";
}

std::string expression(const std::vector<AnyOperation>& chain) {
  std::string list;
  for (const AnyOperation& any : chain) {
    list += (list.empty() ? "" : ", ") + std::visit([](const auto& each) { return expression(each); }, any);
  }
  return "chain(" + list + ")";
}

}  // namespace

std::string kernel_definitions(const Pass& pass, int real_bytes) {
  const auto define = [](const char* name, const std::string& value) {
    return "#define ANYFFT_" + (name + (" " + value + "\n"));
  };
  return define("REAL", real_bytes == 4 ? "float" : "double") +
         define("UNSIGNED", pass.shape.wide ? "unsigned long long" : "unsigned") +
         define("STAGES", text(pass.shape.stage_count)) + define("SHAPE", initialiser(pass.shape)) +
         define("LOADS", expression(pass.loads)) + define("STORES", expression(pass.stores));
}

}  // namespace anyfft::detail::gpu
