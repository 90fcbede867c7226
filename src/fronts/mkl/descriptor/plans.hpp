// A committed configuration: the native plans that its calls need.
#pragma once

#include <anyfft/plan.hpp>
#include <array>
#include <atomic>
#include <cstddef>
#include <memory>

#include "fronts/mkl/descriptor/layout.hpp"
#include "fronts/mkl/descriptor/packed.hpp"

namespace anyfft::detail::descriptor {

// The `imag` ones are for split storage. In place, the output is the input.
struct Pointers {
  void *in = nullptr, *in_imag = nullptr, *out = nullptr, *out_imag = nullptr;
};

// One direction and one placement. Any number of threads may run it at once.
class Transform {
 public:
  Transform(const Configuration& configuration, const Layout& layout, const options& options);

  void run(const Pointers& data, const resources& resources = {}) const {
    if (packed_ != nullptr) {
      packed_->run(data.in, data.out, resources.scratch);
    } else if (split_) {
      plan_.execute(split{data.in, data.in_imag}, split{data.out, data.out_imag}, resources);
    } else {
      plan_.execute(data.in, data.out, resources);
    }
  }

  [[nodiscard]] const plan& native() const { return plan_; }
  // Whether run() only executes that plan, on interleaved arrays.
  [[nodiscard]] bool is_plain() const { return packed_ == nullptr && !split_; }
  [[nodiscard]] std::size_t scratch_bytes() const {
    return packed_ != nullptr ? packed_->scratch_bytes() : plan_.scratch_bytes();
  }
  // Whether each call must bring those bytes.
  [[nodiscard]] bool needs_workspace() const { return needs_workspace_; }
  [[nodiscard]] const Footprint& input() const { return input_; }
  [[nodiscard]] const Footprint& output() const { return output_; }

 private:
  std::unique_ptr<const Packed> packed_;
  plan plan_;
  bool split_, needs_workspace_;
  Footprint input_, output_;
};

// Construction plans one direction, and throws if the configuration serves neither. The other direction, and
// the other placement, are planned on first use: most programs never need them. Thread-safe.
class Plans {
 public:
  Plans(const Configuration& configuration, const options& options);
  Plans(const Plans&) = delete;
  Plans& operator=(const Plans&) = delete;
  ~Plans();

  // Throws if the layout does not serve that direction. A placement other than the configured one brings its
  // own scratch, since the workspace was not sized for it.
  [[nodiscard]] const Transform& transform(Direction direction, bool in_place) const {
    const Transform* made = slot(direction, in_place).load(std::memory_order_acquire);
    return made != nullptr ? *made : make(direction, in_place);
  }
  // That transform's native plan if it has been made and is plain, else null.
  [[nodiscard]] const anyfft_plan* plain_plan(Direction direction, bool in_place) const {
    return plain_plans_[index(direction, in_place)].load(std::memory_order_acquire);
  }
  [[nodiscard]] const Transform& first() const { return *first_; }

  // What the external workspace must hold, for either direction.
  [[nodiscard]] std::size_t workspace_bytes() const;

  [[nodiscard]] const Configuration& configuration() const { return configuration_; }
  [[nodiscard]] const anyfft::options& options() const { return options_; }

 private:
  static std::size_t index(Direction direction, bool in_place) {
    return 2 * static_cast<std::size_t>(direction) + (in_place ? 1 : 0);
  }
  std::atomic<const Transform*>& slot(Direction direction, bool in_place) const {
    return transforms_[index(direction, in_place)];
  }
  const Transform& make(Direction direction, bool in_place) const;

  Configuration configuration_;
  anyfft::options options_;
  mutable std::array<std::atomic<const Transform*>, 4> transforms_{};
  mutable std::array<std::atomic<const anyfft_plan*>, 4> plain_plans_{};
  const Transform* first_ = nullptr;
};

// The largest workspace_bytes() of any engine. While the layout is incomplete, that of a dense one.
std::size_t workspace_estimate(const Configuration& configuration);

}  // namespace anyfft::detail::descriptor
