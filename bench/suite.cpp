#include "suite.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <stdexcept>

namespace anyfft::bench {
namespace {

constexpr int label_width = 52, column_width = 12;

void print_cell(double value, int decimals) {
  std::cout << std::setw(column_width) << std::fixed << std::setprecision(decimals) << value;
}

void print_label(const std::string& label) {
  std::cout << std::left << std::setw(label_width) << label << std::right;
}

}  // namespace

Table::Table(const Options& options, std::vector<std::string> others)
    : options_(options), columns_(options.peers) {
  columns_.insert(columns_.end(), others.begin(), others.end());
  if (!options.csv.empty()) {
    csv_.open(options.csv);
    if (!csv_) throw std::runtime_error("--csv: cannot write " + options.csv);
  }
  print_label("Microseconds; speed is against the fastest peer");
  std::cout << std::setw(column_width) << "anyfft";
  csv_ << "group,kind,precision,lengths,batch,layout,anyfft_us";
  for (const std::string& column : columns_) {
    std::cout << std::setw(column_width) << column;
    csv_ << ',' << column << "_us";
  }
  std::cout << std::setw(column_width) << "speed" << std::setw(column_width) << "commit" << '\n'
            << std::flush;
  csv_ << ",speed,commit_us,recipe\n";
}

void Table::add(const Case& each, const std::vector<double>& seconds, double commit_seconds,
                const std::string& recipe) {
  Row& row = rows_.emplace_back(Row{each.group, {}, commit_seconds});
  for (std::size_t i = 1; i < seconds.size(); ++i) row.speeds.push_back(seconds[i] / seconds[0]);
  row.speeds.push_back(
      *std::min_element(row.speeds.begin(), row.speeds.begin() + std::ssize(options_.peers)));

  print_label(std::to_string(rows_.size()) + "/" + std::to_string(options_.cases.size()) + " " + each.group +
              "," + each.text);
  csv_ << each.group << ',' << each.text;
  for (const double time : seconds) {
    print_cell(time * 1e6, time < 1e-5 ? 4 : 1);
    csv_ << ',' << time * 1e6;
  }
  print_cell(row.speeds.back(), 2);
  print_cell(commit_seconds * 1e6, 0);
  std::cout << (options_.recipes ? "  " + recipe : "") << '\n' << std::flush;
  csv_ << ',' << row.speeds.back() << ',' << commit_seconds * 1e6 << ',' << std::quoted(recipe, '"', '"')
       << '\n'
       << std::flush;
}

void Table::print_means() const {
  std::cout << '\n';
  print_label("AnyFFT's speed, geometric mean");
  for (const std::string& column : columns_) std::cout << std::setw(column_width) << column;
  std::cout << std::setw(column_width) << "best peer" << '\n';

  std::vector<std::string> groups;
  std::vector<double> commits;
  for (const Row& row : rows_) {
    if (std::ranges::count(groups, row.group) == 0) groups.push_back(row.group);
    commits.push_back(row.commit_seconds);
  }
  groups.emplace_back("all");
  for (const std::string& group : groups) {
    const auto belongs = [&](const Row& row) { return group == "all" || group == row.group; };
    const auto count = std::ranges::count_if(rows_, belongs);
    print_label(group + " (" + std::to_string(count) + ")");
    for (std::size_t i = 0; i <= columns_.size(); ++i) {
      double logs = 0;
      for (const Row& row : rows_) logs += belongs(row) ? std::log(row.speeds[i]) : 0;
      print_cell(std::exp(logs / static_cast<double>(count)), 3);
    }
    std::cout << '\n';
  }
  std::ranges::sort(commits);
  std::cout << "Median commit: " << commits[commits.size() / 2] * 1e3 << " ms\n";
}

void tabulate(const Options& options, Measure* f32, Measure* f64) {
  Table table(options);
  for (const Case& each : options.cases)
    (each.problem.precision == precision::f32 ? f32 : f64)(options, each, table);
  table.print_means();
}

}  // namespace anyfft::bench
