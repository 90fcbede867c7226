#include "verify/shapes.hpp"

#include <charconv>
#include <map>
#include <sstream>
#include <stdexcept>

#include "verify/problems.hpp"

namespace anyfft::verify {
namespace {

enum class Layout { packed, in_place, interleaved };

std::vector<std::string> fields_of(const std::string& text, char separator) {
  std::vector<std::string> fields;
  std::istringstream stream(text + separator);
  for (std::string field; std::getline(stream, field, separator);) fields.push_back(field);
  return fields;
}

std::int64_t number_in(const std::string& text) {
  std::int64_t number = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (status == std::errc::result_out_of_range) throw std::invalid_argument(text + " overflows 64 bits");
  if (status != std::errc() || *end != 0) throw std::invalid_argument("'" + text + "' is not a number");
  return number;
}

template <class T>
T named(const std::string& name, const std::map<std::string, T>& values) {
  if (values.contains(name)) return values.at(name);
  std::string message = "'" + name + "' is not one of";
  for (const auto& value : values) message += " " + value.first;
  throw std::invalid_argument(message);
}

// One name, or real-to-real kinds with an x between them.
problem parse_kinds(const std::string& text) {
  std::map<std::string, problem> known{{"c2c", {.kind = kind::forward}},
                                       {"r2c", {.kind = kind::real_forward}},
                                       {"c2r", {.kind = kind::real_backward}}};
  std::map<std::string, r2r_kind> known_r2r;
  for (const r2r_kind each : r2r_kinds) {
    const char* const name = r2r_names.at(static_cast<int>(each));
    known[name] = {.kind = kind::real_to_real, .r2r_kinds = {each}};
    known_r2r[name] = each;
  }
  const std::vector<std::string> names = fields_of(text, 'x');
  if (names.size() == 1) return named(text, known);
  problem result{.kind = kind::real_to_real};
  for (const std::string& name : names) result.r2r_kinds.push_back(named(name, known_r2r));
  return result;
}

}  // namespace

Shape parse_shape(const std::string& text, placement placement) try {
  std::vector<std::string> fields = fields_of(text, ',');
  if (fields.size() == 3) fields.emplace_back("1");
  if (fields.size() == 4) fields.emplace_back("packed");
  if (fields.size() != 5) throw std::invalid_argument("expected kind,precision,lengths[,batch[,layout]]");
  Lengths lengths;
  for (const std::string& length : fields_of(fields[2], 'x')) lengths.push_back(number_in(length));
  const std::int64_t batch = number_in(fields[3]);
  const problem kinds = parse_kinds(fields[0]);
  const auto layout = named<Layout>(
      fields[4],
      {{"packed", Layout::packed}, {"inplace", Layout::in_place}, {"interleaved", Layout::interleaved}});
  if (layout == Layout::in_place) placement = placement::in_place;
  problem problem = dense(named<precision>(fields[1], {{"f32", precision::f32}, {"f64", precision::f64}}),
                          kinds.kind, lengths, batch, placement);
  problem.r2r_kinds = kinds.r2r_kinds;
  if (problem.kind == kind::real_to_real) validate(problem);
  if (layout == Layout::interleaved) {
    for (axis& each : problem.axes) each = {each.length, each.in_stride * batch, each.out_stride * batch};
    problem.batch = {{batch, 1, 1}};
  }
  return {fields[0] + ',' + fields[1] + ',' + fields[2] + ',' + fields[3] + ',' + fields[4], problem};
} catch (const std::exception& error) {
  throw std::invalid_argument(text + ": " + error.what());
}

std::size_t side_bytes(const problem& problem, bool output) {
  std::size_t elements = 1;
  for (const axis& each : side_axes(problem, output)) {
    elements += (each.length - 1) * (output ? each.out_stride : each.in_stride);
  }
  return elements * (problem.precision == precision::f32 ? 4 : 8) * (is_real(problem, output) ? 1 : 2);
}

}  // namespace anyfft::verify
