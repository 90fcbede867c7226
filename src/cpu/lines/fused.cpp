// A transform between its loads and its stores. A bunch of lines goes through all of them while it is in
// cache, back and forth between two buffers, so that none of them has to work in place.
#include <algorithm>
#include <tuple>
#include <variant>

#include "cpu/fusion.hpp"
#include "cpu/lines/line.hpp"
#include "cpu/operations/merged.hpp"

namespace anyfft::detail::cpu {
namespace {

using Operations = std::vector<std::unique_ptr<Operation>>;

bool leaves_as_they_are(const RealSide& side, const OperationSetting& setting) {
  const Segment& first = side.segments[0];
  return !setting.complex && first.count == setting.points && first.first_position == 0 &&
         first.position_step == 1 && first.factor == 1;
}

// With `pairs`, it is the side of the bins of a real transform that a complex one of half the length stands
// for.
template <class LoadOrStore>
Operations make_operations(const std::vector<LoadOrStore>& list, OperationSetting setting, bool pairs,
                           Tables& tables) {
  Operations operations;
  if (const auto side = RealSide::of(list)) {
    if (pairs) --setting.points;
    auto merged = pairs ? make_pairing(*side, setting, tables) : make_crossing(*side, setting, tables);
    if (merged) operations.push_back(std::move(merged));
    if (!operations.empty() || leaves_as_they_are(*side, setting)) return operations;
  }
  const auto add = [&]<class Each>(const Each& each) {
    if constexpr (is_operation<Each>) operations.push_back(make_operation(each, setting, tables));
  };
  for (const LoadOrStore& each : list) std::visit(add, each);
  return operations;
}

class FusedLine final : public Line {
 public:
  FusedLine(const Recipe& recipe, const LineForm& form, Tables& tables) {
    const Kernels& kernels = *recipe.line.kernels;
    const Transform transform{.kind = recipe.form.kind, .length = recipe.fused_length};
    const OperationSetting before{kernels, transform.in_points(), transform.kind != kind::real_forward,
                                  form.threads};
    const OperationSetting after{kernels, transform.out_points(), transform.kind != kind::real_backward,
                                 form.threads};
    const bool pairs = recipe.fusion == Fusion::paired;
    loads_ = make_operations(recipe.loads, before, pairs && form.backward, tables);
    stores_ = make_operations(recipe.stores, after, pairs && !form.backward, tables);
    transform_ = make_line(recipe.line, {form.backward, form.scale, false, form.threads}, tables);

    pitch_ = buffer_pitch((before.complex ? before : after).points * kernels.complex_bytes);
    bunch_ = lines_within(bunch_bytes, pitch_);
    buffer_bytes_ = odd_lines(bunch_ * pitch_);
  }

  void run(const Byte* in, Byte* out, Byte* scratch) const override {
    run_bunch({in, out, 1, 0, 0}, scratch);
  }

  void run_many(const Byte* in, Byte* out, Byte* scratch, std::int64_t count, Bytes in_distance,
                Bytes out_distance) const override {
    for (std::int64_t first = 0; first < count; first += bunch_) {
      run_bunch({in + first * in_distance, out + first * out_distance, std::min(bunch_, count - first),
                 in_distance, out_distance},
                scratch);
    }
  }

  [[nodiscard]] Bytes scratch_bytes() const override {
    return 2 * buffer_bytes_ + transform_->scratch_bytes();
  }

 private:
  // With their source, their target and the tables, they stay in the first-level cache.
  static constexpr Bytes bunch_bytes = 4096;

  void run_bunch(const Bunch& lines, Byte* scratch) const {
    const auto buffer = [&](std::size_t index) { return scratch + index % 2 * buffer_bytes_; };
    const std::size_t last = loads_.size() + stores_.size();
    std::size_t index = 0;
    const auto next = [&] {
      Bunch bunch = lines;
      if (index > 0) std::tie(bunch.source, bunch.source_distance) = std::pair(buffer(index - 1), pitch_);
      if (index < last) std::tie(bunch.target, bunch.target_distance) = std::pair(buffer(index), pitch_);
      ++index;
      return bunch;
    };
    for (const auto& load : loads_) load->run(next());
    const Bunch points = next();
    transform_->run_many(points.source, points.target, scratch + 2 * buffer_bytes_, points.count,
                         points.source_distance, points.target_distance);
    for (const auto& store : stores_) store->run(next());
  }

  Operations loads_, stores_;
  std::unique_ptr<Line> transform_;
  Bytes pitch_, buffer_bytes_;
  std::int64_t bunch_;
};

}  // namespace

std::unique_ptr<Line> make_fused(const Recipe& recipe, const LineForm& form, Tables& tables) {
  if (!recipe.is_fused()) return make_line(recipe.line, form, tables);
  if (recipe.fusion == Fusion::matrix) return make_matrix_line(recipe, form, tables);
  return std::make_unique<FusedLine>(recipe, form, tables);
}

}  // namespace anyfft::detail::cpu
