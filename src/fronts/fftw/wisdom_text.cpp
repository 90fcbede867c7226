#include "wisdom_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace ANYFFT_FFTW_NAMESPACE {
namespace {

constexpr std::string_view first_line = ";anyfft-wisdom 1", last_line = ";end";
constexpr std::size_t hash_digits = 16;

bool is_space(int character) { return character == ' ' || (character >= '\t' && character <= '\r'); }

// Names the version and the precision, and has a hash of the build's algorithms.
std::string_view heading_of(std::string_view block) {
  return block.substr(0, block.find_first_of("()\r\n", 1));
}

std::vector<std::string_view> records_of(std::string_view block) {
  std::vector<std::string_view> records;
  for (auto at = block.find('(', 1); at != std::string_view::npos; at = block.find('(', at + 1))
    records.push_back(block.substr(at, block.find(')', at) + 1 - at));
  return records;
}

std::optional<std::string> read_block(const Source& source) {
  constexpr std::string_view start = "(fftw-";
  int character = source.get();
  while (is_space(character)) character = source.get();
  // If a callback gives two blocks in a row, the search for our records after the first took this
  // parenthesis.
  if (character == '(') character = source.get();

  std::string block = "(";
  for (bool in_record = false; in_record || character != ')'; character = source.get()) {
    if (character <= 0 || (in_record && character == '(')) return {};
    if (block.size() < start.size() && character != start[block.size()]) return {};
    if (character == '(' || character == ')') in_record = !in_record;
    block += static_cast<char>(character);
  }
  if (heading_of(block).find(std::string(" ") + prefix + "_wisdom") == std::string_view::npos) return {};
  return block + ')';
}

// The next line if it is whole and starts with a semicolon, or else an empty one.
std::string read_our_line(const Source& source) {
  std::string line;
  int character = source.get();
  if (character > 0 && character != ';') source.put_back(character);
  if (character != ';') return line;
  for (; character != '\n'; character = source.get()) {
    if (character <= 0) return {};
    line += static_cast<char>(character);
  }
  return line;
}

void add_record(std::string_view line, Wisdom& wisdom) {
  if (line.size() != hash_digits + 3 || line.back() < '0' || line.back() > '3') return;
  std::uint64_t hash = 0;
  const char* const digits_end = &line[1 + hash_digits];
  if (std::from_chars(&line[1], digits_end, hash, 16).ptr == digits_end) wisdom.add(hash, line.back() - '0');
}

}  // namespace

void Wisdom::add(std::uint64_t hash, int effort) {
  int& most = efforts[hash];
  most = std::max(most, effort);
}

std::optional<Wisdom> read_wisdom(const Source& source) {
  const std::optional<std::string> block = read_block(source);
  if (!block) return {};
  Wisdom wisdom;
  if (!records_of(*block).empty()) wisdom.fftw_block = *block;

  if (const int character = source.get(); character != '\n') {
    if (character > 0) source.put_back(character);
    return wisdom;
  }
  std::string line = read_our_line(source);
  const bool is_this_version = line == first_line;
  for (; !line.empty() && line != last_line; line = read_our_line(source)) {
    if (is_this_version) add_record(line, wisdom);
  }
  return wisdom;
}

std::string text_of(const Wisdom& wisdom) {
  std::string text = wisdom.fftw_block;
  if (text.empty()) text = std::string("(fftw-3.3.11 ") + prefix + "_wisdom #x0 #x0 #x0 #x0\n)";
  text.append("\n").append(first_line).append("\n");
  for (const auto& [hash, effort] : wisdom.efforts) {
    std::array<char, 32> line{};
    (void)std::snprintf(line.data(), line.size(), ";%016" PRIx64 " %d\n", hash, effort);
    text += line.data();
  }
  return text.append(last_line).append("\n");
}

std::string merge_blocks(const std::string& kept, const std::string& other) {
  if (kept.empty()) return other;
  if (heading_of(kept) != heading_of(other)) return kept;
  const std::vector<std::string_view> records = records_of(kept);
  const std::unordered_set<std::string_view> known(records.begin(), records.end());
  std::string merged = kept.substr(0, kept.size() - 1);
  for (const std::string_view record : records_of(other)) {
    if (!known.contains(record)) merged.append("  ").append(record).append("\n");
  }
  return merged + ')';
}

}  // namespace ANYFFT_FFTW_NAMESPACE
