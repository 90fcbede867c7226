// Lines that a team of ranks transforms together. A line is a matrix of `height` rows of `width` points, and
// point [i][j] is number i * width + j. Transforms of its columns, twiddles w^(i * j), and transforms of its
// rows leave bin i + j * height at [i][j] (Bailey 1990). Columns pass through tiles, and rows stay in the
// memory of the team's members.
//
// A length with no two such factors is a convolution (Bluestein 1970): X[k] = c[k] * sum x[n] c[n] / c[k -
// n], with c[n] = w^(n^2 / 2). Each row is multiplied by that of the filter, and all the steps are undone.
// The filter is made in each call, since as a table it would be larger than the data.
//
// If all the ranks together have no room for the rows, they keep one band of them at a time and transform the
// columns again for each. A band has bins of its own; in a convolution it adds a term to every bin.
//
// If a rank has no room for a row and a column, the columns are `folds` times as long as `height`, and the
// rows shorter. The folds of a column are summed as they are fetched, by one step of decimation in frequency.
// That gives the rows phase + folds * i, and all the work is done once for each phase.
//
// Reals are taken as complex. Of bins, the missing half is taken as zeros, the rest are doubled, and the real
// part of the result is kept.
#include <bit>
#include <cmath>
#include <optional>

#include "core/roots.hpp"
#include "mpi/relay.hpp"

namespace anyfft::detail::distributed {
namespace {

using Number = std::complex<double>;

// Without the operator's care for infinities, which is slow.
Number times(Number a, Number b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

// An array of either precision, of reals or of complex numbers.
struct Numbers {
  [[nodiscard]] Number get(std::int64_t i) const { return single ? read<float>(i) : read<double>(i); }
  void set(std::int64_t i, Number value) const { single ? write<float>(i, value) : write<double>(i, value); }

  template <class Real>
  [[nodiscard]] Number read(std::int64_t i) const {
    const auto* const parts = static_cast<const Real*>(data);
    return reals ? Number(parts[i]) : Number(parts[2 * i], parts[2 * i + 1]);
  }
  template <class Real>
  void write(std::int64_t i, Number value) const {
    auto* const parts = static_cast<Real*>(data);
    parts[reals ? i : 2 * i] = static_cast<Real>(value.real());
    if (!reals) parts[2 * i + 1] = static_cast<Real>(value.imag());
  }

  void* data;
  bool single, reals;
};

struct Matrix {
  [[nodiscard]] std::int64_t size() const { return folds * height * width; }

  std::int64_t folds, height, width;
  bool convolves;
};

// A convolution is less accurate, so smooth lengths never take one.
Matrix choose_matrix(const Leg::Setting& setting, std::int64_t length, std::int64_t padded, Bytes element) {
  // A side with a large prime factor must fit half a tile. Otherwise it is needed ten times at most: in the
  // mailboxes, the tiles, the engine's scratch and the rows. Only a target apart from the source can take
  // folds.
  const std::int64_t rough_side = setting.tile_bytes / 2 / element;
  const std::int64_t smooth_side =
      &setting.source == &setting.target ? padded : std::max(setting.room / 10 / element, rough_side);
  const bool smooth = is_smooth(length);
  for (const std::int64_t folds : smooth ? divisors(length) : std::vector<std::int64_t>{1}) {
    const std::vector<std::int64_t> all = divisors(length / folds);
    const std::int64_t height = all[(all.size() - 1) / 2], width = all[all.size() / 2];
    if (width <= (smooth ? smooth_side : rough_side)) return {folds, height, width, false};
  }
  const auto power_of_two = [](auto most) {
    return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(most)));
  };
  const std::int64_t widest = power_of_two(smooth_side),
                     height = std::min(power_of_two(std::sqrt(padded)), widest),
                     folds = ceil_div(ceil_div(padded, height), widest);
  std::int64_t width = ceil_div(padded, folds * height);
  while (!is_smooth(width, 7)) ++width;
  return {folds, height, width, true};
}

class SplitLines final : public Leg {
 public:
  explicit SplitLines(const Setting& setting)
      : transform_(setting.task.request.transform),
        rank_(setting.task.rank),
        axis_(setting.axis),
        source_(setting.source),
        target_(setting.target),
        scale_(setting.scale),
        element_(transform_.element_bytes(false)),
        length_(transform_.lengths[axis_]),
        inputs_(transform_.array(source_.reals).extent(axis_)),
        outputs_(transform_.array(target_.reals).extent(axis_)),
        lines_(transform_.array(axis_ == row_axis), only(axis_), 1),
        matrix_(choose_matrix(setting, length_, inputs_ + outputs_ - 1, element_)),
        twiddles_(matrix_.size(), transform_.is_backward()) {
    if (matrix_.convolves) chirps_.emplace(2 * length_, transform_.is_backward());
    const std::int64_t tile_size = std::min(setting.tile_bytes / element_, matrix_.height * matrix_.width);
    tile_bytes = round_up(std::max({tile_size, matrix_.height, matrix_.width}) * element_, alignment);
    share_out(setting);
    tile_columns_ =
        std::clamp<std::int64_t>(tile_size / matrix_.height, 1, ceil_div(matrix_.width, members_));
    // With folds, a rank's rows are not neighbours in the result.
    if (matrix_.folds == 1) tile_rows_ = std::max<std::int64_t>(tile_size / matrix_.width, 1);

    std::size_t engine_bytes = 0;
    for (const bool undoing : {false, true}) {
      if (undoing && !matrix_.convolves) break;
      problem local{.precision = transform_.precision,
                    .kind = transform_.is_backward() != undoing ? kind::backward : kind::forward,
                    .axes = {{matrix_.width, 1, 1}},
                    .placement = placement::in_place};
      engine_bytes = std::max(engine_bytes, row_plans_.emplace_back(host_plan(local)).scratch_bytes());
      local.axes = {{matrix_.height, tile_columns_, tile_columns_}};
      local.batch = {{tile_columns_, 1, 1}};
      engine_bytes = std::max(engine_bytes, column_plans_.emplace_back(host_plan(local)).scratch_bytes());
    }
    memory_bytes = engine_at() + static_cast<Bytes>(engine_bytes);
    recipe = std::string(matrix_.convolves ? " as bluestein(" : " as four-step(") +
             std::to_string(matrix_.height) + "x" + std::to_string(matrix_.width) + ") in teams of " +
             std::to_string(members_) +
             (matrix_.folds > 1 ? " with " + std::to_string(matrix_.folds) + " folds" : "") +
             (bands_.size() > 1 ? " and " + std::to_string(bands_.size()) + " bands" : "");
  }

