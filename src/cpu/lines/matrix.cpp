// A short real-to-real step as a product with its matrix. Lines and columns get the same bits.
#include <algorithm>
#include <cstring>
#include <numeric>

#include "core/roots.hpp"
#include "cpu/fusion.hpp"
#include "cpu/kernels/available.hpp"
#include "cpu/nest.hpp"
#include "cpu/operations/merged.hpp"

namespace anyfft::detail::cpu {
namespace {

// Calls visit(point, position, factor) for each real that a side moves. An imaginary part has a factor of i.
template <class Visit>
void for_each_real(const RealSide& side, const Visit& visit) {
  for (const Segment& each : side.segments) {
    const std::complex<double> part =
        each.part == Part::real ? std::complex(1.0, 0.0) : std::complex(0.0, side.is_store ? -1.0 : 1.0);
    for (std::int64_t i = 0; i < each.count; ++i)
      visit(each.first_point + i, each.first_position + i * each.position_step,
            each.factor * part * side.multiply.factor);
  }
}

// What input j adds to output k, at j * input_pitch + k * output_pitch. The phases of the load, the transform
// and the store are added as integers, so that an entry has the error of one root.
const Byte* matrix_of(const Recipe& recipe, double scale, bool by_input, Tables& tables) {
  const RealSide in = *RealSide::of(recipe.loads), out = *RealSide::of(recipe.stores);
  const std::int64_t n = recipe.axis.length, length = recipe.fused_length;
  const std::int64_t order = std::lcm(length, std::lcm(in.multiply.order, out.multiply.order));
  const auto power = [&](const Multiply& multiply, std::int64_t point) {
    return (multiply.first_power + point * multiply.power_step) * (order / multiply.order);
  };
  const std::int64_t turn = (recipe.form.is_backward() ? -order : order) / length;
  const Roots roots(order);
  std::vector<double> matrix(n * n);
  for_each_real(in, [&](std::int64_t p, std::int64_t j, std::complex<double> load) {
    const bool is_mirrored = recipe.form.kind == kind::real_backward && p != 0 && 2 * p != length;
    load *= is_mirrored ? 2 * scale : scale;
    for_each_real(out, [&](std::int64_t q, std::int64_t k, std::complex<double> store) {
      const std::int64_t total = (power(in.multiply, p) + p * q * turn + power(out.multiply, q)) % order;
      matrix[by_input ? j * n + k : k * n + j] +=
          (load * store * roots[total < 0 ? total + order : total]).real();
    });
  });
  return table_of_reals(matrix, 1, recipe.line.kernels->real_bytes(), tables);
}

// A product cannot be in place, so this much of the data is copied first.
constexpr Bytes copied_bytes = 8192;

void copy_rows(const Byte* source, Bytes source_pitch, Byte* target, Bytes row_bytes, std::int64_t rows) {
  if (source_pitch == row_bytes) {
    std::memcpy(target, source, rows * row_bytes);
    return;
  }
  for (std::int64_t row = 0; row < rows; ++row)
    std::memcpy(target + row * row_bytes, source + row * source_pitch, row_bytes);
}

class MatrixLine final : public Line {
 public:
  MatrixLine(const Recipe& recipe, const LineForm& form, Tables& tables)
      : length_(recipe.axis.length),
        line_bytes_(length_ * recipe.line.kernels->real_bytes()),
        bunch_(lines_within(copied_bytes, line_bytes_)),
        matrix_(matrix_of(recipe, form.scale, true, tables)),
        kernel_(operation_kernels(recipe.line.kernels->complex_bytes).multiply_matrices),
        in_place_(form.in_place) {}

  void run(const Byte* in, Byte* out, Byte* scratch) const override { run_many(in, out, scratch, 1, 0, 0); }

  void run_many(const Byte* in, Byte* out, Byte* scratch, std::int64_t count, Bytes in_distance,
                Bytes out_distance) const override {
    if (in != out) return multiply(in, in_distance, out, out_distance, count);
    for (std::int64_t first = 0; first < count; first += bunch_) {
      const std::int64_t lines = std::min(bunch_, count - first);
      copy_rows(in + first * in_distance, in_distance, scratch, line_bytes_, lines);
      multiply(scratch, line_bytes_, out + first * out_distance, out_distance, lines);
    }
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return in_place_ ? copied_bytes : 0; }

