#include "core/stft.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <string>
#include <utility>

#include "core/job.hpp"

namespace anyfft::detail {
namespace {

using Shape = std::vector<std::int64_t>;

void check_fields(const stft& request) {
  check_enum("precision", request.precision, precision::f64);
  check_enum("domain", request.domain, signal_domain::complex);
  check_enum("centring", request.centring, centring::reflect);
  check_enum("spectrum", request.spectrum, spectrum::power);
  check_scale(request.scale, request.precision);
  check_transfers(request.load, request.store, request.precision);
  if (request.window.empty()) refuse("window", "is empty");
  if (!std::ranges::all_of(request.window, [](double each) { return std::isfinite(each); }))
    refuse("window", "has an entry that is not finite");
  if (request.hop < 1 || request.hop > max_elements)
    refuse("hop",
           "is " + std::to_string(request.hop) + ", but must be from 1 to " + std::to_string(max_elements));
  if (request.length != 0 && request.length < std::ssize(request.window)) {
    refuse("length", "is " + std::to_string(request.length) + ", but must be 0 or at least the window's, " +
                         std::to_string(request.window.size()));
  }
  if (request.inverse && request.spectrum != spectrum::bins)
    refuse("spectrum", "has no phases, so the inverse cannot start from it");
}

// Where the frames lie on the signal.
struct Frames {
  std::int64_t width, hop;
  std::int64_t margin;  // What the first has before the signal.
  std::int64_t count = 0, samples = 0;
};

// The inverse divides each sample by the squares of the window's entries that fall on it.
void check_invertible(const std::vector<double>& window, const Frames& frames) {
  constexpr double negligible = 1e-6;
  const double largest = std::abs(std::ranges::max(window, {}, [](double each) { return std::abs(each); }));
  // At index j: how many of the entries j, j - hop, j - 2 hop and so on are not negligible.
  std::vector<std::int64_t> counts(window.size());
  const auto count_to = [&](std::int64_t j) { return j < 0 ? 0 : counts[j]; };
  for (std::int64_t j = 0; j < frames.width; ++j)
    counts[j] = count_to(j - frames.hop) + (std::abs(window[j]) > negligible * largest ? 1 : 0);

  const auto check = [&](std::int64_t sample) {
    const std::int64_t at = sample + frames.margin;
    const std::int64_t first = at < frames.width ? 0 : (at - frames.width) / frames.hop + 1;
    const std::int64_t last = std::min(at / frames.hop, frames.count - 1);
    if (first <= last && count_to(at - first * frames.hop) > count_to(at - (last + 1) * frames.hop)) return;
    refuse("window", "cannot be inverted with a hop of " + std::to_string(frames.hop) + ": sample " +
                         std::to_string(sample) +
                         (first <= last ? " has a weight of 0 in every frame" : " is in no frame"));
  };
  // Between the two ends, the weights repeat with the hop.
  const std::int64_t end = std::min(frames.samples, frames.width + frames.hop);
  for (std::int64_t sample = 0; sample < end; ++sample) check(sample);
  for (std::int64_t sample = std::max(end, frames.samples - end); sample < frames.samples; ++sample)
    check(sample);
}

// The caller's choice of the output's length along a dimension, or 0.
std::int64_t chosen_length(const stft& request, std::size_t rank, std::size_t dimension) {
  return request.out.shape.size() == rank ? std::max<std::int64_t>(request.out.shape[dimension], 0) : 0;
}

void fit_frames(Frames& frames, const stft& request, std::size_t batch_rank) {
  frames.samples = request.in.shape.back();
  if (request.centring == centring::reflect && frames.margin >= frames.samples) {
    refuse("centring", "reflects " + std::to_string(frames.margin) +
                           " samples, so the signal needs more than its " + std::to_string(frames.samples));
  }
  frames.count = chosen_length(request, batch_rank + 2, batch_rank);
  if (frames.count != 0) return;
  const std::int64_t room = frames.samples + 2 * frames.margin - frames.width;
  if (room < 0) {
    refuse("window", "has " + std::to_string(frames.width) + " entries, but the signal has only " +
                         std::to_string(frames.samples) + " samples");
  }
  frames.count = room / frames.hop + 1;
}

void span_frames(Frames& frames, const stft& request, std::size_t batch_rank, std::int64_t bins) {
  if (request.in.shape.back() != bins) {
    refuse("in.shape", "is " + shape_text(request.in.shape) + ", but each frame must have " +
                           std::to_string(bins) + " bins");
  }
  frames.count = request.in.shape[batch_rank];
  checked_product("hop", std::array{frames.count, frames.hop});
  frames.samples = chosen_length(request, batch_rank + 1, batch_rank);
  if (frames.samples == 0)
    frames.samples = (frames.count - 1) * frames.hop + frames.width - 2 * frames.margin;
  if (frames.samples == 0) refuse("out.shape", "is needed, since one centred frame spans no samples");
}

}  // namespace

Problem validated(const stft& request) {
  check_fields(request);
  const bool complex = request.domain == signal_domain::complex, inverse = request.inverse;
  const std::int64_t width = std::ssize(request.window), length = std::max(request.length, width);
  const std::int64_t bins = complex ? length : length / 2 + 1;
  Job job{.load = request.load,
          .store = request.store,
          .real_in = !inverse && !complex,
          .real_out = inverse ? !complex : request.spectrum != spectrum::bins};

  const Elements in("in", request.in, !job.real_in, inverse ? 2 : 1);
  const std::size_t batch_rank = in.rank() - (inverse ? 2 : 1);
  Frames frames{width, request.hop, request.centring == centring::none ? 0 : width / 2};
  inverse ? span_frames(frames, request, batch_rank, bins) : fit_frames(frames, request, batch_rank);
  Shape shape(request.in.shape.begin(), request.in.shape.begin() + static_cast<std::ptrdiff_t>(batch_rank));
  checked_product("length",
                  std::array{checked_product("in.shape", shape), frames.count, length, std::int64_t{2}});
  checked_product("hop", std::array{frames.count, frames.hop});
  shape.push_back(inverse ? frames.samples : frames.count);
  if (!inverse) shape.push_back(bins);
  const Elements out = output_of_shape(request.out, shape, !job.real_out);

  Problem result;
  result.precision = request.precision;
  result.axes = {{length, in.stride_in_reals(in.rank() - 1), out.stride_in_reals(out.rank() - 1)}};
  for (std::size_t i = 0; i < batch_rank; ++i)
    result.batch.push_back({in.length(i), in.stride_in_reals(i), out.stride_in_reals(i)});
  result.batch = merge_axes(std::move(result.batch));
  job.blocks = frames.count;
  job.frame_stride = (inverse ? in : out).stride_in_reals(batch_rank);

  auto window = std::make_shared<std::vector<double>>(request.window);
  if (inverse) {
    check_invertible(request.window, frames);
    result.kind = complex ? kind::backward : kind::real_backward;
    result.scale = request.scale / static_cast<double>(length);
    job.pads = {{bins, bins}};
    job.crops = {{frames.samples, frames.samples}};
    job.overlap_add = {std::move(window), -frames.margin, frames.hop};
  } else {
    if (length > std::int64_t{1} << 31)
      throw error(errc::out_of_memory, "length",
                  "is " + std::to_string(length) + ", but a frame has at most 2^31");
    result.kind = complex ? kind::forward : kind::real_forward;
    result.scale = request.scale;
    const std::int64_t mirrored = request.centring == centring::reflect ? frames.margin : 0;
    job.pads = {{frames.samples, width, -frames.margin, frames.hop, mirrored}};
    job.crops = {{bins, bins}};
    window->resize(length);
    job.window = {std::move(window)};
    if (request.spectrum != spectrum::bins) job.magnitude = {request.spectrum == spectrum::power};
  }
  attach(result, std::move(job), in, out);
  return result;
}

}  // namespace anyfft::detail