  void run(Relay& relay, std::byte* memory) const override {
    for (std::int64_t phase = 0; phase < matrix_.folds; ++phase) {
      for (const Band& band : bands_) run_band({relay, memory, phase, band, 0});
    }
  }

 private:
  // Some rows of every team's matrix, and of its filter. The axes of these arrays are 1, the team, i and j.
  struct Band {
    std::int64_t first, end;
    Holding rows, filter;
  };

  // Each team works on one band of one phase of one of its lines.
  struct Turn {
    Relay& relay;
    std::byte* memory;
    std::int64_t phase;
    const Band& band;
    std::int64_t number;
  };

  // From the first turn on.
  void run_band(Turn turn) const {
    const std::int64_t rows = own_rows(turn.band);
    if (matrix_.convolves) {
      transform_columns(turn, true);
      for (std::int64_t row = 0; row < rows; ++row) execute(row_plans_[0], turn.memory, row_at(row, true));
    }
    for (; turn.number < ceil_div(lines_.count(), teams_); ++turn.number) {
      transform_columns(turn, false);
      for (std::int64_t row = 0; row < rows && is_busy(turn, rank_); ++row) transform_row(turn.memory, row);
      matrix_.convolves ? undo_columns(turn) : store_rows(turn);
    }
  }

  // The smallest teams that have room for a matrix. Only a target apart from the source can take bands.
  void share_out(const Setting& setting) {
    const int ranks = setting.task.ranks;
    const std::int64_t height = matrix_.height, width = matrix_.width;
    // Two mailboxes, two tiles, and the most that the CPU engine needs for a tile and for a convolution.
    const Bytes fixed =
        7 * tile_bytes + 8 * element_ * std::max(rough_part(height), rough_part(width)) + 16 * alignment;
    const std::int64_t most_rows =
        std::max<std::int64_t>((setting.room - fixed) / (width * element_ * (matrix_.convolves ? 2 : 1)), 1);
    teams_ = std::clamp<std::int64_t>(ranks / ceil_div(height, most_rows), 1, lines_.count());
    members_ = ranks / teams_;
    const std::int64_t count = &source_ == &target_ ? 1 : ceil_div(height, most_rows * members_);
    rows_bytes_ = round_up(ceil_div(ceil_div(height, count), members_) * width * element_, alignment);
    for (std::int64_t i = 0; i < count; ++i) {
      Band band{cut(height, count, i), cut(height, count, i + 1), {}, {}};
      Distribution parts;
      for (int rank = 0; rank < teams_ * members_; ++rank) {
        if (const Box box = rows_of(band, rank); box.size() != 0) parts.push_back({rank, box});
      }
      band.rows = holding(setting.task, parts, false, area_work1, row_at(0, false));
      if (matrix_.convolves) band.filter = holding(setting.task, parts, false, area_work1, row_at(0, true));
      bands_.push_back(std::move(band));
    }
  }

