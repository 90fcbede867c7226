// One descriptor in our DFTI library and one in Intel's, which get the same calls.
#pragma once

#include <array>
#include <functional>
#include <sstream>

#include "differential/trials.hpp"

namespace anyfft::verify {

// A difference throws std::runtime_error, with every call made so far. But Intel's results are not taken for
// the truth: where they differ from ours, the reference decides.
class Twins {
 public:
  using Strides = std::vector<MKL_LONG>;

  Twins(Trial& trial, DFTI_CONFIG_VALUE precision, DFTI_CONFIG_VALUE domain, const Lengths& lengths);
  Twins(const Twins&) = delete;
  Twins& operator=(const Twins&) = delete;
  ~Twins();

  template <class T>
  void set(int parameter, T value) {
    log_ << "set " << parameter << " to " << value;
    call([&](const DftiLibrary& library, Handle& handle) {
      return library.set(handle, DFTI_CONFIG_PARAM(parameter), value);
    });
  }
  void set_strides(DFTI_CONFIG_PARAM parameter, const Strides& strides);
  void compare_value(int parameter);
  void replace_by_copies();

  // Returns whether both are committed.
  bool commit();
  // On random data. Counts the result in the trial's tally, unless the call is refused or has no one meaning.
  void compute(bool backward);

 private:
  using Handle = DFTI_DESCRIPTOR_HANDLE;
  using Action = std::function<MKL_LONG(const DftiLibrary&, Handle&)>;

  std::array<MKL_LONG, 2> statuses(const Action& action);
  MKL_LONG call(const Action& action);
  void require(bool agree, const std::string& what) const;

  template <class T>
  [[nodiscard]] T get(DFTI_CONFIG_PARAM parameter) const;
  [[nodiscard]] bool is_committed() const;
  [[nodiscard]] bool is_packed() const;
  [[nodiscard]] problem described(bool backward) const;
  [[nodiscard]] problem meant(bool backward) const;
  template <class Real>
  void compute_in(const problem& problem);

  Trial& trial_;
  std::array<Handle, 2> handles_{};  // Ours and Intel's.
  std::ostringstream log_;
};

}  // namespace anyfft::verify
