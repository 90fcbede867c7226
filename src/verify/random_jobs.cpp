#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "verify/jobs.hpp"

namespace anyfft::verify {
namespace {

// Mostly dense. Otherwise the dimensions come in any order and direction, with gaps.
Lengths random_strides(Random& random, const Lengths& shape) {
  const bool dense = !random.one_in(3);
  std::vector<std::size_t> order(shape.size());
  std::iota(order.rbegin(), order.rend(), 0);
  for (std::int64_t i = 1; !dense && i < std::ssize(order); ++i)
    std::swap(order[i], order[random.between(0, i)]);
  Lengths strides(shape.size());
  std::int64_t size = dense ? 1 : random.pick({1, 1, 2});
  for (const std::size_t i : order) {
    strides[i] = !dense && random.one_in(4) ? -size : size;
    size = size * shape[i] + (dense ? 0 : random.pick({0, 0, 3}));
  }
  return strides;
}

Lengths random_batch(Random& random) {
  Lengths batch(random.pick({0, 1, 1, 2}));
  for (std::int64_t& length : batch) length = random.log_uniform(1, batch.size() == 1 ? 20 : 5);
  return batch;
}

std::int64_t longest_axis(std::int64_t points, const Lengths& batch, std::size_t rank) {
  for (const std::int64_t length : batch) points /= length;
  return std::max<std::int64_t>(2, std::llround(std::pow(points, 1.0 / static_cast<double>(rank))));
}

// To a job that has its precision and its shapes.
template <class Job>
void add_transfers_and_scale(Random& random, Job& job) {
  const Definition arrays = definition_of(job);
  if (job.precision == precision::f32 && random.one_in(3)) {
    job.load.type =
        random.pick({data_type::native, data_type::f16, data_type::bf16, data_type::i8, data_type::i16});
    job.store.type = random.pick({data_type::native, data_type::f16, data_type::bf16});
    if (arrays.in_place) job.load.type = job.store.type;
  }
  if (random.one_in(6)) job.load = weighing(job.precision, arrays.in.complex, job.load.type);
  if (random.one_in(6)) job.store = weighing(job.precision, arrays.out.complex, job.store.type);
  // Results stay within the range of f16.
  job.scale = random.pick({1.0, 1.0, -0.375}) / (job.load.type == data_type::i16  ? 32768
                                                 : job.load.type == data_type::i8 ? 128
                                                                                  : 1);
}

template <class Job>
void lay_out_randomly(Random& random, Job& job) {
  job.in.strides = random_strides(random, job.in.shape);
  if (random.one_in(3)) return;
  job.out.shape = definition_of(job).out.shape;
  job.out.strides = random_strides(random, job.out.shape);
}

void pad_and_crop(Random& random, problem& job) {
  job.centred = random.one_in(2);
  for (const bool output : {false, true}) {
    if (random.one_in(3)) continue;
    for (const axis& each : side_axes(job, output))
      (output ? job.out_lengths : job.in_lengths)
          .push_back(random.one_in(3) ? each.length : random.between((each.length + 3) / 4, each.length));
  }
}

}  // namespace

problem random_padded_problem(Random& random, std::int64_t points) {
  const Lengths batch = random_batch(random);
  problem job{.precision = random.pick({precision::f32, precision::f32, precision::f64}),
              .kind = static_cast<kind>(random.between(0, 4))};
  if (job.kind == kind::real_to_real) job.r2r_kinds = {r2r_kinds.at(random.bits() % r2r_kinds.size())};
  Lengths lengths(random.between(1, 3));
  for (std::int64_t& length : lengths)
    length = random.log_uniform(job.r2r_kinds.empty() ? 1 : 2, longest_axis(points, batch, lengths.size()));

  if (random.one_in(8)) {
    job.placement = placement::in_place;
    job = dense(job, lengths, random.between(1, 5));
    job.centred = job.r2r_kinds.empty();
  } else {
    for (const std::int64_t length : lengths) job.axes.push_back({length});
    if (job.r2r_kinds.empty()) pad_and_crop(random, job);
    for (const std::int64_t length : batch) job.batch.push_back({length});
    const Definition arrays = definition_of(job);
    const Lengths in = random_strides(random, arrays.in.shape),
                  out = random_strides(random, arrays.out.shape);
    for (std::size_t i = 0; i < in.size(); ++i) {
      axis& each = i < batch.size() ? job.batch[i] : job.axes[i - batch.size()];
      each = {each.length, in[i], out[i]};
    }
    job.in_offset = random.pick({0, 0, 5});
    job.out_offset = random.pick({0, 0, 3});
  }
  add_transfers_and_scale(random, job);
  return job;
}

convolution random_convolution(Random& random, std::int64_t points) {
  convolution job{.precision = random.pick({precision::f32, precision::f64}),
                  .domain = random.pick({signal_domain::real, signal_domain::real, signal_domain::complex}),
                  .rank = random.pick<std::size_t>({1, 1, 2, 3}),
                  .mode = static_cast<convolution_mode>(random.between(0, 4)),
                  .correlate = random.one_in(3)};
  if (job.mode == convolution_mode::circular)
    job.filter_form = static_cast<filter_form>(random.between(0, 2));
  const Lengths batch = random_batch(random);
  for (const std::int64_t length : batch) {
    const std::int64_t choice = random.between(0, 3);
    for (auto [shape, broadcast] :
         {std::pair(&job.in.shape, choice == 0), std::pair(&job.filter.shape, choice >= 2)}) {
      if (!broadcast || !shape->empty() || random.one_in(2)) shape->push_back(broadcast ? 1 : length);
    }
  }
  const bool must_fit = job.mode == convolution_mode::valid || job.mode == convolution_mode::circular;
  for (std::size_t i = 0; i < job.rank; ++i) {
    const std::int64_t most = longest_axis(points, batch, job.rank);
    const std::int64_t n = random.one_in(2) ? random.between(1, most) : random.log_uniform(1, most);
    const bool halved = job.domain == signal_domain::real && i + 1 == job.rank;
    job.in.shape.push_back(n);
    job.filter.shape.push_back(job.filter_form != filter_form::taps
                                   ? (halved ? n / 2 + 1 : n)
                                   : random.log_uniform(1, must_fit ? n : 2 * n));
  }
  job.filter.strides = random_strides(random, job.filter.shape);
  lay_out_randomly(random, job);
  add_transfers_and_scale(random, job);
  return job;
}

stft random_stft(Random& random, std::int64_t points) {
  stft job{.precision = random.pick({precision::f32, precision::f64}),
           .domain = random.pick({signal_domain::real, signal_domain::real, signal_domain::complex}),
           .inverse = random.one_in(3),
           .in = {random_batch(random)},
           .centring = static_cast<centring>(random.between(0, 2))};
  const std::int64_t width = random.log_uniform(1, longest_axis(4 * points, job.in.shape, 2));
  for (std::int64_t j = 0; j < width; ++j) job.window.push_back(1 + random.real() / 2);
  job.hop = random.between(1 + width / 8, job.inverse ? width : width + 2);
  job.length = random.one_in(3) ? random.between(width, 2 * width) : 0;
  const std::int64_t frames =
      random.log_uniform(2, std::max<std::int64_t>(2, longest_axis(points, job.in.shape, 1) / width));

  if (job.inverse) {
    const std::int64_t length = std::max(job.length, width);
    job.in.shape.insert(job.in.shape.end(),
                        {frames, job.domain == signal_domain::real ? length / 2 + 1 : length});
  } else {
    job.spectrum = static_cast<spectrum>(random.between(0, 2));
    job.in.shape.push_back(width + random.between(0, frames * job.hop));
  }
  if (random.one_in(4)) {  // Fewer samples than the frames span, or more frames than fit.
    job.out.shape = definition_of(job).out.shape;
    std::int64_t& count = job.out.shape[job.out.shape.size() - (job.inverse ? 1 : 2)];
    count = random.between(1, job.inverse ? count : count + 3);
  }
  lay_out_randomly(random, job);
  add_transfers_and_scale(random, job);
  if (job.spectrum == spectrum::power) job.scale /= std::ceil(std::sqrt(width));
  return job;
}

}  // namespace anyfft::verify
