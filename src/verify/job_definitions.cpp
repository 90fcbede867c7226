#include "verify/job_definitions.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <numeric>
#include <sstream>
#include <utility>

#include "verify/problems.hpp"

namespace anyfft::verify {
namespace {

std::int64_t product(const Lengths& lengths) {
  return std::reduce(lengths.begin(), lengths.end(), std::int64_t{1}, std::multiplies{});
}

Lengths last(const Lengths& lengths, std::size_t count) {
  return {lengths.end() - static_cast<std::ptrdiff_t>(count), lengths.end()};
}

Lengths indices_of(std::int64_t k, const Lengths& shape) {
  Lengths indices(shape.size());
  for (std::size_t i = shape.size(); i-- > 0; k /= shape[i]) indices[i] = k % shape[i];
  return indices;
}

// Of the last of `indices`, broadcast to the shape.
std::int64_t element_at(const Lengths& indices, const Lengths& shape) {
  std::int64_t k = 0;
  for (std::size_t i = 0; i < shape.size(); ++i)
    k = k * shape[i] + indices[indices.size() - shape.size() + i] % shape[i];
  return k;
}

JobArray array_of(const Lengths& shape, Lengths strides, bool complex, const transfer& transfer) {
  for (std::size_t i = strides.size(); i < shape.size(); ++i)
    strides.push_back(product(last(shape, shape.size() - i - 1)));
  return {shape, std::move(strides), complex, transfer};
}

std::string text_of(const char* name, const JobArray& array) {
  std::ostringstream text;
  text << "; " << name << (array.complex ? " complex" : " real") << " of type "
       << static_cast<int>(array.transfer.type) << (array.transfer.function != nullptr ? " with code" : "")
       << ", length:stride";
  for (std::size_t i = 0; i < array.shape.size(); ++i)
    text << ' ' << array.shape[i] << ':' << array.strides[i];
  return text.str();
}

// One side of a problem, beside the whole of its transform's side.
class ProblemSide {
 public:
  ProblemSide(const problem& problem, bool output) : first_axis_(problem.batch.size()) {
    const Lengths& given = output ? problem.out_lengths : problem.in_lengths;
    array = {{},
             {},
             !is_real(problem, output),
             output ? problem.store : problem.load,
             output ? problem.out_offset : problem.in_offset};
    for (const axis& each : side_axes(problem, output)) {
      whole.push_back(each.length);
      array.strides.push_back(output ? each.out_stride : each.in_stride);
    }
    array.shape = whole;
    std::ranges::copy(given, array.shape.begin() + static_cast<std::ptrdiff_t>(first_axis_));
    const bool backward = problem.kind == kind::backward || problem.kind == kind::real_backward;
    const bool halved = problem.kind == kind::real_forward || problem.kind == kind::real_backward;
    centred_end_ = problem.centred && output != backward ? whole.size() - (halved ? 1 : 0) : 0;
  }

  // Where element k of the array is in the whole.
  [[nodiscard]] std::int64_t place(std::int64_t k) const {
    Lengths indices = indices_of(k, array.shape);
    for (std::size_t i = first_axis_; i < centred_end_; ++i) indices[i] += whole[i] - array.shape[i] / 2;
    return element_at(indices, whole);
  }

  JobArray array;
  Lengths whole;

 private:
  std::size_t first_axis_, centred_end_;
};

Definition define(const problem& job) {
  const ProblemSide in(job, false), out(job, true);
  const auto result = [=](const Doubles& input, const Doubles& /*filter*/) -> Definition::Result {
    Doubles padded(product(in.whole));
    for (std::int64_t k = 0; k < std::ssize(input); ++k) padded[in.place(k)] = input[k];
    return [=, whole = reference_for_f64(job, padded)](std::int64_t k) {
      return Value(whole[out.place(k)]) * static_cast<long double>(job.scale);
    };
  };
  return {.precision = job.precision,
          .in = in.array,
          .out = out.array,
          .in_place = job.placement == placement::in_place,
          .result = result,
          .bound = error_bound(job),
          .description = describe(job) + (job.centred ? ", centred" : "")};
}

// The taps whose forward transform is a table.
Values taps_of(const convolution& job, const Lengths& lengths, const Doubles& table) {
  Values taps = reference(job.domain == signal_domain::real ? kind::real_backward : kind::backward, lengths,
                          {table.begin(), table.end()});
  for (Value& tap : taps) tap /= static_cast<long double>(product(lengths));
  return taps;
}

// A convolution's own axes, as three.
struct Box {
  std::array<std::int64_t, 3> samples{1, 1, 1}, taps{1, 1, 1};
  bool circular, correlates;