  // The memory has a tile as it is fetched or stored, one for the columns, the rows, and the engine's
  // scratch.
  [[nodiscard]] Bytes row_at(std::int64_t row, bool of_filter) const {
    return 2 * tile_bytes + (of_filter ? rows_bytes_ : 0) + row * matrix_.width * element_;
  }
  [[nodiscard]] Bytes engine_at() const { return row_at(0, matrix_.convolves) + rows_bytes_; }

  [[nodiscard]] Numbers numbers(std::byte* at, bool reals = false) const {
    return {at, transform_.precision == precision::f32, reals};
  }
  void execute(const plan& plan, std::byte* memory, Bytes at) const {
    plan.execute(static_cast<void*>(memory + at), {.scratch = memory + engine_at()});
  }

  [[nodiscard]] Box rows_of(const Band& band, int rank) const {
    const std::int64_t team = rank / members_, member = rank % members_, count = band.end - band.first;
    if (team >= teams_) return {};
    return {{0, team, band.first + cut(count, members_, member), 0},
            {1, team + 1, band.first + cut(count, members_, member + 1), matrix_.width}};
  }
  [[nodiscard]] std::int64_t own_rows(const Band& band) const { return rows_of(band, rank_).extent(2); }

  [[nodiscard]] bool is_busy(const Turn& turn, int rank) const {
    const std::int64_t team = rank / members_;
    return team < teams_ &&
           cut(lines_.count(), teams_, team) + turn.number < cut(lines_.count(), teams_, team + 1);
  }

  // Columns `first` to `end` of the line of a rank's team, as a matrix of `height` rows of `pitch`.
  [[nodiscard]] Window window(const Turn& turn, int rank, std::int64_t height, std::int64_t pitch,
                              std::int64_t first, std::int64_t end) const {
    if (!is_busy(turn, rank) || first >= end) return {};
    const std::int64_t team = rank / members_;
    return {{{0, team, 0, first}, {1, team + 1, height, end}},
            pitch,
            lines_[cut(lines_.count(), teams_, team) + turn.number],
            axis_};
  }

  [[nodiscard]] std::int64_t column_rounds() const {
    return ceil_div(ceil_div(matrix_.width, members_), tile_columns_);
  }
  [[nodiscard]] Window columns_of(const Turn& turn, int rank, std::int64_t round,
                                  std::int64_t fold = 0) const {
    const std::int64_t first = cut(matrix_.width, members_, rank % members_) + round * tile_columns_;
    Window columns =
        window(turn, rank, (fold + 1) * matrix_.height, matrix_.width, first,
               std::min(first + tile_columns_, cut(matrix_.width, members_, rank % members_ + 1)));
    columns.box.lower[2] = std::min(fold * matrix_.height, columns.box.upper[2]);
    return columns;
  }

