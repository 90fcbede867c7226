// What the functions of a C API do first and last, in libanyfft and the libraries over it. Not for programs.
#pragma once

#include <anyfft/anyfft.h>

#include <algorithm>
#include <anyfft/error.hpp>
#include <anyfft/plan.hpp>
#include <cstddef>
#include <cstring>
#include <new>
#include <string>
#include <vector>

namespace anyfft::detail {

// Call it in a handler. It makes the exception the thread's last failure.
[[gnu::cold]] inline anyfft_status report_exception() try { throw; } catch (const error& failure) {
  return anyfft_set_error(status_of(failure.code()), std::string(failure.parameter()).c_str(),
                          failure.reason().data());  // NOLINT(*-stringview-data-usage): it ends what().
} catch (const std::bad_alloc&) {
  return anyfft_set_error(ANYFFT_OUT_OF_MEMORY, "scratch", "there is too little host memory");
} catch (const std::exception& failure) {
  return anyfft_set_error(ANYFFT_DEVICE_FAILURE, "engine", failure.what());
}

template <class Action>
anyfft_status as_status(const Action& action) try {
  action();
  return ANYFFT_OK;
} catch (const std::exception&) {
  return report_exception();
}

[[noreturn, gnu::cold]] inline void refuse_null(const char* name) {
  throw error(errc::invalid_argument, name, "is a null pointer");
}

template <class T>
T& non_null(const char* name, T* pointer) {
  if (pointer == nullptr) refuse_null(name);
  return *pointer;
}

template <class T, class CType>
std::vector<T> copy_of(const char* name, const CType* entries, std::size_t count,
                       std::size_t most = 1 << 16) {
  static_assert(sizeof(T) == sizeof(CType));
  if (count == 0) return {};
  if (count > most) {
    throw error(errc::invalid_argument, name, "is said to have " + std::to_string(count) + " entries");
  }
  std::vector<T> copy(count);
  std::memcpy(static_cast<void*>(copy.data()), &non_null(name, entries), count * sizeof(T));
  return copy;
}

// Each struct's size in the release that brought it. When one grows, give it its old size here.
template <class Struct>
inline constexpr std::size_t first_size = sizeof(Struct);
template <>
inline constexpr std::size_t first_size<anyfft_problem> = offsetof(anyfft_problem, in_lengths);
template <>
inline constexpr std::size_t first_size<anyfft_resources> = offsetof(anyfft_resources, user_data);

template <class Struct>
void check_size(const char* name, const Struct* given) {
  const std::size_t size = non_null(name, given).size;
  if (size >= first_size<Struct> && size <= 4096) return;
  throw error(errc::invalid_argument, std::string(name) + ".size",
              "is " + std::to_string(size) + ", which no release has: start from the struct's _INIT macro");
}

// The struct as this release has it. A field that the caller's release lacks is 0, which is its default, and
// so must be a field that this one lacks.
template <class Struct>
Struct read_struct(const char* name, const Struct* given) {
  check_size(name, given);
  const auto* const bytes = reinterpret_cast<const unsigned char*>(given);
  const std::size_t known = std::min(given->size, sizeof(Struct));
  if (std::any_of(bytes + known, bytes + given->size, [](unsigned char each) { return each != 0; })) {
    throw error(errc::unsupported, name,
                std::string("sets a field of a later release than this library's, ") + anyfft_version());
  }
  Struct result{};
  std::memcpy(&result, given, known);
  return result;
}

// Fills in the fields that both releases have.
template <class Struct>
void write_struct(const char* name, Struct value, Struct* given) {
  check_size(name, given);
  value.size = given->size;
  std::memcpy(given, &value, std::min(value.size, sizeof(Struct)));
}

inline options from_c(const anyfft_options* given) {
  if (given == nullptr) return {};
  const anyfft_options known = read_struct("options", given);
  return {static_cast<engine>(known.engine), known.threads, known.device,
          known.external_scratch != 0,       known.queue,   known.scratch_group};
}

inline resources from_c(const anyfft_resources* given) {
  if (given == nullptr) return {};
  const anyfft_resources known = given->size == sizeof(*given) ? *given : read_struct("resources", given);
  return {known.stream, known.scratch, known.submission, known.user_data};
}

}  // namespace anyfft::detail
