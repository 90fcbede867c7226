// Problems as people type them, for the benchmarks and the anyfft command.
#pragma once

#include <anyfft/problem.hpp>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace anyfft::verify {

struct Shape {
  std::string text;  // With every field, in its usual spelling: "c2c,f32,256x256,1,packed".
  anyfft::problem problem;
};

// What has been said of one shape, in the usual spelling. A field is empty until then. The functions throw
// std::invalid_argument, with the field's name and an example.
struct ShapeFields {
  std::string kind, precision, lengths, batch, layout;

  // Each of these reads one field. A field may be given again, but only with the same value.
  void read_kind(std::string_view text);
  void read_precision(std::string_view text);
  void read_lengths(std::string_view text);
  void read_batch(std::string_view text);
  void read_layout(std::string_view text);
  // Any fields, with commas or spaces between them. Words may come in any order, and lengths before a batch.
  void read(std::string_view text);

  // An empty field is that of `defaults`, or else that of "c2c,f64,,1,packed".
  [[nodiscard]] Shape shape(const ShapeFields& defaults, placement placement) const;
};

Shape parse_shape(const std::string& text);

// In lower case, with no space at either end, and with ASCII for typographic spaces, signs and quotes.
std::string plain_text(std::string_view text);

// From one side's pointer to the end of its last element. The strides must be positive, with no offset.
std::size_t side_bytes(const problem& problem, bool output);

// For a backward real problem: the transform that makes its input from reals that lie like its output.
problem forward_problem(problem backward);

}  // namespace anyfft::verify