  // Between each rank's columns of the round, at `offset` in its memory, and a band or one fold of a line.
  void move_columns(const Turn& turn, std::int64_t round, Relay::Direction direction, const Holding& array,
                    Bytes offset, std::int64_t fold = 0) const {
    const View tile{{area_work1, offset},
                    columns_of(turn, rank_, round, fold).box,
                    {0, 0, tile_columns_, 1},
                    transform_.element_bytes(array.reals)};
    turn.relay.move(direction, array, tile, [&](int rank) {
      const Window columns = columns_of(turn, rank, round, fold);
      return array.area == area_work1 ? Window{columns.box} : columns;
    });
  }

  // Calls visit(index in the tile, i, j) for rows `first` to `end` of a box of columns.
  // Left to itself, GCC makes a call for each point.
  template <class Visit>
  [[gnu::flatten]] void for_each_point(const Box& columns, std::int64_t first, std::int64_t end,
                                       const Visit& visit) const {
    for (std::int64_t i = first; i < end; ++i) {
      for (std::int64_t j = columns.lower[3]; j < columns.upper[3]; ++j)
        visit(i * tile_columns_ + j - columns.lower[3], i, j);
    }
  }

  // The number in the line of point [i][j] of a fold.
  [[nodiscard]] std::int64_t place(std::int64_t fold, std::int64_t i, std::int64_t j) const {
    return (fold * matrix_.height + i) * matrix_.width + j;
  }

  // What row i of a fold is multiplied by in the sum. In phase 0 it is 1, and is left out.
  [[nodiscard]] Number weight(const Turn& turn, std::int64_t fold, std::int64_t i) const {
    return twiddles_[turn.phase * (fold * matrix_.height + i) % (matrix_.folds * matrix_.height) *
                     matrix_.width];
  }

  [[nodiscard]] Number twiddle(const Turn& turn, std::int64_t i, std::int64_t j) const {
    return twiddles_[(turn.phase + matrix_.folds * i) * j];
  }

  [[nodiscard]] Number chirp(std::int64_t n) const {
    return (*chirps_)[static_cast<std::int64_t>(static_cast<__uint128_t>(n) * n % (2 * length_))];
  }

  [[nodiscard]] Number filter_point(std::int64_t n) const {
    const std::int64_t before = matrix_.size() - n;
    return n < outputs_ ? std::conj(chirp(n)) : before < inputs_ ? std::conj(chirp(before)) : 0;
  }

  [[nodiscard]] Number input_point(const Numbers& fetched, std::int64_t at, std::int64_t n) const {
    if (n >= inputs_) return 0;
    Number value = fetched.get(at);
    if (target_.reals) value = n == 0 || 2 * n == length_ ? value.real() : 2.0 * value;
    return matrix_.convolves ? times(value, chirp(n)) : value;
  }

  // From the line, or the filter's formula, to the band.
  void transform_columns(const Turn& turn, bool of_filter) const {
    const Numbers fetched = numbers(turn.memory, source_.reals), tile = numbers(turn.memory + tile_bytes);
    for (std::int64_t round = 0; round < column_rounds(); ++round) {
      const Box columns = columns_of(turn, rank_, round).box;
      for (std::int64_t fold = 0; fold < matrix_.folds; ++fold) {
        if (!of_filter) move_columns(turn, round, Relay::fetch, source_, 0, fold);
        for_each_point(columns, 0, matrix_.height, [&](std::int64_t at, std::int64_t i, std::int64_t j) {
          const std::int64_t n = place(fold, i, j);
          Number point = of_filter ? filter_point(n) : input_point(fetched, at, n);
          if (turn.phase != 0) point = times(point, weight(turn, fold, i));
          tile.set(at, fold != 0 ? point + tile.get(at) : point);
        });
      }
      if (columns.size() != 0) execute(column_plans_[0], turn.memory, tile_bytes);
      for_each_point(columns, turn.band.first, turn.band.end,
                     [&](std::int64_t at, std::int64_t i, std::int64_t j) {
                       tile.set(at, times(tile.get(at), twiddle(turn, i, j)));
                     });
      move_columns(turn, round, Relay::store, of_filter ? turn.band.filter : turn.band.rows, tile_bytes);
    }
  }

