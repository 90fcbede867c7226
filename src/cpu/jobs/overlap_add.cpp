// The second step of an inverse short-time transform, a piece of the signal at a time.
#include <algorithm>
#include <cstring>
#include <utility>

#include "cpu/jobs/port.hpp"
#include "cpu/kernels/available.hpp"
#include "cpu/operations/operation.hpp"

namespace anyfft::detail::cpu {
namespace {

class OverlapAddSweep final : public Sweep {
 public:
  OverlapAddSweep(const Step& step, const OverlapAdd& load, int threads, Workshop& workshop)
      : samples_(step.lengths[0]),
        width_(std::ssize(*load.window)),
        first_position_(load.first_position),
        hop_(load.hop),
        frames_(workshop.loop_along(step, step.lengths.size() - 1)),
        out_(step, true, samples_, workshop),
        parts_(out_.point_bytes() / workshop.real_bytes),
        piece_(piece_bytes / out_.point_bytes()),
        window_(table_of_reals(*load.window, parts_, workshop.real_bytes, workshop.tables)),
        kernels_(operation_kernels(2 * workshop.real_bytes)) {
    std::vector<Loop> batch;
    for (std::size_t i = 1; i + 1 < step.lengths.size(); ++i) batch.push_back(workshop.loop_along(step, i));
    nest_ = Nest(std::move(batch), ceil_div(samples_, piece_), threads);
  }

  void run(const JobArrays& arrays, const Position& start, Byte* scratch) const override {
    nest_.run(start, [&](const Position& signal, std::int64_t piece, int slot) {
      run_piece(arrays, signal, piece * piece_, std::min(piece_, samples_ - piece * piece_),
                scratch + slot * 2 * piece_bytes);
    });
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return nest_.threads() * 2 * piece_bytes; }
  [[nodiscard]] std::string recipe() const override { return std::string(OverlapAdd::name); }

 private:
  static constexpr Bytes piece_bytes = 8192;

  void run_piece(const JobArrays& arrays, const Position& signal, std::int64_t first, std::int64_t count,
                 Byte* sums) const {
    Byte* const squares = sums + piece_bytes;
    const Bytes size = out_.point_bytes();
    for (Byte* const each : {sums, squares}) std::memset(each, 0, count * size);
    const std::int64_t begin = first - first_position_, end = begin + count;
    for (std::int64_t frame = begin < width_ ? 0 : (begin - width_) / hop_ + 1;
         frame < frames_.length && frame * hop_ < end; ++frame) {
      const std::int64_t from = std::max(begin, frame * hop_),
                         reals = parts_ * (std::min(end, frame * hop_ + width_) - from);
      const Bytes in_frame = (from - frame * hop_) * size, in_piece = (from - begin) * size;
      const Byte* const points =
          arrays.at(Buffer::scratch, signal.moved(frames_.stride, frame)[Buffer::scratch]);
      kernels_.add_products(window_ + in_frame, points + in_frame, sums + in_piece, reals);
      kernels_.add_products(window_ + in_frame, window_ + in_frame, squares + in_piece, reals);
    }
    kernels_.divide(squares, sums, parts_ * count);
    out_.move(arrays, {signal[Buffer::out] + first * out_.stride(), 0, out_.stride(), sums, 0, 1, count});
  }

  std::int64_t samples_, width_, first_position_, hop_;
  Loop frames_;
  Port out_;
  std::int64_t parts_, piece_;  // The reals of a sample, and the samples of a piece.
  const Byte* window_;
  const OperationKernels& kernels_;
  Nest nest_;
};

}  // namespace

std::unique_ptr<Sweep> make_overlap_add_sweep(const Step& step, const SweepForm& form, Workshop& workshop) {
  if (step.transform) return nullptr;
  return std::make_unique<OverlapAddSweep>(step, std::get<OverlapAdd>(step.loads[0]), form.threads, workshop);
}

}  // namespace anyfft::detail::cpu
