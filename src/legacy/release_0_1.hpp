// The C++ types that were the binary interface of release 0.1. Their names and layouts never change.
// A file that includes this cannot include today's C++ headers too, since the names are the same.
#pragma once

#include <anyfft/anyfft.h>

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace anyfft {

// The values are those of the C API, and for errc one less than a status.
enum class errc {};
enum class precision {};
enum class kind {};
enum class placement {};
enum class storage {};
enum class engine {};

class ANYFFT_API error : public std::runtime_error {
 public:
  error(errc code, std::string_view parameter, std::string_view reason);

  [[nodiscard]] std::string_view parameter() const noexcept;
  [[nodiscard]] std::string_view reason() const noexcept;

 private:
  [[maybe_unused]] errc code_;  // The release's header reads it.
  std::size_t parameter_size_;
};

struct options {
  anyfft::engine engine;
  int threads, device;
  bool external_scratch;
};

struct resources {
  void *stream, *scratch;
};

namespace detail {

template <class Void>
struct Array {
  Void *first, *second;
  unsigned type;
};

}  // namespace detail

namespace legacy {

inline void throw_if_failed(anyfft_status status) {
  if (status != ANYFFT_OK) throw error(errc{status - 1}, anyfft_error_parameter(), anyfft_error_reason());
}

inline anyfft_options to_c(const options& given) {
  anyfft_options result = ANYFFT_OPTIONS_INIT;
  result.engine = static_cast<anyfft_engine>(given.engine);
  result.threads = given.threads;
  result.device = given.device;
  result.external_scratch = given.external_scratch ? 1 : 0;
  return result;
}

inline anyfft_resources to_c(const resources& given) {
  anyfft_resources result = ANYFFT_RESOURCES_INIT;
  result.stream = given.stream;
  result.scratch = given.scratch;
  return result;
}

template <class Void>
anyfft_array to_c(const detail::Array<Void>& array) {
  return {array.first, array.second, array.type};
}

}  // namespace legacy
}  // namespace anyfft
