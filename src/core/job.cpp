#include "core/job.hpp"

#include <anyfft/detail/rounding.hpp>
#include <memory>
#include <utility>

namespace anyfft::detail {

void attach(Problem& problem, Job job, const Elements& in, const Elements& out) {
  problem.in_footprint = in.footprint(stored_bytes(problem.precision, job.load.type));
  problem.out_footprint = out.footprint(stored_bytes(problem.precision, job.store.type));
  job.out_layout = out.layout();
  problem.job = std::make_shared<const Job>(std::move(job));
}

// Long rows are an odd number of 128 bytes apart: a GPU reads them in whole sectors, and a column spreads
// over the sets of a CPU's cache.
std::int64_t row_pitch(std::int64_t length, precision precision) {
  const std::int64_t unit = precision == precision::f32 ? 16 : 8;
  return length < 8 * unit ? length : (ceil_div(length, unit) | 1) * unit;
}

std::int64_t Problem::filter_stride(std::size_t batch_axis) const {
  if (job == nullptr || !job->filter) return 0;
  const std::vector<std::int64_t>& strides = job->filter->batch_strides;
  return strides[strides.size() - batch.size() + batch_axis];
}

}  // namespace anyfft::detail
