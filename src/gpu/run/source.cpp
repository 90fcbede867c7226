#include "gpu/run/source.hpp"

#include <anyfft/error.hpp>
#include <array>
#include <bit>
#include <span>
#include <type_traits>
#include <utility>

namespace anyfft::detail::gpu {
namespace {

std::string text(const std::string& value) { return value; }
std::string text(long long value) {
  return value == INT64_MIN ? std::to_string(value + 1) + "-1" : std::to_string(value);
}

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
                layout.line_stride, layout.is_collected, enumerator("Stored", layout.type));
}

std::string initialiser(const Filtering& filtering) {
  const Filter& filter = filtering.filter;
  return braced(braced(filter.stride, filter.is_real, filter.conjugates), filtering.spacing,
                filtering.real_length);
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
                "{" + loops + "}", initialiser(stage.member), stage.share, stage.sent_stride,
                stage.row_stride, stage.folds_input, stage.folds_output);
}

std::string initialiser(const Shape& shape) {
  std::string stages;
  for (const device::Stage& stage : std::span(shape.stages, shape.stage_count))
    stages += initialiser(stage) + ",";
  return braced(shape.threads, shape.resident, shape.lines, shape.grid_axes, shape.wide, shape.line_origin,
                initialiser(shape.in), initialiser(shape.out), shape.tile_slots, shape.spectrum_pitch,
                shape.stage_count, "{" + stages + "}", shape.cluster, shape.ahead, shape.range,
                shape.collected, shape.line_pitch, shape.has_filter, shape.has_blocks,
                shape.line_filter_stride, shape.line_block, initialiser(shape.filtering), shape.whole_blocks,
                shape.prefetched_filter);
}

// An array cannot be empty, so this ends with a 0.
std::string initialiser(const std::vector<Scalar>& scalars) {
  std::string list;
  for (const Scalar& each : scalars) list += braced(each.f64_bits, each.f32_bits) + ",";
  return "{" + list + "{}}";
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
      result += text(word) + ",";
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

std::string line_marker(const std::string& file) { return "#line 1 \"" + file + "\"\n"; }

// A type like NoCode of gpu/kernel/transfer.hpp. A compiler's messages name the parameter in place of a file.
std::string code_type(const Side& side, const std::string& macro, const std::string& type,
                      const char* parameter) {
  if (side.code.empty()) return {};
  return "#define " + macro + "\nnamespace anyfft::detail::gpu {\nstruct " + type +
         " {\nstatic constexpr bool is_real = " + (side.format == Format::real ? "true" : "false") +
         ";\nstatic constexpr int element_reals = " + (side.format == Format::interleaved ? "2" : "1") +
         ";\nusing Offset = " + (side.has_narrow_offsets ? "unsigned" : "long long") +
         ";\ntemplate <class Element>\nstatic void run(Element& x, long long offset, void* user_data) {\n" +
         line_marker(parameter) + side.code + "\n}\n};\n}\n" + line_marker("pass");
}

constexpr const char *load_parameter = "load.source", *store_parameter = "store.source";

}  // namespace

std::string kernel_definitions(const Pass& pass, int real_bytes) {
  const auto define = [](const char* name, const std::string& value) {
    return "#define ANYFFT_" + (name + (" " + value + "\n"));
  };
  return define("REAL", real_bytes == 4 ? "float" : "double") +
         define("UNSIGNED", pass.shape.wide ? "unsigned long long" : "unsigned") +
         define("STAGES", text(pass.shape.stage_count)) + define("SHAPE", initialiser(pass.shape)) +
         define("LOADS", expression(pass.loads)) + define("STORES", expression(pass.stores)) +
         define("MATRICES", initialiser(pass.matrices)) +
         code_type(pass.task.in, "ANYFFT_LOAD_CODE", "LoadCode", load_parameter) +
         code_type(pass.task.out, "ANYFFT_STORE_CODE", "StoreCode", store_parameter);
}

// Not every compiler's log names the code, so the store's is to blame if the kernel compiles without it.
std::string compile_callers_code(const Pass& pass, const std::string& source,
                                 const std::function<std::string(const std::string&)>& compile) try {
  return compile(source);
} catch (const error& failure) {
  const std::string &load = pass.task.in.code, &store = pass.task.out.code;
  if (failure.code() != errc::unsupported || (load.empty() && store.empty())) throw;
  if (!load.empty() && !store.empty()) {
    Pass loading = pass;
    loading.task.out.code.clear();
    const std::string start = line_marker(store_parameter);
    compile_callers_code(loading, std::string(source).erase(source.rfind(start) + start.size(), store.size()),
                         compile);
  }
  throw error(errc::invalid_argument, store.empty() ? load_parameter : store_parameter,
              "does not compile: " + std::string(failure.reason()));
}

}  // namespace anyfft::detail::gpu
