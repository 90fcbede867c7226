#include "core/convolution.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <span>
#include <string>
#include <utility>

#include "core/factors.hpp"
#include "core/job.hpp"

namespace anyfft::detail {
namespace {

using Shape = std::vector<std::int64_t>;

// One axis of a convolution: `kept` results, from index `first` of the full ones.
struct Span {
  std::int64_t samples, taps;
  std::int64_t first, kept;
};

Span span_of(convolution_mode mode, std::int64_t n, std::int64_t m) {
  switch (mode) {
    case convolution_mode::full:
      return {n, m, 0, n + m - 1};
    case convolution_mode::same:
      return {n, m, (m - 1) / 2, n};
    case convolution_mode::valid:
      return {n, m, m - 1, n - m + 1};
    default:
      return {n, m, 0, n};
  }
}

// How an axis is done: by transforms of `length`, each of which gives `hop` results, or with 0 all of them.
struct Cut {
  std::int64_t length = 0, hop = 0;
  double cost = std::numeric_limits<double>::infinity();
};

Cut cheapest_cut(const Span& span, const convolution& request, ConvolutionCost cost) {
  if (request.mode == convolution_mode::circular) return {span.samples};
  Cut best;
  const auto offer = [&](std::int64_t length, std::int64_t hop) {
    const double total = cost(length, request) * static_cast<double>(hop == 0 ? 1 : ceil_div(span.kept, hop));
    if (total < best.cost) best = {length, hop, total};
  };

  // What wraps around may land on results that are not kept.
  const std::int64_t least =
      std::max({span.samples, span.taps, span.first + span.kept, span.samples + span.taps - 1 - span.first});
  constexpr std::int64_t most_odd_part = 1215;
  for (std::int64_t sevens = 1; sevens <= most_odd_part; sevens *= 7) {
    for (std::int64_t fives = sevens; fives <= most_odd_part; fives *= 5) {
      for (std::int64_t odd = fives; odd <= most_odd_part; odd *= 3) {
        std::int64_t length = 2 * odd;
        while (length < least) length *= 2;
        offer(length, 0);
      }
    }
  }

  // Overlap-save. A long hop is whole cache lines, so that every block is aligned as the first is.
  for (std::int64_t length = 64; request.rank == 1 && length < least; length *= 2) {
    const std::int64_t hop = length - span.taps + 1;
    if (2 * hop >= length) offer(length, hop < 512 ? hop : hop / 32 * 32);
  }
  return best;
}

struct BatchAxis {
  Axis axis;
  std::int64_t filter_stride;
};

// As merge_axes() does, with the filter as a third side. Entries that share a filter come one after another.
std::vector<BatchAxis> merged(std::vector<BatchAxis> axes) {
  std::ranges::sort(axes, std::greater{}, [](const BatchAxis& each) {
    return std::pair(each.filter_stride != 0, std::abs(each.axis.out_stride));
  });
  std::vector<BatchAxis> result;
  for (const BatchAxis& inner : axes) {
    if (inner.axis.length == 1) continue;
    if (!result.empty() && continues(result.back().axis, inner.axis) &&
        result.back().filter_stride == inner.axis.length * inner.filter_stride) {
      const std::int64_t outer_length = std::exchange(result.back(), inner).axis.length;
      result.back().axis.length *= outer_length;
    } else {
      result.push_back(inner);
    }
  }
  return result;
}

const convolution& with_checked_fields(const convolution& request) {
  check_enum("precision", request.precision, precision::f64);
  check_enum("domain", request.domain, signal_domain::complex);
  check_enum("mode", request.mode, convolution_mode::circular);
  check_enum("filter_form", request.filter_form, filter_form::complex_table);
  check_scale(request.scale, request.precision);
  check_transfers(request.load, request.store, request.precision);
  if (request.rank < 1 || request.rank > 3)
    refuse("rank", "is " + std::to_string(request.rank) + ", but must be from 1 to 3");
  if (request.filter_form != filter_form::taps && request.mode != convolution_mode::circular)
    refuse("mode", "must be circular, since the filter is a table of bins");
  return request;  // NOLINT(*-return-const-ref-from-parameter): it initialises a reference.
}

class Convolution {
 public:
  explicit Convolution(const convolution& request)
      : request_(with_checked_fields(request)),
        rank_(request.rank),
        complex_(request.domain == signal_domain::complex),
        has_taps_(request.filter_form == filter_form::taps),
        in_("in", request.in, complex_, rank_),
        filter_("filter", request.filter, false, rank_),
        dimensions_(std::max(in_.rank(), filter_.rank())) {}