  // Result `at` of the full ones, or of the circular ones.
  [[nodiscard]] Value sum(const Double* signal, const Value* filter,
                          const std::array<std::int64_t, 3>& at) const {
    const auto sample = [&](int axis, std::int64_t tap) {
      const std::int64_t n = samples.at(axis), result = at.at(axis);
      if (circular) return (correlates ? result + tap : result + n - tap) % n;
      const std::int64_t index = result - (correlates ? taps.at(axis) - 1 - tap : tap);
      return index < n ? index : -1;
    };
    Value total = 0;
    for (std::int64_t a = 0; a < taps[0]; ++a) {
      for (std::int64_t b = 0; b < taps[1]; ++b, filter += taps[2]) {
        if (sample(0, a) < 0 || sample(1, b) < 0) continue;
        const Double* const row = signal + (sample(0, a) * samples[1] + sample(1, b)) * samples[2];
        for (std::int64_t c = 0; c < taps[2]; ++c) {
          if (const std::int64_t j = sample(2, c); j >= 0)
            total += Value(row[j]) * (correlates ? std::conj(filter[c]) : filter[c]);
        }
      }
    }
    return total;
  }
};

Definition define(const convolution& job) {
  const bool complex = job.domain == signal_domain::complex, has_taps = job.filter_form == filter_form::taps;
  const Lengths samples = last(job.in.shape, job.rank),
                taps = has_taps ? last(job.filter.shape, job.rank) : samples;
  const auto batch_of = [&](Lengths shape) {
    shape.resize(shape.size() - job.rank);
    return shape;
  };
  const Lengths signals = batch_of(job.in.shape), filters = batch_of(job.filter.shape);
  Lengths batch(std::max(signals.size(), filters.size()), 1);
  for (const Lengths* each : {&signals, &filters})
    std::transform(each->rbegin(), each->rend(), batch.rbegin(), batch.rbegin(), std::ranges::max);

  Box box{.circular = job.mode == convolution_mode::circular, .correlates = job.correlate};
  Lengths shape = batch, kept(3, 1), first(3, 0), padded;
  for (std::size_t i = 0, axis = 3 - job.rank; i < job.rank; ++i, ++axis) {
    const std::int64_t n = box.samples.at(axis) = samples[i], m = box.taps.at(axis) = taps[i];
    kept[axis] = job.mode == convolution_mode::full    ? n + m - 1
                 : job.mode == convolution_mode::valid ? n - m + 1
                                                       : n;
    first[axis] = job.mode == convolution_mode::same    ? (m - 1) / 2
                  : job.mode == convolution_mode::valid ? m - 1
                                                        : 0;
    shape.push_back(kept[axis]);
    padded.push_back(box.circular ? n : static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(n + m)));
  }

  const auto result = [=](const Doubles& input, const Doubles& filter) -> Definition::Result {
    return [=, &input,
            all_taps = has_taps ? Values(filter.begin(), filter.end())
                                : taps_of(job, samples, filter)](std::int64_t k) {
      const Lengths entry = indices_of(k / product(kept), batch), at = indices_of(k, kept);
      return static_cast<long double>(job.scale) *
             box.sum(&input[element_at(entry, signals) * product(samples)],
                     &all_taps[element_at(entry, filters) * product(taps)],
                     {first[0] + at[0], first[1] + at[1], first[2] + at[2]});
    };
  };
  std::ostringstream text;
  text << (job.correlate ? "correlation" : "convolution") << " of rank " << job.rank << ", mode "
       << static_cast<int>(job.mode) << ", filter form " << static_cast<int>(job.filter_form);
  // Three transforms' errors add up in squares, with the product's.
  return {.precision = job.precision,
          .in = array_of(job.in.shape, job.in.strides, complex, job.load),
          .out = array_of(shape, job.out.strides, complex, job.store),
          .filter = array_of(job.filter.shape, job.filter.strides,
                             has_taps ? complex : job.filter_form == filter_form::complex_table, {}),
          .result = result,
          .terms = product(taps),
          .bound = 2 * error_bound(job.precision, padded),
          .description = text.str()};
}

class ShortTime {
 public:
  explicit ShortTime(const stft& job)
      : job_(job),
        width_(std::ssize(job.window)),
        length_(std::max(job.length, width_)),
        bins_(job.domain == signal_domain::real ? length_ / 2 + 1 : length_),
        margin_(job.centring == centring::none ? 0 : width_ / 2),
        out_shape_(job.out.shape) {
    if (out_shape_.empty()) {
      out_shape_ = job.in.shape;
      if (job.inverse) out_shape_.pop_back();
      std::int64_t& count = out_shape_.back();
      count = job.inverse ? (count - 1) * job.hop + width_ - 2 * margin_
                          : (count + 2 * margin_ - width_) / job.hop + 1;
      if (!job.inverse) out_shape_.push_back(bins_);
    }
    samples_ = (job.inverse ? out_shape_ : job.in.shape).back();
    frames_ = last(job.inverse ? job.in.shape : out_shape_, 2)[0];
    for (std::int64_t k = 0; k < length_; ++k) roots_.push_back(root(k, length_));
  }

