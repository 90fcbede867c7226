#include "verify/check.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <memory>
#include <sstream>
#include <vector>

#include "os/memory.hpp"
#include "verify/problems.hpp"

namespace anyfft::verify {
namespace {

bool is_split(const problem& problem, bool output) {
  return problem.storage == storage::split && !is_real(problem, output);
}

// The reals that one side describes, counted from its pointer.
struct Side {
  Side(const problem& problem, bool output)
      : real(is_real(problem, output)),
        split(is_split(problem, output)),
        places(element_places(problem, output)),
        begin(std::ranges::min(places)),
        end(std::ranges::max(places) + (real || split ? 1 : 2)) {}

  bool real, split;
  std::vector<std::int64_t> places;
  std::int64_t begin, end;
  std::int64_t pointer = 0, imag_pointer = 0;  // In reals from the start of the block.
};

// All the memory of one call.
template <class Real>
class Arena {
 public:
  Arena(const problem& problem, Position position, std::size_t scratch_bytes)
      : position_(position),
        in_place_(problem.placement == placement::in_place),
        in_(problem, false),
        out_(problem, true) {
    if (in_place_) {
      place(in_, std::min(in_.begin, out_.begin), std::max(in_.end, out_.end));
      out_.pointer = in_.pointer;
      out_.imag_pointer = in_.imag_pointer;
    } else {
      place(in_, in_.begin, in_.end);
      place(out_, out_.begin, out_.end);
    }
    const auto scratch_size = static_cast<std::int64_t>(scratch_bytes / sizeof(Real));
    if (scratch_size != 0) scratch_ = reserve(0, scratch_size);
    data_.reset(
        static_cast<Real*>(detail::os::allocate_aligned(size_ * sizeof(Real), unit() * sizeof(Real))));
    if (data_ == nullptr) throw std::bad_alloc();

    roles_.resize(size_, Role::guard);
    for_each_real(in_, [&](std::int64_t i) {
      if (roles_[i] == Role::guard) ++distinct_reals_;
      roles_[i] = in_place_ ? Role::writable : Role::input;
    });
    for_each_real(out_, [&](std::int64_t i) { roles_[i] = Role::writable; });
    std::fill_n(roles_.begin() + scratch_, scratch_size, Role::writable);
  }

  [[nodiscard]] std::int64_t points() const { return std::ssize(in_.places); }
  [[nodiscard]] std::int64_t distinct_points() const {
    return in_.real ? distinct_reals_ : distinct_reals_ / 2;
  }

  // Returns the input as the transform sees it, which for aliased elements is the last value written.
  Doubles fill(const Doubles& input) {
    for (std::int64_t i = 0; i < size_; ++i) data_[i] = guard(i);
    for (std::size_t k = 0; k < input.size(); ++k) {
      data_[in_.pointer + in_.places[k]] = static_cast<Real>(input[k].real());
      if (!in_.real) data_[in_.imag_pointer + in_.places[k]] = static_cast<Real>(input[k].imag());
    }
    before_.assign(data_.get(), data_.get() + size_);
    Doubles seen(input.size());
    for (std::size_t k = 0; k < input.size(); ++k) seen[k] = at(in_, k);
    return seen;
  }

  void run(const std::function<void(const Call&)>& run) {
    constexpr std::ptrdiff_t bytes = sizeof(Real);
    const auto unprotect = [](Arena* arena) { arena->protect(false); };
    const std::unique_ptr<Arena, decltype(unprotect)> at_exit(this, unprotect);
    protect(true);
    run({std::as_writable_bytes(std::span(data_.get(), size_)), in_.pointer * bytes, in_.imag_pointer * bytes,
         out_.pointer * bytes, out_.imag_pointer * bytes, scratch_ * bytes});
  }

  [[nodiscard]] Double result(std::size_t k) const { return at(out_, k); }

  // The first real that changed and should not have.
  [[nodiscard]] std::string damage() const {
    for (std::int64_t i = 0; i < size_; ++i) {
      if (roles_[i] == Role::writable || std::bit_cast<Bits>(data_[i]) == std::bit_cast<Bits>(before_[i]))
        continue;
      return (roles_[i] == Role::input ? "the input changed at real " : "a guard changed at real ") +
             std::to_string(i) + " of the block (in is at " + std::to_string(in_.pointer) + ", out at " +
             std::to_string(out_.pointer) + ", scratch at " + std::to_string(scratch_) + ")";
    }
    return {};
  }