  [[nodiscard]] Problem problem(ConvolutionCost cost) const {
    const std::vector<Span> spans = checked_spans();
    Shape shape = batch_shape();
    Shape transformed = shape;
    for (const Span& span : spans) shape.push_back(span.kept);
    const Elements out = output_of_shape(request_.out, shape, complex_);

    Problem result;
    result.precision = request_.precision;
    result.kind = complex_ ? kind::forward : kind::real_forward;
    Job job{request_.load, request_.store, !complex_, !complex_};
    for (std::size_t i = 0; i < rank_; ++i) {
      const Cut cut = cheapest_cut(spans[i], request_, cost);
      add_axis(job, spans[i], cut);
      result.axes.push_back({cut.length, in_.stride_in_reals(in_.rank() - rank_ + i),
                             out.stride_in_reals(dimensions_ - rank_ + i)});
      transformed.push_back(cut.length);
    }
    transformed.push_back(std::max<std::int64_t>(job.blocks, 2));  // Or room for the pitch of rows.
    checked_product("in.shape", transformed);

    Filter& filter = job.filter.emplace(prepared_filter(result));
    for (const BatchAxis& each : batch(out, filter.preparation)) {
      result.batch.push_back(each.axis);
      filter.batch_strides.push_back(each.filter_stride);
    }
    attach(result, std::move(job), in_, out);
    return result;
  }

 private:
  [[nodiscard]] std::int64_t bins(std::size_t axis, std::int64_t length) const {
    return !complex_ && axis + 1 == rank_ ? length / 2 + 1 : length;
  }
  [[nodiscard]] std::int64_t prepared_unit() const {
    return request_.filter_form == filter_form::real_table ? 1 : 2;
  }

  [[noreturn]] void refuse_filter(const std::string& reason) const {
    refuse("filter.shape", "is " + shape_text(request_.filter.shape) + " and in.shape is " +
                               shape_text(request_.in.shape) + ", but " + reason);
  }

  [[nodiscard]] std::vector<Span> checked_spans() const {
    const bool must_fit =
        request_.mode == convolution_mode::valid || request_.mode == convolution_mode::circular;
    std::vector<Span> spans;
    for (std::size_t i = 0; i < rank_; ++i) {
      const std::int64_t n = in_.length(in_.rank() - rank_ + i),
                         m = filter_.length(filter_.rank() - rank_ + i);
      if (!has_taps_ && m != bins(i, n)) {
        refuse_filter("a table needs " + std::to_string(bins(i, n)) + " factors for an axis of " +
                      std::to_string(n) + " samples");
      }
      if (must_fit && m > n) refuse_filter("this mode needs a filter that is no longer than the signal");
      spans.push_back(span_of(request_.mode, n, m));
    }
    return spans;
  }

  // Dimensions are counted as the output's, of which an array lacks the first few.
  [[nodiscard]] std::int64_t length_of(const Elements& array, std::size_t dimension) const {
    return dimension + array.rank() < dimensions_ ? 1 : array.length(dimension + array.rank() - dimensions_);
  }

  [[nodiscard]] Shape batch_shape() const {
    Shape shape;
    for (std::size_t i = 0; i < dimensions_ - rank_; ++i) {
      const std::int64_t signals = length_of(in_, i), filters = length_of(filter_, i);
      if (signals != filters && signals != 1 && filters != 1) {
        refuse_filter("a batch of " + std::to_string(filters) +
                      " filters does not broadcast against one of " + std::to_string(signals) + " signals");
      }
      shape.push_back(std::max(signals, filters));
    }
    return shape;
  }

