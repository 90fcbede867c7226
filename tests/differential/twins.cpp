#include "differential/twins.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <iostream>

#include "differential/arrays.hpp"
#include "differential/fenced_memory.hpp"

namespace anyfft::verify {
namespace {

using Array = std::array<MKL_LONG, 32>;  // Room for any parameter's value.

// Intel's library does not check this.
bool overlaps_itself(const problem& problem) try {
  validate(problem);
  return false;
} catch (const error& refusal) {
  return refusal.parameter().ends_with("out_stride");
}

// Intel's library commits other in-place real layouts unchecked, and then computes garbage.
bool has_padded_rows(problem problem) {
  const auto follows = [&](std::int64_t in, std::int64_t out) {
    return problem.kind == kind::real_forward ? in == 2 * out : out == 2 * in;
  };
  const axis row = problem.axes.back();
  problem.batch.insert(problem.batch.end(), problem.axes.begin(), problem.axes.end() - 1);
  return row.in_stride == 1 && row.out_stride == 1 && follows(problem.in_offset, problem.out_offset) &&
         std::ranges::all_of(problem.batch, [&](const axis& each) {
           return follows(each.in_stride, each.out_stride) &&
                  std::min(std::abs(each.in_stride), std::abs(each.out_stride)) > row.length / 2;
         });
}

bool is_real_in_place(const problem& problem) {
  return problem.placement == placement::in_place && (is_real(problem, false) || is_real(problem, true));
}

// The libraries differ on bins of several axes that are not those of any real array.
bool needs_symmetry(const problem& problem) {
  return problem.kind == kind::real_backward && problem.axes.size() > 1;
}

bool has_aliased_input(const problem& problem) {
  Lengths places = element_places(problem, false);
  std::ranges::sort(places);
  return std::ranges::adjacent_find(places) != places.end();
}

bool has_zero_input_step(problem problem) {
  problem.axes.insert(problem.axes.end(), problem.batch.begin(), problem.batch.end());
  return std::ranges::any_of(problem.axes,
                             [](const axis& each) { return each.length > 1 && each.in_stride == 0; });
}

bool is_backward(const problem& problem) {
  return problem.kind == kind::backward || problem.kind == kind::real_backward;
}

// Makes one call of a library on a copy of the block, and copies it back.
template <class Real>
MKL_LONG compute_on(std::vector<Real>& block, const problem& problem, const DftiLibrary& library,
                    DFTI_DESCRIPTOR_HANDLE handle) {
  const FencedMemory memory(block.size() * sizeof(Real));
  auto* const copy = static_cast<Real*>(memory.data());
  std::ranges::copy(block, copy);
  const auto array = [&](int i) { return copy + pointer_place(problem, i); };
  const MKL_LONG status = (is_backward(problem) ? library.backward : library.forward)(
      handle, array(0), array(1), array(2), array(3));
  std::copy_n(copy, block.size(), block.begin());
  return status;
}

template <class Real>
std::vector<Real> random_block(const problem& problem, Random& random) {
  std::vector<Real> block(block_size(problem));
  for (Real& value : block) value = static_cast<Real>(random.real());
  return block;
}

// Of random reals.
Values true_bins(const problem& problem, Random& random) {
  Values reals(element_places(problem, true).size());
  for (Value& value : reals) value = random.real();
  return reference(kind::real_forward, lengths_of(problem), reals);
}

void add_errors(ErrorSum& sum, const Values& actual, const Values& expected, long double scale = 1) {
  for (std::size_t i = 0; i < actual.size(); ++i) sum.add(actual[i], scale * expected[i]);
}

// The error against the reference, on `block` and then on further inputs until enough points are pooled.
template <class Real, class Compute>
double true_error(const problem& problem, const Side& in, const Side& out, std::vector<Real> block,
                  const Compute& compute) {
  Random random(block.size());
  ErrorSum sum;
  for (std::int64_t pooled = 0; pooled < pooled_points;) {
    Values input = in.read(block);
    compute(block);
    add_errors(sum, out.read(block), reference(problem.kind, lengths_of(problem), input), problem.scale);
    pooled += std::ssize(input);
    for (Value& value : input) value = {random.real(), random.real()};
    in.write(input, block);
  }
  return sum.relative();
}

}  // namespace

Twins::Twins(Trial& trial, DFTI_CONFIG_VALUE precision, DFTI_CONFIG_VALUE domain, const Lengths& lengths)
    : trial_(trial) {
  log_ << "create " << precision << ' ' << domain << " with lengths";
  for (const std::int64_t length : lengths) log_ << ' ' << length;
  call([&](const DftiLibrary& library, Handle& handle) {
    return library.create(&handle, precision, domain, lengths);
  });
}

Twins::~Twins() {
  statuses([](const DftiLibrary& library, Handle& handle) { return library.free(&handle); });
}

std::array<MKL_LONG, 2> Twins::statuses(const Action& action) {
  const std::array result{action(*trial_.our_library, handles_[0]),
                          action(*trial_.intel_library, handles_[1])};
  log_ << ": ours " << result[0] << ", Intel's " << result[1] << '\n';
  return result;
}

MKL_LONG Twins::call(const Action& action) {
  const auto [our_status, intel_status] = statuses(action);
  require(our_status == intel_status, "statuses");
  return our_status;
}

void Twins::require(bool agree, const std::string& what) const {
  if (!agree) throw std::runtime_error("the " + what + " differ after\n" + log_.str());
}

void Twins::set_strides(DFTI_CONFIG_PARAM parameter, const Strides& strides) {
  log_ << "set " << parameter << " to";
  for (const MKL_LONG stride : strides) log_ << ' ' << stride;
  call([&](const DftiLibrary& library, Handle& handle) {
    return library.set(handle, parameter, strides.empty() ? nullptr : strides.data());
  });
}

void Twins::compare_value(int parameter) {
  log_ << "get " << parameter;
  std::vector<Array> values;
  call([&](const DftiLibrary& library, Handle& handle) {
    Array& value = values.emplace_back();
    const MKL_LONG status = library.get(handle, DFTI_CONFIG_PARAM(parameter), value.data());
    log_ << ' ' << value[0];
    return status;
  });
  require(values[0] == values[1], "values");
}

void Twins::replace_by_copies() {
  log_ << "copy";
  call([](const DftiLibrary& library, Handle& handle) {
    Handle original = handle;
    const MKL_LONG status = library.copy(original, &handle);
    library.free(&original);
    return status;
  });
  set(DFTI_DESCRIPTOR_NAME, "copy");  // Only ours copies the name.
}

template <class T>
T Twins::get(DFTI_CONFIG_PARAM parameter) const {
  T value{};
  trial_.intel_library->get(handles_[1], parameter, &value);
  return value;
}

bool Twins::is_committed() const { return get<int>(DFTI_COMMIT_STATUS) == DFTI_COMMITTED; }

bool Twins::is_packed() const {
  return get<int>(DFTI_FORWARD_DOMAIN) == DFTI_REAL && get<int>(DFTI_PACKED_FORMAT) != DFTI_CCE_FORMAT;
}

// From what Intel's descriptor reports. A packed spectrum is described as one complex number for each real.
problem Twins::described(bool backward) const {
  const bool real = get<int>(DFTI_FORWARD_DOMAIN) == DFTI_REAL && !is_packed();
  const bool in_place = get<int>(DFTI_PLACEMENT) == DFTI_INPLACE, one_layout = in_place && !real;
  const auto lengths = get<Array>(DFTI_LENGTHS), in = get<Array>(DFTI_INPUT_STRIDES);
  const auto out = one_layout ? in : get<Array>(DFTI_OUTPUT_STRIDES);
  problem result{.precision = get<int>(DFTI_PRECISION) == DFTI_SINGLE ? precision::f32 : precision::f64,
                 .kind = kinds.at((real ? 2 : 0) + (backward ? 1 : 0)),
                 .batch = {{get<MKL_LONG>(DFTI_NUMBER_OF_TRANSFORMS), get<MKL_LONG>(DFTI_INPUT_DISTANCE),
                            get<MKL_LONG>(one_layout ? DFTI_INPUT_DISTANCE : DFTI_OUTPUT_DISTANCE)}},
                 .in_offset = in[0],
                 .out_offset = out[0],
                 .placement = in_place ? placement::in_place : placement::out_of_place};
  if (result.batch[0].length == 1) result.batch.clear();
  for (int i = 0; i < get<MKL_LONG>(DFTI_DIMENSION); ++i)
    result.axes.push_back({lengths.at(i), in.at(i + 1), out.at(i + 1)});
  if (is_packed() && get<int>(DFTI_PACKED_FORMAT) == DFTI_CCS_FORMAT && (in_place || !backward)) {
    result.axes[0].length += 2;
  }
  return result;
}

// The same as a transform for the reference: real if it is packed, and with its storage and scale.
problem Twins::meant(bool backward) const {
  problem result = described(backward);
  if (get<int>(DFTI_FORWARD_DOMAIN) == DFTI_REAL) {
    result.kind = backward ? kind::real_backward : kind::real_forward;
    result.axes[0].length = get<Array>(DFTI_LENGTHS)[0];
  } else if (get<int>(DFTI_COMPLEX_STORAGE) == DFTI_REAL_REAL) {
    result.storage = storage::split;
  }
  const DFTI_CONFIG_PARAM scale = backward ? DFTI_BACKWARD_SCALE : DFTI_FORWARD_SCALE;
  result.scale = result.precision == precision::f32 ? get<float>(scale) : get<double>(scale);
  return result;
}

bool Twins::commit() {
  log_ << "commit";
  const auto [our_status, intel_status] =
      statuses([](const DftiLibrary& library, Handle& handle) { return library.commit(handle); });
  if (our_status == intel_status) return our_status == DFTI_NO_ERROR;

  const problem forward = described(false);
  const bool half_packed = (get<int>(DFTI_PACKED_FORMAT) == DFTI_CCE_FORMAT) !=
                           (get<int>(DFTI_CONJUGATE_EVEN_STORAGE) == DFTI_COMPLEX_COMPLEX);
  const bool has_unused_stride = std::any_of(forward.axes.begin(), forward.axes.end() - 1,
                                             [](const axis& each) { return each.length == 1; });
  const bool we_may_accept =
      half_packed || (is_real_in_place(forward) && has_unused_stride) || has_zero_input_step(forward);
  const bool we_may_refuse = get<MKL_LONG>(DFTI_NUMBER_OF_TRANSFORMS) < 0 || overlaps_itself(forward) ||
                             overlaps_itself(described(true));
  const bool documented =
      (our_status == DFTI_NO_ERROR && we_may_accept) ||
      (our_status == DFTI_INCONSISTENT_CONFIGURATION && intel_status == DFTI_NO_ERROR && we_may_refuse);
  require(documented, "statuses");
  set(DFTI_NUMBER_OF_USER_THREADS, 1L);  // Uncommits both.
  return false;
}

void Twins::compute(bool backward) {
  const problem problem = described(backward);
  // In place, Intel's library heeds a packed transform's output distance on one thread but not on more.
  const bool ambiguous = is_packed() && problem.placement == placement::in_place && !problem.batch.empty() &&
                         get<MKL_LONG>(DFTI_INPUT_DISTANCE) != get<MKL_LONG>(DFTI_OUTPUT_DISTANCE);
  if (is_committed() &&
      (ambiguous || overlaps_itself(problem) || (is_real_in_place(problem) && !has_padded_rows(problem)) ||
       (needs_symmetry(problem) && has_aliased_input(problem)))) {
    return;
  }
  log_ << (backward ? "backward" : "forward");
  if (problem.precision == precision::f32) return compute_in<float>(meant(backward));
  compute_in<double>(meant(backward));
}

template <class Real>
void Twins::compute_in(const problem& problem) {
  const auto compute_ours = [&](std::vector<Real>& block) {
    return compute_on(block, problem, *trial_.our_library, handles_[0]);
  };
  Random random(block_size(problem));
  std::vector<Real> input = random_block<Real>(problem, random);
  if (needs_symmetry(problem) && is_committed())
    Side(problem, DFTI_CCE_FORMAT, false).write(true_bins(problem, random), input);

  std::vector<Real> our_block = input, intel_block = input;
  const MKL_LONG status = compute_ours(our_block);
  log_ << ": ours " << status;
  if (!trial_.intel_crashed) {
    trial_.intel_is_computing = true;
    const MKL_LONG intel_status = compute_on(intel_block, problem, *trial_.intel_library, handles_[1]);
    trial_.intel_is_computing = false;
    log_ << ", Intel's " << intel_status << '\n';
    require(status == intel_status, "statuses");
  }
  if (status != DFTI_NO_ERROR) return require(our_block == input, "arrays before and after a refusal");

  const auto format = is_packed() ? get<DFTI_CONFIG_VALUE>(DFTI_PACKED_FORMAT) : DFTI_CCE_FORMAT;
  const Side in(problem, format, false), out(problem, format, true);
  std::vector<Real> allowed = input;
  for (const Part& part : out.parts) allowed[part.place] = our_block[part.place];
  if (problem.placement == placement::in_place) {
    for (const Part& part : in.parts) allowed[part.place] = our_block[part.place];
  }
  require(our_block == allowed, "reals that are not ours to write");

  ErrorSum difference;
  add_errors(difference, out.read(intel_block), out.read(our_block));
  // Wide enough for two libraries' errors on a few points, and far below any mistake.
  if (!trial_.intel_crashed && difference.relative() <= 8 * error_bound(problem)) {
    ++trial_.tally.agreed;
    return;
  }
  const double error = true_error(problem, in, out, input, compute_ours);
  log_ << "our error " << error << '\n';
  require(error <= error_bound(problem), "reference's results and ours");
  ++trial_.tally.overruled;
  std::ostringstream fault;
  fault << "Intel's result is off by " << difference.relative();
  std::cerr << (trial_.intel_crashed ? "Intel's library crashed in this trial" : fault.str())
            << "; our error is " << error << ": format " << format << ", " << describe(problem) << '\n';
}

}  // namespace anyfft::verify
