#include "api/request.hpp"

#include <anyfft/detail/c_boundary.hpp>
#include <string>

#include "core/convolution.hpp"
#include "core/job.hpp"
#include "core/stft.hpp"
#include "cpu/jobs/convolution_cost.hpp"
#include "gpu/plan/convolution_cost.hpp"

namespace anyfft::detail {
namespace {

std::vector<std::int64_t> copy_if_given(const char* name, const std::int64_t* entries, std::size_t count) {
  return copy_of<std::int64_t>(name, entries, entries != nullptr ? count : 0);
}

transfer transfer_from(const anyfft_transfer& given) {
  return {static_cast<data_type>(given.type), given.function, given.source != nullptr ? given.source : ""};
}

layout layout_from(const char* shape_name, const anyfft_layout& given) {
  return {copy_of<std::int64_t>(shape_name, given.shape, given.rank),
          copy_if_given(shape_name, given.strides, given.rank)};
}

void check_code(const std::string& name, const transfer& transfer, engine engine) {
  const bool has_function = transfer.function != nullptr, has_source = !transfer.source.empty();
  if (engine == engine::cpu && has_source && !has_function)
    refuse(name + ".function", "is a null pointer, and the CPU engine cannot run " + name + ".source");
  if (engine != engine::cpu && has_function && !has_source)
    refuse(name + ".source", "is empty, and a GPU cannot call " + name + ".function");
}

}  // namespace

problem from_c(const anyfft_problem* given) {
  const anyfft_problem known = read_struct("problem", given);
  return {static_cast<precision>(known.precision),
          static_cast<kind>(known.kind),
          copy_of<axis>("axes", known.axes, known.rank),
          copy_of<axis>("batch", known.batch, known.batch_rank),
          known.in_offset,
          known.out_offset,
          static_cast<placement>(known.placement),
          static_cast<storage>(known.storage),
          known.scale,
          copy_of<r2r_kind>("r2r_kinds", known.r2r_kinds, known.r2r_kind_count),
          known.orthonormal != 0,
          copy_if_given("in_lengths", known.in_lengths, known.rank),
          copy_if_given("out_lengths", known.out_lengths, known.rank),
          known.centred != 0,
          transfer_from(known.load),
          transfer_from(known.store)};
}

convolution from_c(const anyfft_convolution* given) {
  const anyfft_convolution known = read_struct("convolution", given);
  return {static_cast<precision>(known.precision),
          static_cast<signal_domain>(known.domain),
          known.rank,
          layout_from("in.shape", known.in),
          layout_from("filter.shape", known.filter),
          layout_from("out.shape", known.out),
          static_cast<convolution_mode>(known.mode),
          static_cast<filter_form>(known.filter_form),
          known.correlate != 0,
          known.scale,
          transfer_from(known.load),
          transfer_from(known.store)};
}

stft from_c(const anyfft_stft* given) {
  const anyfft_stft known = read_struct("stft", given);
  return {static_cast<precision>(known.precision),
          static_cast<signal_domain>(known.domain),
          known.inverse != 0,
          layout_from("in.shape", known.in),
          layout_from("out.shape", known.out),
          copy_of<double>("window", known.window, known.window_length, std::size_t{1} << 31),
          known.hop,
          known.length,
          static_cast<centring>(known.centring),
          static_cast<spectrum>(known.spectrum),
          known.scale,
          transfer_from(known.load),
          transfer_from(known.store)};
}

Problem validated(const Request& request, engine engine) {
  Problem result = std::visit(
      [&]<class Each>(const Each& each) {
        if constexpr (std::is_same_v<Each, convolution>) {
          return validated(each, engine == engine::cpu ? cpu::convolution_cost : gpu::convolution_cost);
        } else {
          return validated(each);
        }
      },
      request);
  if (result.job) {
    check_code("load", result.job->load, engine);
    check_code("store", result.job->store, engine);
  }
  return result;
}

}  // namespace anyfft::detail
