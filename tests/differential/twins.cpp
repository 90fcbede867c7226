#include "differential/twins.hpp"

#include <algorithm>
#include <anyfft/error.hpp>

#include "verify/check.hpp"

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

template <class Real>
void fill_with_true_bins(const problem& problem, Random& random, Real* in) {
  Values reals(element_places(problem, true).size());
  for (Value& value : reals) value = random.real();
  const Values bins = reference(kind::real_forward, lengths_of(problem), reals);
  auto bin = bins.begin();
  for (const std::int64_t place : element_places(problem, false)) {
    in[place] = static_cast<Real>(bin->real());
    in[place + 1] = static_cast<Real>(bin++->imag());
  }
}

}  // namespace

const DftiLibrary& ours() {
  static const DftiLibrary library("libanyfft_dfti.so");
  return library;
}

const DftiLibrary& intels() {
  static const DftiLibrary library("libmkl_rt.so.2");
  return library;
}

Twins::Twins(DFTI_CONFIG_VALUE precision, DFTI_CONFIG_VALUE domain, const Lengths& lengths) {
  log_ << "create " << precision << ' ' << domain << " with lengths";
  for (const std::int64_t length : lengths) log_ << ' ' << length;
  call([&](const DftiLibrary& library, Handle& handle) {
    return library.create(&handle, precision, domain, lengths);
  });
}

// NOLINTNEXTLINE(bugprone-exception-escape): the constructor has already opened both libraries.
Twins::~Twins() {
  statuses([](const DftiLibrary& library, Handle& handle) { return library.free(&handle); });
}

std::array<MKL_LONG, 2> Twins::statuses(const Action& action) {
  const std::array result{action(ours(), handles_[0]), action(intels(), handles_[1])};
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
    const MKL_LONG status =
        library.find<DftiLibrary::Access>("DftiGetValue")(handle, DFTI_CONFIG_PARAM(parameter), value.data());
    log_ << ' ' << value[0];
    return status;
  });
  require(values[0] == values[1], "values");
}

void Twins::replace_by_copies() {
  log_ << "copy";
  call([](const DftiLibrary& library, Handle& handle) {
    Handle original = handle;
    const MKL_LONG status =
        library.find<decltype(DftiCopyDescriptor)>("DftiCopyDescriptor")(original, &handle);
    library.free(&original);
    return status;
  });
  set(DFTI_DESCRIPTOR_NAME, "copy");  // Only ours copies the name.
}

template <class T>
T Twins::get(DFTI_CONFIG_PARAM parameter) const {
  T value{};
  intels().find<DftiLibrary::Access>("DftiGetValue")(handles_[1], parameter, &value);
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
  const bool we_may_accept = half_packed || (is_real_in_place(forward) && has_unused_stride);
  const bool we_may_refuse = get<MKL_LONG>(DFTI_NUMBER_OF_TRANSFORMS) < 0 || overlaps_itself(forward) ||
                             overlaps_itself(described(true));
  const bool documented =
      (our_status == DFTI_NO_ERROR && we_may_accept) ||
      (our_status == DFTI_INCONSISTENT_CONFIGURATION && intel_status == DFTI_NO_ERROR && we_may_refuse);
  require(documented, "statuses");
  set(DFTI_NUMBER_OF_USER_THREADS, 1L);  // Uncommits both.
  return false;
}

bool Twins::compute(bool backward) {
  const problem problem = described(backward);
  // In place, Intel's library heeds a packed transform's output distance on one thread but not on more.
  const bool ambiguous = is_packed() && problem.placement == placement::in_place && !problem.batch.empty() &&
                         get<MKL_LONG>(DFTI_INPUT_DISTANCE) != get<MKL_LONG>(DFTI_OUTPUT_DISTANCE);
  if (is_committed() &&
      (ambiguous || overlaps_itself(problem) || (is_real_in_place(problem) && !has_padded_rows(problem)) ||
       (needs_symmetry(problem) && has_aliased_input(problem)))) {
    return false;
  }
  log_ << (backward ? "backward" : "forward");
  return problem.precision == precision::f32 ? compute_in<float>(problem, backward)
                                             : compute_in<double>(problem, backward);
}