 private:
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  enum class Role : char { guard, input, writable };
  struct Free {
    void operator()(Real* data) const { detail::os::free_aligned(data); }
  };

  // A NaN spoils any result that reads it, and its payload shows if it is moved.
  static Real guard(std::int64_t i) {
    return std::bit_cast<Real>(std::bit_cast<Bits>(std::numeric_limits<Real>::quiet_NaN()) |
                               static_cast<Bits>(1 + (i & 0xfffff)));
  }

  [[nodiscard]] bool fenced() const { return position_ >= Position::after_protected; }

  // The alignment, and the least guard on either side of an array, in reals.
  [[nodiscard]] std::int64_t unit() const {
    return static_cast<std::int64_t>((fenced() ? detail::os::page_bytes() : 256) / sizeof(Real));
  }

  // Makes room for the reals from `begin` to `end` of a pointer, and returns the pointer.
  std::int64_t reserve(std::int64_t begin, std::int64_t end) {
    const auto round_up = [&](std::int64_t i) { return (i + unit() - 1) & -unit(); };
    const std::int64_t start = size_ + unit();
    std::int64_t pointer = start - begin;
    if (position_ == Position::before_protected) pointer = round_up(pointer + end) - end;
    if (!fenced()) pointer = round_up(pointer);
    if (position_ == Position::misaligned) pointer += 1 + size_ / unit() % 8 * 2;
    size_ = round_up(pointer + end) + unit();
    if (fenced()) fences_.insert(fences_.end(), {start - unit(), size_ - unit()});
    return pointer;
  }

  void place(Side& side, std::int64_t begin, std::int64_t end) {
    side.pointer = reserve(begin, end);
    side.imag_pointer = side.split ? reserve(begin, end) : side.pointer + 1;
  }

  void protect(bool is_protected) {
    for (const std::int64_t fence : fences_) {
      if (!detail::os::set_accessible(data_.get() + fence, unit() * sizeof(Real), !is_protected))
        std::abort();
    }
  }

  template <class Visit>
  static void for_each_real(const Side& side, const Visit& visit) {
    for (const std::int64_t place : side.places) {
      visit(side.pointer + place);
      if (!side.real) visit(side.imag_pointer + place);
    }
  }

  [[nodiscard]] Double at(const Side& side, std::size_t k) const {
    return {data_[side.pointer + side.places[k]], side.real ? 0 : data_[side.imag_pointer + side.places[k]]};
  }

