#include "shape_list.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>

#include "table.hpp"

namespace anyfft::cli {
namespace {

using verify::plain_text, verify::ShapeFields;
using Reader = void (ShapeFields::*)(std::string_view);

struct Entry {
  std::string place;  // For messages.
  ShapeFields fields;
};

template <class Action>
auto at(const std::string& place, const Action& action) try {
  return action();
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument("anyfft: " + place + ": " + error.what());
}

// Null for a column that says nothing of a shape.
Reader reader_for(const std::string& heading) {
  static const std::map<std::string, Reader> readers = [] {
    std::map<std::string, Reader> made;
    const auto add = [&](Reader reader, std::initializer_list<const char*> names) {
      for (const char* const name : names) made[name] = reader;
    };
    add(&ShapeFields::read_kind, {"kind", "transform"});
    add(&ShapeFields::read_precision, {"precision", "dtype", "datatype"});
    add(&ShapeFields::read_lengths, {"length", "size", "shape", "n", "dim", "dimension", "fftsize", "nfft"});
    add(&ShapeFields::read_batch, {"batch", "batche", "batchsize", "count", "howmany"});
    add(&ShapeFields::read_layout, {"layout", "placement"});
    add(&ShapeFields::read, {"type"});  // Of the transform, or of the numbers.
    return made;
  }();
  std::string name = plain_text(heading.substr(0, heading.find_first_of("([")));  // As in "Length (samples)".
  std::erase_if(name, [](char each) { return each < 'a' || each > 'z'; });
  if (name.ends_with('s')) name.pop_back();
  const auto found = readers.find(name);
  return found == readers.end() ? nullptr : found->second;
}

bool is_heading(const Row& row) {
  return std::ranges::count(row.cells, &ShapeFields::read_lengths, reader_for) != 0;
}

std::string joined(const std::vector<std::string>& cells) {
  std::string text;
  for (const std::string& cell : cells) text += cell.empty() ? "" : (text.empty() ? "" : ",") + cell;
  return text;
}

ShapeFields fields_under(const Row& heading, const Row& row) {
  ShapeFields fields;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const std::string cell = plain_text(row.cells[i]);
    if (cell.empty()) continue;
    if (i >= heading.cells.size()) {
      throw std::invalid_argument("'" + cell + "' is beyond the heading's last column; write, for example, " +
                                  "1024 or \"1,024\" for a number, and 480x640 for two lengths");
    }
    Reader reader = reader_for(heading.cells[i]);
    if (reader == &ShapeFields::read_lengths && cell[0] >= 'a' && cell[0] <= 'z' &&
        cell.find_first_of(", ") != std::string::npos) {
      reader = &ShapeFields::read;  // A whole shape, as the command prints it.
    }
    if (reader != nullptr) (fields.*reader)(cell);
  }
  return fields;
}

std::string contents_of(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (path != "-" && (!file || std::filesystem::is_directory(path))) {
    throw std::invalid_argument("this file cannot be read");
  }
  std::ostringstream text;
  text << (path == "-" ? std::cin.rdbuf() : file.rdbuf());
  if (text.view().find('\0') != std::string_view::npos) {
    throw std::invalid_argument("this is a workbook or UTF-16, and not plain text; save it as \"CSV UTF-8\"");
  }
  return text.str();
}

// The separator is the one that gives the heading the most names that we know.
std::vector<Row> rows_under_a_heading(const std::string& text) {
  std::vector<Row> best;
  std::ptrdiff_t most = 0;
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    std::vector<Row> rows = rows_of(text, separator);
    rows.erase(rows.begin(), std::ranges::find_if(rows, is_heading));  // A title.
    if (rows.empty()) continue;
    const auto known = std::ranges::count_if(rows[0].cells, reader_for);
    if (separator == ' ' && known < 2) continue;  // A word in a sentence.
    if (known > most) best = std::move(rows);
    most = std::max(most, known);
  }
  return best;
}

void read_list(const std::string& path, std::vector<Entry>& entries) {
  const std::string text = at(path, [&] { return contents_of(path); });
  const std::size_t before = entries.size();
  const auto add = [&](const Row& row, const auto& read) {
    const std::string place = path + ", line " + std::to_string(row.line);
    entries.push_back({place, at(place, read)});
  };
  const Row* heading = nullptr;
  const std::vector<Row> rows = rows_under_a_heading(text);
  for (const Row& row : rows) {
    if (!is_heading(row)) {
      add(row, [&] { return fields_under(*heading, row); });
      continue;
    }
    heading = &row;
    std::vector<std::string> ignored = row.cells;
    std::erase_if(ignored,
                  [](const std::string& name) { return reader_for(name) || plain_text(name) == "group"; });
    if (const std::string names = joined(ignored); !names.empty()) {
      std::cerr << "anyfft: " << path << ", line " << row.line << ": ignoring the columns " << names << '\n';
    }
  }
  for (const Row& row : rows.empty() ? rows_of(text, ',') : std::vector<Row>()) {
    add(row, [&] {
      ShapeFields fields;
      fields.read(joined(row.cells));
      return fields;
    });
  }
  if (entries.size() == before) {
    throw std::invalid_argument("anyfft: " + path +
                                ": there is no shape; write, for example, 1024 on a line");
  }
}

bool names_a_list(const std::string& word) {
  const std::string name = plain_text(word);
  return name == "-" || name.ends_with(".csv") || name.ends_with(".tsv") || name.ends_with(".txt") ||
         name.ends_with(".xlsx");
}

}  // namespace

std::vector<verify::Shape> shapes_in(const Arguments& arguments) {
  std::vector<Entry> entries;
  ShapeFields defaults;
  for (const std::string& word : arguments.shapes) {
    if (names_a_list(word)) {
      read_list(word, entries);
      continue;
    }
    at(word, [&] {
      ShapeFields fields;
      fields.read(word);
      fields.lengths.empty() ? defaults.read(word) : entries.push_back({word, fields});
    });
  }
  for (const std::string& path : arguments.lists) read_list(path, entries);
  if (entries.empty()) {
    throw std::invalid_argument("anyfft: no SHAPE has lengths; write, for example, 1024 or r2c,f32,480x640");
  }
  std::vector<verify::Shape> shapes;
  for (const Entry& entry : entries) {
    shapes.push_back(at(entry.place, [&] {
      return entry.fields.shape(defaults, arguments.in_place ? placement::in_place : placement::out_of_place);
    }));
    shapes.back().problem.orthonormal = arguments.orthonormal;
  }
  return shapes;
}

}  // namespace anyfft::cli
