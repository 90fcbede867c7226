#include "trials.hpp"

#include <algorithm>
#include <numeric>
#include <sstream>

namespace {

int between(std::mt19937& random, int least, int most) {
  return least + static_cast<int>(random() % (most - least + 1));
}
bool one_in(std::mt19937& random, int count) { return between(random, 1, count) == 1; }

bool is_split(const Trial& trial) { return trial.level >= Level::guru_split; }
bool is_halved(const Trial& trial) { return trial.family == Family::r2c || trial.family == Family::c2r; }

void choose_lengths(Trial& trial, std::mt19937& random) {
  const int rank = trial.level == Level::fixed_rank ? between(random, 1, 3)
                   : one_in(random, 12)             ? between(random, 8, 9)
                                                    : between(random, 0, 4);
  const int longest = rank > 4 ? 3 : std::array{0, 600, 40, 12, 6}.at(rank);
  for (int i = 0; i < rank; ++i) {
    trial.n.push_back(between(random, 1, one_in(random, 4) ? std::min(longest, 4) : longest));
    const int kind = between(random, 0, 10);
    trial.kinds.push_back(kind == FFTW_REDFT00 && trial.n[i] == 1 ? FFTW_DHT
                                                                  : static_cast<fftw_r2r_kind>(kind));
  }
  const int loops = trial.level < Level::advanced    ? 0
                    : trial.level == Level::advanced ? 1
                                                     : between(random, 0, 3);
  for (int i = 0; i < loops; ++i) trial.howmany.push_back(one_in(random, 50) ? 0 : between(random, 1, 4));

  for (Side* const side : {&trial.in, &trial.out}) {
    side->lengths.assign(trial.n.begin(), trial.n.end());
    if (side->complex && is_halved(trial) && rank > 0) side->lengths.back() = trial.n.back() / 2 + 1;
    side->lengths.insert(side->lengths.end(), trial.howmany.begin(), trial.howmany.end());
    side->strides.resize(side->lengths.size());
    side->unit = side->complex && !is_split(trial) ? 2 : 1;
  }
}

// Row-major, with the room that `embed` gives, or else FFTW's default.
void embed(const Trial& trial, Side& side) {
  std::ptrdiff_t stride = side.stride;
  for (std::size_t i = trial.n.size(); i-- > 0;) {
    side.strides[i] = stride;
    const bool padded = trial.in_place && is_halved(trial) && !side.complex && i + 1 == trial.n.size();
    stride *= !side.embed.empty() ? side.embed[i] : padded ? trial.n[i] / 2 * 2 + 2 : side.lengths[i];
  }
  side.distance = static_cast<int>(stride);
}

void lay_out_in_rows(Trial& trial, std::mt19937& random) {
  const bool advanced = trial.level == Level::advanced, interleaved = advanced && one_in(random, 3);
  for (Side* const side : {&trial.in, &trial.out}) {
    if (advanced && !trial.in_place && one_in(random, 2)) {
      for (std::size_t i = 0; i < trial.n.size(); ++i)
        side->embed.push_back(static_cast<int>(side->lengths[i]) + between(random, 0, 1));
    }
    if (advanced && !trial.in_place) side->stride = std::array{1, 1, 2, -1}.at(between(random, 0, 3));
    if (interleaved) side->stride = std::max(trial.howmany[0], 1);
    embed(trial, *side);
    if (interleaved) side->distance = 1;
    if (advanced) side->strides.back() = side->distance;
  }
}

// In any order and direction, with gaps.
void scatter(Side& side, std::size_t rank, std::mt19937& random) {
  std::vector<std::size_t> order(side.lengths.size());
  std::iota(order.rbegin(), order.rend(), 0);
  std::rotate(order.begin(), order.end() - static_cast<std::ptrdiff_t>(rank), order.end());
  if (one_in(random, 2)) std::shuffle(order.begin(), order.end(), random);
  std::ptrdiff_t stride = one_in(random, 4) ? 2 : 1;
  for (const std::size_t i : order) {
    side.strides[i] = one_in(random, 8) ? -stride : stride;
    stride = stride * std::max<std::ptrdiff_t>(side.lengths[i], 1) + (one_in(random, 4) ? 1 : 0);
  }
}

void lay_out_freely(Trial& trial, std::mt19937& random) {
  const std::size_t rank = trial.n.size();
  scatter(trial.in, rank, random);
  scatter(trial.out, rank, random);
  if (!trial.in_place) {
    if (!trial.howmany.empty() && trial.family == Family::dft && one_in(random, 6))
      trial.in.strides.back() = 0;
  } else if (!one_in(random, 4)) {  // The same places on both sides.
    Side &bins = trial.family == Family::c2r ? trial.in : trial.out,
         &other = trial.family == Family::c2r ? trial.out : trial.in;
    if (is_split(trial) || !is_halved(trial)) {
      bins.strides = other.strides;
    } else {
      const std::ptrdiff_t along_rows = rank > 0 ? std::abs(bins.strides[rank - 1]) : 0;
      for (std::size_t i = 0; i < bins.strides.size(); ++i)
        other.strides[i] = bins.strides[i] * (std::abs(bins.strides[i]) <= along_rows ? 1 : 2);
    }
  }
}

// Each of the four arrays gets a quarter of the memory, and starts in the middle of that.
void place(Trial& trial, std::mt19937& random) {
  const int imag_distance = !is_split(trial) ? 1 : std::array{0, 0, 1, -1}.at(between(random, 0, 3));
  std::ptrdiff_t reach = 0;
  for (Side* const side : {&trial.in, &trial.out}) {
    if (is_split(trial) && imag_distance != 0 && (side->complex || trial.in_place)) {
      for (std::ptrdiff_t& stride : side->strides) stride *= 2;
    }
    std::ptrdiff_t extent = 4;
    for (std::size_t i = 0; i < side->lengths.size(); ++i)
      extent += std::max<std::ptrdiff_t>(side->lengths[i] - 1, 0) * std::abs(side->strides[i]) * side->unit;
    reach = std::max(reach, extent);
  }
  trial.memory_reals = 8 * reach;
  trial.in.real = reach;
  trial.out.real = trial.in_place ? reach : 5 * reach;
  for (Side* const side : {&trial.in, &trial.out})
    side->imag = side->real + (imag_distance != 0 ? imag_distance : 2 * reach);
}

// The arrays that a planner of the trial's family takes.
struct Pointers {
  Pointers(const Trial& trial, void* memory, std::size_t real_bytes) {
    const auto at = [&](std::ptrdiff_t place) { return static_cast<char*>(memory) + place * real_bytes; };
    in = at(trial.in.real), in_imag = at(trial.in.imag), out = at(trial.out.real),
    out_imag = at(trial.out.imag);
  }
  void *in, *in_imag, *out, *out_imag;
};

template <class Dim>
std::vector<Dim> dims_of(const Trial& trial) {
  using Index = decltype(Dim::n);
  std::vector<Dim> dims;
  dims.reserve(trial.in.strides.size());
  for (std::size_t i = 0; i < trial.in.strides.size(); ++i) {
    dims.push_back({i < trial.n.size() ? trial.n[i] : trial.howmany[i - trial.n.size()],
                    static_cast<Index>(trial.in.strides[i]), static_cast<Index>(trial.out.strides[i])});
  }
  return dims;
}

constexpr std::array family_names{"dft", "dft_r2c", "dft_c2r", "r2r"};

}  // namespace