  Position position_;
  bool in_place_;
  Side in_, out_;
  std::int64_t size_ = 0, scratch_ = 0, distinct_reals_ = 0;
  std::vector<std::int64_t> fences_;
  std::unique_ptr<Real[], Free> data_;
  std::vector<Real> before_;
  std::vector<Role> roles_;
};

bool is_nan(Double value) { return std::isnan(value.real()) || std::isnan(value.imag()); }

Halves scaled(Double value, double scale) { return Halves(value * scale); }
Halves scaled(const Halves& value, long double scale) { return Halves(Value(value) * scale); }

// The same data often comes again with another layout, and a long reference takes seconds. May take `input`.
template <class Real>
const auto& expected_for(const problem& problem, Doubles& input) {
  constexpr bool single = sizeof(Real) == 4;
  thread_local struct {
    anyfft::problem transform;
    Doubles input;
    std::conditional_t<single, Doubles, std::vector<Halves>> output;
  } last;
  // Every option reaches the reference but the layout and the scale.
  anyfft::problem transform = problem;
  for (axis& each : transform.axes) each.in_stride = each.out_stride = 0;
  transform.batch.clear();
  transform.in_offset = transform.out_offset = 0;
  transform.placement = placement::out_of_place;
  transform.storage = storage::interleaved;
  transform.scale = 1;
  if (last.transform != transform || last.input != input) {
    last = {transform, std::move(input), {}};
    if constexpr (single) {
      last.output = reference_for_f32(transform, last.input);
    } else {
      last.output = reference_for_f64(transform, last.input);
    }
  }
  return last.output;
}

Doubles random_input(Random& random, std::int64_t points, const Settings& settings) {
  Doubles input(points);
  for (Double& value : input) value = {random.real(), random.real()};
  if (!settings.edit) return input;
  Values edited(input.begin(), input.end());
  settings.edit(edited);
  std::ranges::transform(edited, input.begin(), [](Value value) { return Double(value); });
  return input;
}

template <class Real>
Verdict check_in(const std::function<void(const Call&)>& run, const problem& problem,
                 const Settings& settings, std::size_t scratch_bytes) {
  Arena<Real> arena(problem, settings.position, scratch_bytes);
  Random random(settings.seed);
  ErrorSum sum;
  std::ostringstream failure;
  struct {
    double miss;
    std::size_t element;
    Double actual, right;
  } worst{};
  // Aliased points are no new evidence, so they count for a sixteenth.
  const std::int64_t evidence = std::max(arena.distinct_points(), arena.points() / 16);
  for (std::int64_t pooled = 0; pooled < pooled_points && failure.view().empty(); pooled += evidence) {
    Doubles input = arena.fill(random_input(random, arena.points(), settings));
    arena.run(run);
    failure << arena.damage();

    const auto& expected = expected_for<Real>(problem, input);
    bool wants_nan = false, has_nan = false;
    for (std::size_t k = 0; k < expected.size(); ++k) {
      const auto [right, rest] =
          problem.scale == 1 ? Halves(expected[k]) : scaled(expected[k], problem.scale);
      const Double actual = arena.result(k), difference = actual - right - rest;
      if (is_nan(right)) {
        wants_nan = true;
        has_nan = has_nan || is_nan(actual);
        continue;
      }
      sum.add_difference(difference, right);
      const double miss = std::abs(difference.real()) + std::abs(difference.imag());
      if (miss <= worst.miss || std::isnan(worst.miss)) continue;
      worst = {miss, k, actual, right};
    }
    if (wants_nan && !has_nan) failure << "a NaN in the input did not reach the output";
  }

  Verdict verdict{{}, sum.relative(), error_bound(problem)};
  if (failure.view().empty() && !(verdict.error <= verdict.bound)) {
    failure << "the error is " << verdict.error << ", above " << verdict.bound << "; element "
            << worst.element << " is " << worst.actual << " for " << worst.right;
  }
  if (!failure.view().empty()) {
    failure << "\n  problem " << describe(problem) << "\n  settings {Position{"
            << static_cast<int>(settings.position) << "}, " << std::boolalpha << settings.external_scratch
            << ", " << settings.seed << "}";
  }
  verdict.failure = failure.str();
  return verdict;
}

template <class Array, class Real>
Array array_of(std::byte* real, std::byte* imag, bool is_split) {
  if (is_split) return split{reinterpret_cast<Real*>(real), reinterpret_cast<Real*>(imag)};
  return static_cast<void*>(real);
}

template <class Real>
void execute_in(const plan& plan, const Call& call, std::byte* memory, const resources& resources) {
  plan.execute(
      array_of<detail::Input, Real>(memory + call.in, memory + call.in_imag, is_split(plan.problem(), false)),
      array_of<detail::Output, Real>(memory + call.out, memory + call.out_imag,
                                     is_split(plan.problem(), true)),
      resources);
}

}  // namespace

void execute(const plan& plan, const Call& call, std::byte* memory, const resources& resources) {
  (plan.problem().precision == precision::f32 ? execute_in<float> : execute_in<double>)(plan, call, memory,
                                                                                        resources);
}

Verdict check(const std::function<void(const Call&)>& run, const problem& problem, const Settings& settings,
              std::size_t scratch_bytes) {
  return (problem.precision == precision::f32 ? check_in<float> : check_in<double>)(run, problem, settings,
                                                                                    scratch_bytes);
}

Verdict check(const Target& target, const problem& problem, const Settings& settings) try {
  options options = target.options();
  options.external_scratch = settings.external_scratch;
  const plan plan(problem, options);
  const std::size_t scratch_bytes = settings.external_scratch ? plan.scratch_bytes() : 0;
  const auto run = [&](const Call& call) {
    target.lend(call.block, [&](std::byte* memory, void* stream) {
      execute(plan, call, memory, {stream, scratch_bytes != 0 ? memory + call.scratch : nullptr});
    });
  };
  Verdict verdict = check(run, problem, settings, scratch_bytes);
  if (plan.scratch_bytes() % 8 != 0) verdict.failure += "\n  scratch_bytes() is not a multiple of 8";
  if (!verdict.failure.empty()) verdict.failure += "\n  recipe " + plan.recipe();
  return verdict;
} catch (const error& refusal) {
  return {refusal.what() + ("\n  problem " + describe(problem))};
}

}  // namespace anyfft::verify