 private:
  void multiply(const Byte* in, Bytes in_distance, Byte* out, Bytes out_distance, std::int64_t count) const {
    kernel_({in, matrix_, out, in_distance, line_bytes_, out_distance, count, length_, length_});
  }

  std::int64_t length_;
  Bytes line_bytes_;
  std::int64_t bunch_;
  const Byte* matrix_;
  MatrixKernel kernel_;
  bool in_place_;
};

// A piece is a strip of wide columns, or several whole matrices of narrow ones.
class MatrixStage final : public Stage {
 public:
  MatrixStage(const Recipe& recipe, std::vector<Axis> loops, std::int64_t columns, Tables& tables)
      : real_bytes_(recipe.line.kernels->real_bytes()),
        length_(recipe.axis.length),
        in_pitch_(recipe.axis.in_stride * real_bytes_),
        out_pitch_(recipe.axis.out_stride * real_bytes_),
        columns_(columns),
        width_(std::min(columns, copied_bytes / length_ / cache_line * cache_line / real_bytes_)),
        matrix_(matrix_of(recipe, recipe.form.scale, false, tables)),
        kernel_(operation_kernels(2 * real_bytes_).multiply_matrices) {
    if (width_ == columns && !loops.empty()) {
      matrices_ = loops.back();
      loops.pop_back();
      together_ = copied_bytes / (length_ * width_ * real_bytes_);
    }
    std::vector<Loop> outer;
    outer.reserve(loops.size());
    for (const Axis& each : loops)
      outer.push_back({each.length, {{each.in_stride * real_bytes_, each.out_stride * real_bytes_}}});
    nest_ = Nest(std::move(outer), ceil_div(columns, width_) * ceil_div(matrices_.length, together_),
                 recipe.form.threads);
  }

  void run(const Arrays& arrays, Byte* scratch) const override {
    nest_.run({}, [&](const Position& position, std::int64_t piece, int slot) {
      const std::int64_t column = width_ < columns_ ? piece * width_ : 0,
                         first = width_ < columns_ ? 0 : piece * together_;
      run_piece(arrays.in + position[Buffer::in] + (column + first * matrices_.in_stride) * real_bytes_,
                arrays.out + position[Buffer::out] + (column + first * matrices_.out_stride) * real_bytes_,
                std::min(width_, columns_ - column), std::min(together_, matrices_.length - first),
                scratch + slot * copied_bytes);
    });
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return nest_.threads() * copied_bytes; }

 private:
  void run_piece(const Byte* in, Byte* out, std::int64_t width, std::int64_t count, Byte* copy) const {
    const Bytes row_bytes = width * real_bytes_, size = length_ * row_bytes,
                in_distance = matrices_.in_stride * real_bytes_;
    if (in_distance == length_ * in_pitch_) {
      copy_rows(in, in_pitch_, copy, row_bytes, count * length_);
    } else {
      for (std::int64_t i = 0; i < count; ++i)
        copy_rows(in + i * in_distance, in_pitch_, copy + i * size, row_bytes, length_);
    }
    kernel_({matrix_, copy, out, length_ * real_bytes_, row_bytes, out_pitch_, length_, length_, width, count,
             size, matrices_.out_stride * real_bytes_});
  }

  Bytes real_bytes_;
  std::int64_t length_;
  Bytes in_pitch_, out_pitch_;
  std::int64_t columns_, width_;
  Axis matrices_{1, 0, 0};
  std::int64_t together_ = 1;
  const Byte* matrix_;
  MatrixKernel kernel_;
  Nest nest_;
};

}  // namespace

std::unique_ptr<Line> make_matrix_line(const Recipe& recipe, const LineForm& form, Tables& tables) {
  return std::make_unique<MatrixLine>(recipe, form, tables);
}

std::unique_ptr<Stage> make_matrix_stage(const Recipe& recipe, Tables& tables) {
  if (recipe.fusion != Fusion::matrix) return nullptr;
  std::vector<Axis> loops = recipe.loops;
  const auto across = std::ranges::find_if(
      loops, [](const Axis& each) { return each.in_stride == 1 && each.out_stride == 1; });
  if (across == loops.end()) return nullptr;
  const std::int64_t columns = across->length;
  loops.erase(across);
  return std::make_unique<MatrixStage>(recipe, std::move(loops), columns, tables);
}

}  // namespace anyfft::detail::cpu
