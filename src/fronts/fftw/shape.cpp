#include "shape.hpp"

#include <anyfft/error.hpp>

namespace ANYFFT_FFTW_NAMESPACE {

NativePlan make_native_plan(const problem& problem, int threads) {
  const anyfft_problem request = detail::to_c(problem);
  anyfft_options options = ANYFFT_OPTIONS_INIT;
  options.threads = threads;
  anyfft_plan* made = nullptr;
  detail::throw_if_failed(anyfft_plan_create(&request, &options, &made));
  anyfft_plan_keep(made);
  return {made, anyfft_plan_destroy};
}

void refuse(const std::string& parameter, const std::string& reason) {
  throw error(errc::invalid_argument, parameter, reason);
}

std::int64_t checked_product(const char* parameter, std::int64_t first, std::int64_t second) {
  std::int64_t product = 0;
  if (__builtin_mul_overflow(first, second, &product)) refuse(parameter, "takes an index beyond 64 bits");
  return product;
}

}  // namespace ANYFFT_FFTW_NAMESPACE
