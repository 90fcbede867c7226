// Text with a separator between cells, as spreadsheets save it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace anyfft::cli {

struct Row {
  int line;                        // Where it starts, from 1.
  std::vector<std::string> cells;  // Without their quotes.
};

// Leaves out rows that are empty, and those that start with #. A run of spaces is one separator.
std::vector<Row> rows_of(std::string_view text, char separator);

}  // namespace anyfft::cli
