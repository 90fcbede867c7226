#include "verify/jobs.hpp"

#include <algorithm>
#include <anyfft/detail/footprint.hpp>
#include <anyfft/detail/rounding.hpp>
#include <bit>
#include <cmath>
#include <cstring>
#include <sstream>
#include <vector>

namespace anyfft::verify {
namespace {

// Powers of two, so that weighing rounds nothing.
constexpr std::array<float, 7> weights{1, -2, 0.5, -1, 2, -0.5, 0.25};

std::int64_t weight_index(std::int64_t offset) { return (offset % 7 + 7) % 7; }

template <class Real, int Parts>
void weigh(void* values, std::int64_t count, std::int64_t offset, std::int64_t stride, void* user_data) {
  for (std::int64_t i = 0; i < Parts * count; ++i)
    static_cast<Real*>(values)[i] *=
        static_cast<const float*>(user_data)[weight_index(offset + i / Parts * stride)];
}

template <class T>
T read(const std::byte* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

template <class T>
void write(std::byte* place, T value) {
  std::memcpy(place, &value, sizeof value);
}

double from_f16(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  if (exponent == 31) return std::nan("");
  return (bits >> 15 != 0 ? -1 : 1) *
         std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
}

// A job's array at some place in a block.
class Placed {
 public:
  Placed(const JobArray& array, precision precision)
      : array_(array), real_bytes_(detail::stored_bytes(precision, array.transfer.type)), offsets_{0} {
    for (std::size_t i = 0; i < array.shape.size(); ++i) {
      Lengths longer;
      for (const std::int64_t offset : offsets_) {
        for (std::int64_t j = 0; j < array.shape[i]; ++j) longer.push_back(offset + j * array.strides[i]);
      }
      offsets_ = std::move(longer);
    }
  }

  // In bytes from the pointer.
  [[nodiscard]] std::int64_t begin() const {
    return (array_.offset + std::ranges::min(offsets_)) * element_bytes();
  }
  [[nodiscard]] std::int64_t end() const {
    return (array_.offset + std::ranges::max(offsets_) + 1) * element_bytes();
  }
  [[nodiscard]] std::int64_t real_bytes() const { return real_bytes_; }

  [[nodiscard]] double weight(std::int64_t k) const {
    return array_.transfer.function != nullptr ? weights.at(weight_index(offsets_[k])) : 1;
  }

  // Returns what the transform is to see.
  Doubles fill(std::byte* pointer, Random& random) const {
    for (std::int64_t k = 0; k < array_.size(); ++k) {
      for (std::int64_t part = 0; part < element_bytes(); part += real_bytes_)
        write_random(pointer + place(k) + part, random);
    }
    Doubles values(array_.size());
    for (std::int64_t k = 0; k < array_.size(); ++k) values[k] = at(pointer, k) * weight(k);
    return values;
  }

  [[nodiscard]] Double at(const std::byte* pointer, std::int64_t k) const {
    return {real_at(pointer + place(k)), array_.complex ? real_at(pointer + place(k) + real_bytes_) : 0};
  }

  void copy(const std::byte* from, std::byte* to) const {
    for (std::int64_t k = 0; k < array_.size(); ++k)
      std::memcpy(to + place(k), from + place(k), element_bytes());
  }

 private:
  [[nodiscard]] std::int64_t element_bytes() const { return real_bytes_ * (array_.complex ? 2 : 1); }
  [[nodiscard]] std::int64_t place(std::int64_t k) const {
    return (array_.offset + offsets_[k]) * element_bytes();
  }

  void write_random(std::byte* place, Random& random) const {
    switch (array_.transfer.type) {
      case data_type::native:
        return real_bytes_ == 4 ? write(place, static_cast<float>(random.real()))
                                : write(place, random.real());
      case data_type::f16:  // Any sign and fraction, from 1/8 to 2.
        return write(place, static_cast<std::uint16_t>((random.bits() & 0x8fff) | 0x3000));
      case data_type::bf16:
        return write(place, static_cast<std::uint16_t>((random.bits() & 0x81ff) | 0x3e00));
      case data_type::i8:
        return write(place, static_cast<std::uint8_t>(random.bits()));
      case data_type::i16:
        return write(place, static_cast<std::uint16_t>(random.bits()));
    }
  }

  [[nodiscard]] double real_at(const std::byte* place) const {
    switch (array_.transfer.type) {
      case data_type::native:
        return real_bytes_ == 4 ? read<float>(place) : read<double>(place);
      case data_type::f16:
        return from_f16(read<std::uint16_t>(place));
      case data_type::bf16:
        return std::bit_cast<float>(std::uint32_t{read<std::uint16_t>(place)} << 16);
      case data_type::i8:
        return read<std::int8_t>(place);
      default:
        return read<std::int16_t>(place);
    }
  }

  JobArray array_;
  std::int64_t real_bytes_;
  Lengths offsets_;  // Of each element from the first, in elements.
};

// Rounding to nearest gives about 0.43 of the half unit in the last place, and any other way twice that.
double rounding_error(data_type type) {
  return type == data_type::f16 ? 0.6 * 0x1p-11 : type == data_type::bf16 ? 0.6 * 0x1p-8 : 0;
}

class Trials {
 public:
  Trials(const AnyJob& job, const Settings& settings, std::int64_t scratch_bytes, std::int64_t filter_bytes)
      : definition_(definition_of(job)),
        in_(definition_.in, definition_.precision),
        out_(definition_.out, definition_.precision),
        random_(settings.seed) {
    const std::int64_t misaligned = settings.position == Position::misaligned ? 1 : 0;
    const auto place = [&](const Placed& array) {
      return reserve(array.begin(), array.end(), misaligned * array.real_bytes());
    };
    if (definition_.in_place) {
      call_.in = call_.out = reserve(std::min(in_.begin(), out_.begin()), std::max(in_.end(), out_.end()), 0);
    } else {
      call_.in = place(in_);
      call_.out = place(out_);
    }
    if (definition_.filter) call_.filter = place(filter_.emplace(*definition_.filter, definition_.precision));
    call_.user_data = reserve(0, sizeof weights, 0);
    call_.scratch = reserve(0, scratch_bytes, 8 * misaligned);
    call_.prepared = reserve(0, filter_bytes, 16 * misaligned);
    writable_ = {{{call_.scratch, scratch_bytes}, {call_.prepared, filter_bytes}}};
    memory_.resize(size_ + alignment);
    call_.block =
        std::span(memory_).subspan(-reinterpret_cast<std::uintptr_t>(memory_.data()) % alignment, size_);
  }

  Verdict verdict(const std::function<void(const JobCall&)>& run) {
    constexpr int most_trials = 64;
    std::ostringstream failure;
    for (int trial = 0; trial < most_trials && pooled_ < pooled_points && failure.view().empty(); ++trial) {
      failure << try_once(run);
      if (terms_ > most_terms) break;
    }
    Verdict verdict{{}, sum_.relative(), definition_.bound + rounding_error(definition_.out.transfer.type)};
    if (failure.view().empty() && !(verdict.error <= verdict.bound)) {
      failure << "the error is " << verdict.error << ", above " << verdict.bound << "; element "
              << worst_.element << " is " << worst_.actual << " for " << worst_.right;
    }
    if (!failure.view().empty()) verdict.failure = failure.str() + "\n  " + definition_.description;
    return verdict;
  }

 private:
  static constexpr std::int64_t alignment = 256, most_terms = 1 << 21;

  // Makes room for the bytes from `begin` to `end` of a pointer, between guards, and returns the pointer.
  std::int64_t reserve(std::int64_t begin, std::int64_t end, std::int64_t shift) {
    const std::int64_t pointer = ((size_ + 2 * alignment - begin) & -alignment) + shift;
    size_ = pointer + end + alignment;
    return pointer;
  }

  std::string try_once(const std::function<void(const JobCall&)>& run) {
    std::byte* const block = call_.block.data();
    std::ranges::fill(call_.block, std::byte{0xff});  // A NaN of every type.
    write(block + call_.user_data, weights);
    const Doubles input = in_.fill(block + call_.in, random_);
    const Doubles filter = filter_ ? filter_->fill(block + call_.filter, random_) : Doubles{};
    std::vector<std::byte> expected(call_.block.begin(), call_.block.end());
    run(call_);

    out_.copy(block + call_.out, expected.data() + call_.out);
    if (definition_.in_place) in_.copy(block + call_.in, expected.data() + call_.in);
    for (const auto& [start, bytes] : writable_) std::copy_n(block + start, bytes, expected.begin() + start);
    if (const auto changed = std::ranges::mismatch(expected, call_.block).in1; changed != expected.end()) {
      return "byte " + std::to_string(changed - expected.begin()) + " of the block changed (in is at " +
             std::to_string(call_.in) + ", out at " + std::to_string(call_.out) + ", scratch at " +
             std::to_string(call_.scratch) + ")";
    }
    return compare(definition_.result(input, filter));
  }

  std::string compare(const Definition::Result& result) {
    const std::int64_t size = definition_.out.size();
    const std::int64_t spacing = std::clamp<std::int64_t>(size * definition_.terms / most_terms, 1,
                                                          detail::ceil_div(size, std::int64_t{64}));
    for (std::int64_t k = 0, next = 0; k < size; ++k) {
      const Double actual = out_.at(call_.block.data() + call_.out, k) / out_.weight(k);
      if (!std::isfinite(std::norm(actual))) return "element " + std::to_string(k) + " is not finite";
      if (k != next && k + 1 != size) continue;
      next += random_.between(1, 2 * spacing - 1);
      const Value right = result(k);
      sum_.add(Value(actual), right);
      if (const double miss = std::norm(actual - Double(right)); miss > worst_.miss)
        worst_ = {miss, k, actual, Double(right)};
      ++pooled_;
      terms_ += definition_.terms;
    }
    return {};
  }

  Definition definition_;
  Placed in_, out_;
  std::optional<Placed> filter_;
  Random random_;
  JobCall call_;
  std::int64_t size_ = 0;
  std::array<std::pair<std::int64_t, std::int64_t>, 2> writable_;  // Each a start and a size.
  std::vector<std::byte> memory_;

  ErrorSum sum_;
  std::int64_t pooled_ = 0, terms_ = 0;
  struct {
    double miss;
    std::int64_t element;
    Double actual, right;
  } worst_{};
};

}  // namespace

transfer weighing(precision precision, bool complex, data_type type) {
  const auto in_f32 = complex ? weigh<float, 2> : weigh<float, 1>;
  const auto in_f64 = complex ? weigh<double, 2> : weigh<double, 1>;
  return {type, precision == precision::f32 ? in_f32 : in_f64,
          "x *= static_cast<const float*>(user_data)[(offset % 7 + 7) % 7];"};
}

plan plan_job(const AnyJob& job, const options& options) {
  return std::visit([&](const auto& each) { return plan(each, options); }, job);
}

Verdict check_job(const std::function<void(const JobCall&)>& run, const AnyJob& job, const Settings& settings,
                  std::size_t scratch_bytes, std::size_t filter_bytes) {
  return Trials(job, settings, static_cast<std::int64_t>(scratch_bytes),
                static_cast<std::int64_t>(filter_bytes))
      .verdict(run);
}

Verdict check_job(const Target& target, const AnyJob& job, const Settings& settings) try {
  options options = target.options();
  options.external_scratch = settings.external_scratch;
  const plan bare = plan_job(job, options);
  // With external scratch the caller brings the filter's memory too.
  const std::size_t scratch_bytes = settings.external_scratch ? bare.scratch_bytes() : 0;
  const std::size_t filter_bytes = settings.external_scratch ? bare.filter_bytes() : 0;
  const auto run = [&](const JobCall& call) {
    plan whole = bare;
    target.lend(call.block, [&](std::byte* memory, void* stream) {
      const auto at = [&](std::ptrdiff_t place) { return static_cast<void*>(memory + place); };
      const resources resources{stream, scratch_bytes != 0 ? at(call.scratch) : nullptr, nullptr,
                                at(call.user_data)};
      if (bare.filter_bytes() != 0)
        whole = bare.with_filter(at(call.filter), filter_bytes != 0 ? at(call.prepared) : nullptr, resources);
      whole.execute(at(call.in), at(call.out), resources);
    });
  };
  Verdict verdict = check_job(run, job, settings, scratch_bytes, filter_bytes);
  if (!verdict.failure.empty()) verdict.failure += "\n  recipe " + bare.recipe();
  return verdict;
} catch (const error& refusal) {
  return {refusal.what() + ("\n  " + definition_of(job).description)};
}

}  // namespace anyfft::verify