  [[nodiscard]] const Lengths& out_shape() const { return out_shape_; }
  [[nodiscard]] std::int64_t length() const { return length_; }

  [[nodiscard]] Value bin(const Doubles& signals, std::int64_t k) const {
    const Double* const signal = &signals[k / bins_ / frames_ * samples_];
    Value total = 0;
    for (std::int64_t j = 0; j < width_; ++j) {
      std::int64_t at = k / bins_ % frames_ * job_.hop - margin_ + j;
      if (job_.centring == centring::reflect && at < samples_ + margin_)
        at = at < samples_ ? std::abs(at) : 2 * (samples_ - 1) - at;
      if (at >= 0 && at < samples_)
        total += Value(signal[at]) * weight(j) * roots_[j * (k % bins_) % length_];
    }
    total *= job_.scale;
    return job_.spectrum == spectrum::bins    ? total
           : job_.spectrum == spectrum::power ? std::norm(total)
                                              : std::abs(total);
  }

  [[nodiscard]] Value sample(const Doubles& spectra, std::int64_t k) const {
    Value total = 0;
    long double squares = 0;
    for (std::int64_t frame = 0; frame < frames_; ++frame) {
      const std::int64_t j = k % samples_ + margin_ - frame * job_.hop;
      if (j < 0 || j >= width_) continue;
      total += weight(j) * backward(&spectra[(k / samples_ * frames_ + frame) * bins_], j);
      squares += weight(j) * weight(j);
    }
    return total * (job_.scale / (squares * length_));
  }

 private:
  [[nodiscard]] long double weight(std::int64_t j) const { return job_.window[j]; }

  [[nodiscard]] Value backward(const Double* bins, std::int64_t j) const {
    Value total = 0;
    for (std::int64_t bin = 0; bin < length_; ++bin)
      total += Value(bin < bins_ ? bins[bin] : std::conj(bins[length_ - bin])) *
               std::conj(roots_[j * bin % length_]);
    return job_.domain == signal_domain::real ? total.real() : total;
  }

  stft job_;
  std::int64_t width_, length_, bins_, margin_, samples_, frames_;
  Lengths out_shape_;
  Values roots_;
};

Definition define(const stft& job) {
  const auto sums = std::make_shared<const ShortTime>(job);
  const auto result = [sums, inverse = job.inverse](const Doubles& input,
                                                    const Doubles& /*filter*/) -> Definition::Result {
    return [=, &input](std::int64_t k) { return inverse ? sums->sample(input, k) : sums->bin(input, k); };
  };
  const bool complex = job.domain == signal_domain::complex;
  std::ostringstream text;
  text << (job.inverse ? "inverse " : "") << "stft with a window of " << job.window.size() << ", hop "
       << job.hop << ", length " << job.length << ", centring " << static_cast<int>(job.centring)
       << ", spectrum " << static_cast<int>(job.spectrum);
  // The window rounds twice more, and a square doubles the relative error.
  return {.precision = job.precision,
          .in = array_of(job.in.shape, job.in.strides, complex || job.inverse, job.load),
          .out = array_of(sums->out_shape(), job.out.strides,
                          job.inverse ? complex : job.spectrum == spectrum::bins, job.store),
          .result = result,
          .terms = sums->length() * (job.inverse ? 1 + std::ssize(job.window) / job.hop : 1),
          .bound = 2 * error_bound(job.precision, {sums->length()}),
          .description = text.str()};
}

}  // namespace

std::int64_t JobArray::size() const { return product(shape); }

Definition definition_of(const AnyJob& job) {
  Definition result = std::visit([](const auto& each) { return define(each); }, job);
  result.description += (result.precision == precision::f32 ? "; f32" : "; f64") + text_of("in", result.in) +
                        text_of("out", result.out) + (result.filter ? text_of("filter", *result.filter) : "");
  return result;
}

}  // namespace anyfft::verify