template <class Real>
bool Twins::compute_in(const problem& problem, bool backward) {
  std::int64_t reach = std::abs(problem.in_offset) + std::abs(problem.out_offset) + 1;
  for (const axis& each : side_axes(problem, problem.kind == kind::real_backward)) {
    reach += (std::abs(each.length) + 2) * std::max(std::abs(each.in_stride), std::abs(each.out_stride));
  }
  // Four arrays, each with `reach` complex numbers on either side of its pointer.
  std::vector<Real> input(16 * reach);
  Random random(reach);
  for (Real& value : input) value = static_cast<Real>(random.real());
  if (needs_symmetry(problem) && is_committed())
    fill_with_true_bins(problem, random, input.data() + 2 * reach);
  std::vector<std::vector<Real>> results;
  const MKL_LONG status = call([&](const DftiLibrary& library, Handle& handle) {
    Real* const first = results.emplace_back(input).data() + 2 * reach;
    return (backward ? library.backward : library.forward)(handle, first, first + 4 * reach,
                                                           first + 8 * reach, first + 12 * reach);
  });

  // What an in-place backward transform leaves in the padding of its rows is not specified, and Intel's
  // library writes one real too many in a strided CCS spectrum of odd length.
  const bool ccs_output = !backward && is_packed() && get<int>(DFTI_PACKED_FORMAT) == DFTI_CCS_FORMAT;
  const bool padded_output =
      backward && problem.placement == placement::in_place && get<int>(DFTI_FORWARD_DOMAIN) == DFTI_REAL;
  if (status == DFTI_NO_ERROR && (ccs_output || padded_output)) {
    anyfft::problem reals = problem;
    const std::int64_t n = get<Array>(DFTI_LENGTHS).at(reals.axes.size() - 1);
    reals.kind = kind::real_backward;
    reals.axes.back().length = ccs_output ? n / 2 * 2 + 2 : n;
    reals.out_offset += (problem.placement == placement::in_place ? 2 : 6) * reach;
    for (std::vector<Real>& result : results) {
      std::vector<Real> kept = input;
      for (const std::int64_t place : element_places(reals, true)) kept[place] = result[place];
      result = kept;
    }
  }
  const bool may_destroy =
      problem.placement == placement::out_of_place && get<int>(DFTI_DESTROY_INPUT) == DFTI_ALLOW;
  const bool split =
      get<int>(DFTI_FORWARD_DOMAIN) == DFTI_COMPLEX && get<int>(DFTI_COMPLEX_STORAGE) == DFTI_REAL_REAL;
  ErrorSum sum;
  for (std::size_t i = may_destroy ? (split ? 8 : 4) * reach : 0; i < input.size(); ++i) {
    if (results[0][i] != input[i] || results[1][i] != input[i]) sum.add(results[0][i], results[1][i]);
  }
  // Wide enough for two libraries' errors on a few points, and far below any mistake.
  if (sum.relative() <= 8 * error_bound(problem.precision, lengths_of(problem)))
    return status == DFTI_NO_ERROR;

  // Intel's library 2025.3 gets a few such layouts wrong, as 287 x 16 with output rows 17 apart.
  // There the reference decides.
  anyfft::problem scaled = problem;
  scaled.scale = get<Real>(DFTI_BACKWARD_SCALE);
  const auto run = [&](const Call& call) {
    ours().backward(handles_[0], call.block.data() + call.in, call.block.data() + call.out);
  };
  log_ << "relative difference " << sum.relative() << '\n';
  require(needs_symmetry(problem) && check(run, scaled).failure.empty(), "results");
  return false;
}

}  // namespace anyfft::verify