  void transform_row(std::byte* memory, std::int64_t row) const {
    execute(row_plans_[0], memory, row_at(row, false));
    if (!matrix_.convolves) return;
    const Numbers bins = numbers(memory + row_at(row, false)), filter = numbers(memory + row_at(row, true));
    const auto size = static_cast<double>(matrix_.size());
    for (std::int64_t j = 0; j < matrix_.width; ++j) bins.set(j, times(bins.get(j), filter.get(j)) / size);
    execute(row_plans_[1], memory, row_at(row, false));
  }

  // The band's rows are columns of the result.
  void store_rows(const Turn& turn) const {
    const Numbers rows = numbers(turn.memory + row_at(0, false)),
                  stored = numbers(turn.memory, target_.reals);
    for (std::int64_t done = 0; done < rows_of(turn.band, 0).extent(2); done += tile_rows_) {
      const auto window_of = [&](int rank) {
        const Box held = rows_of(turn.band, rank);
        const std::int64_t first = turn.phase + matrix_.folds * (held.lower[2] + done);
        return window(turn, rank, matrix_.width, matrix_.folds * matrix_.height, first,
                      first + std::min(tile_rows_, held.extent(2) - done));
      };
      const View tile{{area_work1, 0},
                      window_of(rank_).box,
                      {0, 0, 1, matrix_.width},
                      transform_.element_bytes(target_.reals)};
      for (std::int64_t at = 0, size = tile.box.size(); at < size; ++at)
        stored.set(at, scale_ * rows.get(done * matrix_.width + at));
      turn.relay.move(Relay::store, target_, tile, window_of);
    }
  }

  // From the band to its term of the result.
  void undo_columns(const Turn& turn) const {
    const Numbers stored = numbers(turn.memory, target_.reals), tile = numbers(turn.memory + tile_bytes);
    const Band& band = turn.band;
    const bool adds = turn.phase != 0 || band.first != 0;
    for (std::int64_t round = 0; round < column_rounds(); ++round) {
      move_columns(turn, round, Relay::fetch, band.rows, tile_bytes);
      const Box columns = columns_of(turn, rank_, round).box;
      for_each_point(columns, 0, matrix_.height, [&](std::int64_t at, std::int64_t i, std::int64_t j) {
        const bool held = band.first <= i && i < band.end;
        tile.set(at, held ? times(tile.get(at), std::conj(twiddle(turn, i, j))) : 0);
      });
      if (columns.size() != 0) execute(column_plans_[1], turn.memory, tile_bytes);
      for (std::int64_t fold = 0; place(fold, 0, 0) < outputs_; ++fold) {
        if (adds) move_columns(turn, round, Relay::fetch, target_, 0, fold);
        for_each_point(columns, 0, matrix_.height, [&](std::int64_t at, std::int64_t i, std::int64_t j) {
          const std::int64_t k = place(fold, i, j);
          if (k >= outputs_) return;
          Number term = tile.get(at);
          if (turn.phase != 0) term = times(term, std::conj(weight(turn, fold, i)));
          stored.set(at, scale_ * times(term, chirp(k)) + (adds ? stored.get(at) : 0));
        });
        move_columns(turn, round, Relay::store, target_, 0, fold);
      }
    }
  }

  Transform transform_;
  int rank_, axis_;
  const Holding &source_, &target_;
  double scale_;
  Bytes element_;
  std::int64_t length_, inputs_, outputs_;  // Of a line. A side of bins has fewer points.
  Tiling lines_;
  Matrix matrix_;
  Roots twiddles_;
  std::optional<Roots> chirps_;
  std::int64_t teams_ = 1, members_ = 1, tile_columns_ = 1, tile_rows_ = 1;
  Bytes rows_bytes_ = 0;
  std::vector<Band> bands_;
  std::vector<plan> row_plans_, column_plans_;  // The second of each undoes the first.
};

}  // namespace

std::unique_ptr<Leg> make_split_lines(const Leg::Setting& setting) {
  return std::make_unique<SplitLines>(setting);
}

}  // namespace anyfft::detail::distributed