  [[nodiscard]] std::vector<BatchAxis> batch(const Elements& out, const anyfft::problem& preparation) const {
    std::vector<BatchAxis> axes;
    for (std::size_t i = 0; i < dimensions_ - rank_; ++i) {
      BatchAxis& each = axes.emplace_back(BatchAxis{{out.length(i), 0, out.stride_in_reals(i)}, 0});
      if (length_of(in_, i) > 1) each.axis.in_stride = in_.stride_in_reals(i + in_.rank() - dimensions_);
      if (length_of(filter_, i) > 1)
        each.filter_stride = preparation.batch[i + filter_.rank() - dimensions_].out_stride * prepared_unit();
    }
    return merged(std::move(axes));
  }

  static void add_axis(Job& job, const Span& span, const Cut& cut) {
    if (cut.hop == 0) {
      job.pads.push_back({span.samples, span.samples});
      job.crops.push_back({span.kept, span.kept, span.first});
      return;
    }
    const std::int64_t overlap = span.taps - 1;
    job.pads.push_back({span.samples, cut.length, span.first - overlap, cut.hop});
    job.crops.push_back({span.kept, cut.hop, overlap, cut.hop});
    job.blocks = ceil_div(span.kept, cut.hop);
  }

  // The filter's bins in their natural order, times the scale and over the transforms' lengths.
  [[nodiscard]] Filter prepared_filter(const Problem& whole) const {
    const std::size_t first_axis = filter_.rank() - rank_;
    std::vector<axis> dimensions(filter_.rank());
    Product product{.format = prepared_unit() == 1 ? Format::real : Format::interleaved,
                    .strides = Shape(rank_)};
    std::int64_t size = 1;
    for (std::size_t i = filter_.rank(); i-- > 0;) {
      dimensions[i] = {filter_.length(i), filter_.stride(i), size};
      if (i < first_axis) {
        size *= filter_.length(i);
        continue;
      }
      product.strides[i - first_axis] = size * prepared_unit();
      const std::int64_t count = bins(i - first_axis, whole.axes[i - first_axis].length);
      size *= i + 1 == filter_.rank() ? row_pitch(count, whole.precision) : count;
    }

    anyfft::problem preparation{.precision = whole.precision,
                                .axes = {{1}},
                                .batch = std::move(dimensions),
                                .scale = request_.scale / static_cast<double>(element_count(whole.axes))};
    product.conjugate = request_.correlate && product.format != Format::real;
    if (has_taps_) {
      transform_taps(preparation, product, whole);
    } else if (product.format == Format::real) {  // A transform of length 1 copies.
      preparation.kind = kind::real_to_real;
      preparation.r2r_kinds = {r2r_kind::r2hc};
    }
    const std::int64_t bytes = size * prepared_unit() * static_cast<std::int64_t>(whole.real_bytes());
    return {std::move(product), {}, std::move(preparation), bytes};
  }

  // A circular correlation multiplies by the conjugate bins. Any other is a convolution with the conjugate
  // taps in reverse, whose bins are the conjugates of the reversed taps' backward transform.
  void transform_taps(anyfft::problem& preparation, Product& product, const Problem& whole) const {
    const bool reverses = request_.correlate && request_.mode != convolution_mode::circular;
    preparation.kind = reverses && complex_ ? kind::backward : whole.kind;
    if (reverses && !complex_) product.conjugate = false;
    preparation.axes.assign(preparation.batch.end() - static_cast<std::ptrdiff_t>(rank_),
                            preparation.batch.end());
    preparation.batch.resize(filter_.rank() - rank_);
    for (std::size_t i = 0; i < rank_; ++i) {
      axis& each = preparation.axes[i];
      preparation.in_lengths.push_back(each.length);
      if (reverses) {
        preparation.in_offset += (each.length - 1) * each.in_stride;
        each.in_stride = -each.in_stride;
      }
      each.length = whole.axes[i].length;
    }
  }

  const convolution& request_;
  std::size_t rank_;
  bool complex_, has_taps_;
  Elements in_, filter_;
  std::size_t dimensions_;  // Of the output.
};

}  // namespace

Problem validated(const convolution& request, ConvolutionCost cost) {
  return Convolution(request).problem(cost);
}

}  // namespace anyfft::detail