std::vector<std::ptrdiff_t> Side::places() const {
  std::vector<std::ptrdiff_t> places{real};
  if (complex) places.push_back(imag);
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    std::vector<std::ptrdiff_t> more;
    for (std::ptrdiff_t k = 0; k < lengths[i]; ++k) {
      for (const std::ptrdiff_t each : places) more.push_back(each + k * strides[i] * unit);
    }
    places = more;
  }
  return places;
}

Trial Trial::as_fftw_takes_it() const {
  Trial plain = *this;
  if (level == Level::advanced && in_place && is_halved(*this) && (n.empty() || in.stride != 1))
    plain.level = Level::guru;
  if (plain.level < Level::guru) return plain;
  for (Side* const side : {&plain.in, &plain.out}) {
    for (std::ptrdiff_t& stride : side->strides) stride = std::abs(stride);
  }
  if (in_place) {
    plain.in_place = false;
    plain.out.real += memory_reals / 2;
    plain.out.imag += memory_reals / 2;
  }
  return plain;
}

std::string Trial::planner() const {
  constexpr std::array levels{"", "", "many_", "guru_", "guru64_", "guru_split_", "guru64_split_"};
  return std::string("plan_") + levels.at(static_cast<int>(level)) +
         family_names.at(static_cast<int>(family)) +
         (level == Level::fixed_rank ? "_" + std::to_string(n.size()) + "d" : "");
}

