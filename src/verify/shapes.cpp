#include "verify/shapes.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <map>
#include <sstream>
#include <stdexcept>

#include "verify/problems.hpp"

namespace anyfft::verify {
namespace {

using Spellings = std::map<std::string, std::string>;  // To the usual one.

struct Field {
  const char *name, *example;
};
constexpr Field kind_field{"kind", "c2c, r2c, c2r, dct1 to dct4, dst1 to dst4, r2hc, hc2r, dht or dct2xdst1"},
    precision_field{"precision", "f32 or f64"}, lengths_field{"lengths", "1024, 480x640 or 2^20"},
    batch_field{"batch", "1 or 1000"}, layout_field{"layout", "packed, inplace or interleaved"},
    any_field{"field", "a shape such as 1024, f32,480x640 or r2c,f64,400,1000,packed"};

[[noreturn]] void refuse(const Field& field, std::string_view text, const std::string& fault) {
  throw std::invalid_argument(std::string(field.name) + " '" + std::string(text) + "' " + fault +
                              "; write, for example, " + field.example);
}

std::vector<std::string> pieces_of(const std::string& text, char separator) {
  std::vector<std::string> pieces;
  std::istringstream stream(text + separator);
  for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(piece);
  return pieces;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string without(std::string text, std::string_view characters) {
  std::erase_if(text, [&](char each) { return characters.find(each) != std::string_view::npos; });
  return text;
}

bool is_digit(char character) { return character >= '0' && character <= '9'; }

// Numbers

// The digits of 1,048,576, of 1.048.576 or of 1 048 576. Any other text is left as it is.
std::string ungrouped(const std::string& text) {
  const std::size_t first = text.find_first_not_of("0123456789");
  if (first == 0 || first > 3 || text[0] == '0' || (text.size() - first) % 4 != 0) return text;
  for (std::size_t i = first; i < text.size(); ++i) {
    if ((i - first) % 4 == 0 ? text[i] != text[first] : !is_digit(text[i])) return text;
  }
  return std::string_view(",. '").find(text[first]) == std::string_view::npos
             ? text
             : without(text, {&text[first], 1});
}

class Count {
 public:
  Count(const Field& field, std::string_view whole) : field_(field), whole_(whole) {}

  // From 1024, 1,024, 1024.0, 1.024e3 or 2^10.
  [[nodiscard]] std::int64_t of(const std::string& piece) const {
    const std::string text = without(plain_text(piece), "_+");
    if (text.size() <= 7 && text.ends_with(".000") && ungrouped(text) != text) {
      refuse(field_, whole_, "may have thousands or decimals");
    }
    const std::vector<std::string> power = pieces_of(text, '^');
    const std::int64_t count = power.size() == 2 ? of_power(plain_text(power[0]), plain_text(power[1]))
                                                 : of_decimal(ungrouped(text));
    if (count < 1) refuse(field_, whole_, "must be at least 1");
    return count;
  }

 private:
  [[nodiscard]] std::int64_t integer(const std::string& text) const {
    std::int64_t number = 0;
    const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (status == std::errc::result_out_of_range) refuse(field_, whole_, "overflows 64 bits");
    if (status != std::errc() || *end != 0) refuse(field_, whole_, "is not a whole number");
    return number;
  }

  [[nodiscard]] std::int64_t of_power(const std::string& base_text, const std::string& exponent_text) const {
    const std::int64_t base = integer(base_text), exponent = integer(exponent_text);
    if (base < 2 || exponent < 0) refuse(field_, whole_, "is not a power of a number above 1");
    if (&field_ == &lengths_field && base > 7 && base != 10 && exponent <= 3 && exponent > 1) {
      refuse(field_, whole_, "may be one length, or " + exponent_text + " lengths of " + base_text);
    }
    std::int64_t count = 1;
    for (std::int64_t i = 0; i < exponent; ++i) {
      if (count > std::numeric_limits<std::int64_t>::max() / base)
        refuse(field_, whole_, "overflows 64 bits");
      count *= base;
    }
    return count;
  }

  // Moves the point in the text, since a double would round.
  [[nodiscard]] std::int64_t of_decimal(const std::string& text) const {
    const std::size_t e = text.find('e');
    std::string digits = text.substr(0, e);
    std::int64_t shift = e == std::string::npos ? 0 : std::min<std::int64_t>(integer(text.substr(e + 1)), 99);
    if (const std::size_t point = digits.find_first_of(".,"); point != std::string::npos) {
      digits.erase(point, 1);
      shift -= static_cast<std::int64_t>(digits.size() - point);
    }
    for (; shift < 0 && digits.ends_with('0'); ++shift) digits.pop_back();
    if (shift < 0 || digits.empty()) refuse(field_, whole_, "is not a whole number");
    return integer(digits + std::string(shift, '0'));
  }

  const Field& field_;
  std::string_view whole_;
};

// Words

const Spellings& kind_spellings() {
  static const Spellings all = [] {
    Spellings made{{"c2c", "c2c"},  {"fft", "c2c"},   {"complex", "c2c"}, {"r2c", "r2c"},  {"rfft", "r2c"},
                   {"real", "r2c"}, {"irfft", "c2r"}, {"c2r", "c2r"},     {"dct", "dct2"}, {"dst", "dst2"}};
    for (const char* const name : r2r_names) made[name] = name;
    return made;
  }();
  return all;
}

const Spellings& precision_spellings() {
  static const Spellings all{{"f32", "f32"},       {"fp32", "f32"},   {"float32", "f32"},   {"float", "f32"},
                             {"single", "f32"},    {"c64", "f32"},    {"complex64", "f32"}, {"f64", "f64"},
                             {"fp64", "f64"},      {"double", "f64"}, {"float64", "f64"},   {"c128", "f64"},
                             {"complex128", "f64"}};
  return all;
}

const Spellings& layout_spellings() {
  static const Spellings all{
      {"packed", "packed"}, {"outofplace", "packed"}, {"inplace", "inplace"}, {"interleaved", "interleaved"}};
  return all;
}

// Empty if the word is not known.
std::string usual(std::string_view word, const Spellings& spellings) {
  const auto found = spellings.find(without(plain_text(word), " -_"));
  return found == spellings.end() ? "" : found->second;
}

const char* const* find_r2r_name(const std::string& name) {
  return &*std::ranges::find(r2r_names, name, [](const char* each) { return std::string(each); });
}

bool is_r2r(const std::string& name) {
  return !name.empty() && name != "c2c" && name != "r2c" && name != "c2r";
}

// One name, or real-to-real kinds with an x between them.
std::string usual_kind(std::string_view word) {
  if (std::string one = usual(word, kind_spellings()); !one.empty()) return one;
  std::string names;
  for (const std::string& piece : pieces_of(plain_text(word), 'x')) {
    const std::string name = usual(piece, kind_spellings());
    if (!is_r2r(name)) return "";
    names += (names.empty() ? "" : "x") + name;
  }
  return names;
}

void assign(std::string& value, const std::string& given, const Field& field, std::string_view text) {
  if (given.empty()) refuse(field, text, "is not known");
  if (!value.empty() && value != given) refuse(field, text, "contradicts " + value);
  value = given;
}

// Commas, semicolons and spaces part fields, but not in brackets, nor spaces beside the x of "480 x 640".
std::vector<std::string> fields_of(std::string_view given) {
  std::string text = plain_text(given);
  for (const char* const sign : {" x ", " * ", " ^ "}) text = replaced(text, sign, {sign + 1, 1});
  std::vector<std::string> fields(1);
  bool bracketed = false;
  for (const char each : replaced(text, "in place", "inplace")) {
    bracketed = each == '(' || each == '[' || (bracketed && each != ')' && each != ']');
    if (bracketed || std::string_view(",; \t").find(each) == std::string_view::npos) {
      fields.back() += each;
    } else {
      fields.emplace_back();
    }
  }
  std::erase(fields, "");
  return fields;
}

}  // namespace

std::string plain_text(std::string_view text) {
  std::string plain(text);
  for (char& each : plain) each = each >= 'A' && each <= 'Z' ? static_cast<char>(each - 'A' + 'a') : each;
  for (const auto& [sign, ascii] : {std::pair("\u00a0", " "),
                                    {"\u202f", " "},
                                    {"\u2009", " "},
                                    {"\u200b", ""},
                                    {"\ufeff", ""},
                                    {"\u00d7", "x"},
                                    {"\u2019", "'"}}) {
    plain = replaced(plain, sign, ascii);
  }
  plain.erase(plain.find_last_not_of(" \t\r\n") + 1);
  return plain.erase(0, plain.find_first_not_of(" \t\r\n"));
}

void ShapeFields::read_kind(std::string_view text) { assign(kind, usual_kind(text), kind_field, text); }

void ShapeFields::read_precision(std::string_view text) {
  assign(precision, usual(text, precision_spellings()), precision_field, text);
}

void ShapeFields::read_layout(std::string_view text) {
  assign(layout, usual(text, layout_spellings()), layout_field, text);
}

void ShapeFields::read_batch(std::string_view text) {
  assign(batch, std::to_string(Count(batch_field, text).of(std::string(text))), batch_field, text);
}

void ShapeFields::read_lengths(std::string_view text) {
  std::string list = replaced(replaced(plain_text(text), "**", "^"), "*", "x");
  if ((list.starts_with('(') && list.ends_with(')')) || (list.starts_with('[') && list.ends_with(']'))) {
    list = list.substr(1, list.size() - (list.ends_with(",)") ? 3 : 2));
    std::ranges::replace(list, ',', 'x');
  }
  std::string usual_list;
  for (const std::string& piece : pieces_of(list, 'x')) {
    usual_list += (usual_list.empty() ? "" : "x") + std::to_string(Count(lengths_field, text).of(piece));
  }
  assign(lengths, usual_list, lengths_field, text);
}

void ShapeFields::read(std::string_view text) {
  bool has_word = false;
  int numbers = 0;
  for (const std::string& field : fields_of(text)) {
    if (field[0] < 'a' || field[0] > 'z') {
      if (++numbers > 2) refuse(any_field, field, "is a third number, after the lengths and the batch");
      if (numbers == 1) read_lengths(field);
      if (numbers == 2) read_batch(field);
      if (numbers == 2 && field[0] == '0') refuse(batch_field, field, "looks like the thousands of a length");
      continue;
    }
    has_word = true;
    if (!usual_kind(field).empty()) {
      read_kind(field);
    } else if (!usual(field, precision_spellings()).empty()) {
      read_precision(field);
    } else if (!usual(field, layout_spellings()).empty()) {
      read_layout(field);
    } else {
      throw std::invalid_argument("'" + field + "' is not a kind (" + kind_field.example +
                                  "), a precision (" + precision_field.example + ") or a layout (" +
                                  layout_field.example + "); write, for example, " + any_field.example);
    }
  }
  if (numbers == 2 && !has_word && lengths.find('x') == std::string::npos) {
    throw std::invalid_argument(
        "two numbers may be two lengths, a length and a batch, or one length; write " + lengths + 'x' +
        batch + ", or c2c," + lengths + ',' + batch + ", or " + lengths + batch);
  }
}

Shape ShapeFields::shape(const ShapeFields& defaults, placement placement) const {
  const auto field = [&](std::string ShapeFields::* member, const char* last_resort) -> std::string {
    return !(this->*member).empty()     ? this->*member
           : (defaults.*member).empty() ? last_resort
                                        : defaults.*member;
  };
  const ShapeFields all{field(&ShapeFields::kind, "c2c"), field(&ShapeFields::precision, "f64"), lengths,
                        field(&ShapeFields::batch, "1"), field(&ShapeFields::layout, "packed")};
  if (lengths.empty()) refuse(lengths_field, "", "is missing");
  Lengths numbers;
  for (const std::string& length : pieces_of(lengths, 'x')) numbers.push_back(std::stoll(length));
  const std::int64_t count = std::stoll(all.batch);
  const anyfft::kind usual_kind = is_r2r(all.kind)    ? kind::real_to_real
                                  : all.kind == "r2c" ? kind::real_forward
                                  : all.kind == "c2r" ? kind::real_backward
                                                      : kind::forward;
  try {
    problem problem = dense(all.precision == "f32" ? precision::f32 : precision::f64, usual_kind, numbers,
                            count, all.layout == "inplace" ? placement::in_place : placement);
    if (usual_kind == kind::real_to_real) {
      for (const std::string& name : pieces_of(all.kind, 'x')) {
        problem.r2r_kinds.push_back(static_cast<r2r_kind>(find_r2r_name(name) - r2r_names.data()));
      }
      validate(problem);
    }
    if (all.layout == "interleaved") {
      for (axis& each : problem.axes) each = {each.length, each.in_stride * count, each.out_stride * count};
      problem.batch = {{count, 1, 1}};
    }
    return {all.kind + ',' + all.precision + ',' + lengths + ',' + all.batch + ',' + all.layout, problem};
  } catch (const std::runtime_error& error) {
    throw std::invalid_argument(error.what());
  }
}

Shape parse_shape(const std::string& text) try {
  ShapeFields fields;
  fields.read(text);
  return fields.shape({}, placement::out_of_place);
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument(text + ": " + error.what());
}

std::size_t side_bytes(const problem& problem, bool output) {
  std::size_t elements = 1;
  for (const axis& each : side_axes(problem, output)) {
    elements += (each.length - 1) * (output ? each.out_stride : each.in_stride);
  }
  return elements * (problem.precision == precision::f32 ? 4 : 8) * (is_real(problem, output) ? 1 : 2);
}

problem forward_problem(problem backward) {
  backward.kind = kind::real_forward;
  for (axis& along : backward.axes) std::swap(along.in_stride, along.out_stride);
  for (axis& along : backward.batch) std::swap(along.in_stride, along.out_stride);
  return backward;
}

}  // namespace anyfft::verify
