#include "fronts/mkl/sycl/call.hpp"

#include <anyfft/detail/array_checks.hpp>
#include <anyfft/error.hpp>
#include <cstdint>
#include <optional>
#include <string>

namespace anyfft::detail::onemkl {
namespace {

using descriptor::Configuration;
using descriptor::Direction;
using descriptor::Param;
using descriptor::Plans;
using descriptor::refuse;

// How many bytes after the second the first starts, if the two can overlap at all.
std::optional<std::int64_t> gap(const void* first, const void* second) { return gap_between(first, second); }

std::optional<std::int64_t> gap(Buffer* first, Buffer* second) {
  if (*first != *second) return std::nullopt;
  if (!first->is_sub_buffer() && !second->is_sub_buffer()) return 0;
  // Sub-buffers of one buffer compare equal, and only an accessor tells where each starts. This waits.
  const auto start = [](Buffer& buffer) -> const void* {
    return sycl::host_accessor(buffer, sycl::read_only).get_pointer();
  };
  return gap(start(*first), start(*second));
}

const char* argument_name(std::size_t count, std::size_t index, bool split) {
  constexpr std::array four{"in_re", "in_im", "out_re", "out_im"};
  if (count == 4) return four[index];
  if (count == 1) return "inout";
  if (split) return index == 0 ? "inout_re" : "inout_im";
  return index == 0 ? "in" : "out";
}

void check_container(const char* name, const void* pointer, std::int64_t real_bytes) {
  check_pointer(name, pointer, real_bytes);
}

void check_container(const char* name, const Buffer* buffer, std::int64_t /*real_bytes*/) {
  if (buffer->size() == 0) throw error(errc::invalid_argument, name, "is an empty buffer");
}

void check_holds(const char* /*name*/, const void* /*pointer*/, const Footprint& /*footprint*/) {}

void check_holds(const char* name, const Buffer* buffer, const Footprint& footprint) {
  if (footprint.begin < 0 || footprint.end > static_cast<std::int64_t>(buffer->size())) {
    throw error(errc::invalid_argument, name,
                "is a buffer of " + std::to_string(buffer->size()) +
                    " bytes, but the strides and the distance reach from byte " +
                    std::to_string(footprint.begin) + " to byte " + std::to_string(footprint.end));
  }
}

// Such programs often allocate N reals where N + 2 are written, so this gives the size too.
[[noreturn]] void refuse_placement(const Plans& plans, Direction direction) {
  const Configuration& configuration = plans.configuration();
  const std::int64_t reals =
      plans.transform(direction, configuration.in_place()).output().end / configuration.real_bytes();
  const std::string room =
      std::to_string(reals) + (configuration.precision() == precision::f32 ? " floats" : " doubles");
  refuse(Param::PLACEMENT, configuration.in_place()
                               ? "is INPLACE, the default, but the call has an output apart from its input. "
                                 "Set it to NOT_INPLACE, and give the output room for " +
                                     room
                               : "is NOT_INPLACE, but the call has no output. Pass one with room for " +
                                     room + ", or set it to INPLACE");
}

template <class Container>
bool collide(Container* first, const Footprint& a, Container* second, const Footprint& b) {
  const std::optional<std::int64_t> bytes =
      first != nullptr && second != nullptr ? gap(first, second) : std::nullopt;
  return bytes && detail::collide(a, b, *bytes);
}

template <class Container>
Call<Container> check(const Plans& plans, Direction direction, const Containers<Container>& given) {
  const Configuration& configuration = plans.configuration();
  const bool split = configuration.is_split();
  const std::size_t parts = split ? 2 : 1;
  if (given.count != parts && given.count != 2 * parts) {
    refuse(Param::COMPLEX_STORAGE,
           split ? "is REAL_REAL, so the real and imaginary parts need a container each"
                 : "the call has four containers, which only a complex descriptor with REAL_REAL takes");
  }
  const auto name = [&](std::size_t index) { return argument_name(given.count, index, split); };
  for (std::size_t i = 0; i < given.count; ++i)
    check_container(name(i), given.each[i], configuration.real_bytes());

  const std::size_t output = given.count - parts;
  bool in_place = true;
  for (std::size_t part = 0; part < output; ++part)
    in_place &= gap(given.each[part], given.each[output + part]) == 0;
  if (configuration.in_place() ? !in_place : output == 0) refuse_placement(plans, direction);

  Call<Container> call{plans.transform(direction, in_place), {}};
  const Footprint &in = call.transform.input(), &out = call.transform.output();
  for (std::size_t part = 0; part < parts; ++part) {
    check_holds(name(part), given.each[part], in);
    check_holds(name(output + part), given.each[output + part], out);
    call.slots[slot_out + part] = given.each[output + part];
    if (in_place) continue;
    call.slots[slot_in + part] = given.each[part];
    for (std::size_t other = output; other < given.count; ++other) {
      if (collide(given.each[part], in, given.each[other], out)) {
        refuse(Param::PLACEMENT,
               std::string("is NOT_INPLACE, but ") + name(part) + " and " + name(other) + " overlap");
      }
    }
  }
  if (collide(call.slots[slot_out], out, call.slots[slot_out_imag], out)) {
    throw error(errc::invalid_argument, name(output + 1), std::string("overlaps ") + name(output));
  }
  // In place, the larger of two sub-buffers that start together covers both sides.
  if constexpr (std::is_same_v<Container, Buffer>) {
    if (in_place && given.each[0]->size() > given.each[output]->size()) call.slots[slot_out] = given.each[0];
  }
  return call;
}

}  // namespace

Call<void> checked_call(const Plans& plans, Direction direction, const Containers<void>& arrays) {
  return check(plans, direction, arrays);
}

Call<Buffer> checked_call(const Plans& plans, Direction direction, const Containers<Buffer>& buffers) {
  return check(plans, direction, buffers);
}

}  // namespace anyfft::detail::onemkl