std::string Trial::description() const {
  std::ostringstream text;
  text << planner() << " of rank " << n.size() << (in_place ? " in place" : "");
  for (const fftw_iodim64& each : dims_of<fftw_iodim64>(*this))
    text << " {" << each.n << ", " << each.is << ", " << each.os << "}";
  return text.str();
}

// A planner's arguments are its level's lengths, the arrays, its family's own, and the flags.
fftw_plan Trial::plan(const Library& library, void* memory, std::size_t real_bytes) const {
  const Pointers at(*this, memory, real_bytes);
  const int rank = static_cast<int>(n.size()), loops = static_cast<int>(howmany.size());
  const auto call = [&](auto... arguments) {
    return library.find<fftw_plan(decltype(arguments)..., unsigned)>(planner())(
        arguments..., FFTW_ESTIMATE | FFTW_UNALIGNED);
  };
  const auto with_family = [&](auto... arguments) {
    if (family == Family::dft) return call(arguments..., sign);
    if (family != Family::r2r) return call(arguments...);
    if (level != Level::fixed_rank) return call(arguments..., kinds.data());
    return rank == 1   ? call(arguments..., kinds[0])
           : rank == 2 ? call(arguments..., kinds[0], kinds[1])
                       : call(arguments..., kinds[0], kinds[1], kinds[2]);
  };
  const auto with_dims = [&](const auto& dims) {
    const auto *const axes = dims.data(), *const rest = axes + rank;
    if (!is_split(*this)) return with_family(rank, axes, loops, rest, at.in, at.out);
    if (family == Family::r2c) return call(rank, axes, loops, rest, at.in, at.out, at.out_imag);
    if (family == Family::c2r) return call(rank, axes, loops, rest, at.in, at.in_imag, at.out);
    return call(rank, axes, loops, rest, at.in, at.in_imag, at.out, at.out_imag);
  };
  const auto embed_of = [](const Side& side) { return side.embed.empty() ? nullptr : side.embed.data(); };
  switch (level) {
    case Level::fixed_rank:
      return rank == 1   ? with_family(n[0], at.in, at.out)
             : rank == 2 ? with_family(n[0], n[1], at.in, at.out)
                         : with_family(n[0], n[1], n[2], at.in, at.out);
    case Level::basic:
      return with_family(rank, n.data(), at.in, at.out);
    case Level::advanced:
      return with_family(rank, n.data(), howmany[0], at.in, embed_of(in), in.stride, in.distance, at.out,
                         embed_of(out), out.stride, out.distance);
    case Level::guru:
    case Level::guru_split:
      return with_dims(dims_of<fftw_iodim>(*this));
    default:
      return with_dims(dims_of<fftw_iodim64>(*this));
  }
}

void Trial::execute_on(const Library& library, fftw_plan plan, void* memory, std::size_t real_bytes) const {
  const Pointers at(*this, memory, real_bytes);
  const std::string name = is_split(*this) ? "execute_split_" : "execute_";
  const auto call = [&](auto... arrays) {
    library.find<void(fftw_plan, decltype(arrays)...)>(name + family_names.at(static_cast<int>(family)))(
        plan, arrays...);
  };
  if (!is_split(*this)) return call(at.in, at.out);
  if (family == Family::r2c) return call(at.in, at.out, at.out_imag);
  if (family == Family::c2r) return call(at.in, at.in_imag, at.out);
  call(at.in, at.in_imag, at.out, at.out_imag);
}

Trial random_trial(std::mt19937& random) {
  const auto family = static_cast<Family>(between(random, 0, 3));
  Trial trial{family, static_cast<Level>(between(random, 0, family == Family::r2r ? 4 : 6)),
              one_in(random, 3), one_in(random, 2) ? FFTW_FORWARD : FFTW_BACKWARD};
  trial.in.complex = family == Family::dft || family == Family::c2r;
  trial.out.complex = family == Family::dft || family == Family::r2c;
  choose_lengths(trial, random);
  trial.level <= Level::advanced ? lay_out_in_rows(trial, random) : lay_out_freely(trial, random);
  place(trial, random);
  return trial;
}
