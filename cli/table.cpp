#include "table.hpp"

#include <algorithm>

#include "verify/shapes.hpp"

namespace anyfft::cli {
namespace {

bool is_blank(const std::string& cell) { return verify::plain_text(cell).empty(); }

bool ends_line(std::string_view rest) {
  return rest[0] == '\n' || (rest[0] == '\r' && !rest.starts_with("\r\n"));
}

// Takes a row from the start of the text, and counts its lines.
std::vector<std::string> take_cells(std::string_view& text, char separator, int& line) {
  std::vector<std::string> cells(1);
  for (bool quoted = false; !text.empty(); text.remove_prefix(1)) {
    if (ends_line(text)) {
      ++line;
      if (!quoted) break;
    }
    if (quoted && text.starts_with("\"\"")) {
      text.remove_prefix(1);
      cells.back() += '"';
    } else if (text[0] == '"' && (quoted || (is_blank(cells.back()) && text.find('"', 1) != text.npos))) {
      quoted = !quoted;
    } else if (quoted || text[0] != separator) {
      if (text[0] != '\r') cells.back() += text[0];
    } else if (separator != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  if (!text.empty()) text.remove_prefix(1);
  return cells;
}

}  // namespace

std::vector<Row> rows_of(std::string_view text, char separator) {
  std::vector<Row> rows;
  for (int line = 1; !text.empty();) {
    Row row{line, take_cells(text, separator, line)};
    if (!std::ranges::all_of(row.cells, is_blank) && !verify::plain_text(row.cells[0]).starts_with('#')) {
      rows.push_back(std::move(row));
    }
  }
  return rows;
}

}  // namespace anyfft::cli
