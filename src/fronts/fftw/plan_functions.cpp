// What programs do with a plan.
#include <cmath>
#include <cstdio>
#include <cstring>
#include <exception>

#include "plan.hpp"

using namespace ANYFFT_FFTW_NAMESPACE;

namespace {

const Plan& checked(FFTW(plan) plan) {
  if (plan == nullptr)
    abort_with("anyfft: plan: is a null pointer. ANYFFT_VERBOSE=1 says why planning failed");
  return *plan;
}

}  // namespace

void FFTW(execute)(FFTW(plan) plan) { checked(plan).execute(); }
void FFTW(execute_dft)(FFTW(plan) plan, Complex* in, Complex* out) { checked(plan).execute(in, out); }
void FFTW(execute_dft_r2c)(FFTW(plan) plan, Real* in, Complex* out) { checked(plan).execute(in, out); }
void FFTW(execute_dft_c2r)(FFTW(plan) plan, Complex* in, Real* out) { checked(plan).execute(in, out); }
void FFTW(execute_r2r)(FFTW(plan) plan, Real* in, Real* out) { checked(plan).execute(in, out); }

void FFTW(execute_split_dft)(FFTW(plan) plan, Real* ri, Real* ii, Real* ro, Real* io) {
  checked(plan).execute({ri, ro, true, ii, io});
}
void FFTW(execute_split_dft_r2c)(FFTW(plan) plan, Real* in, Real* ro, Real* io) {
  checked(plan).execute({in, ro, true, nullptr, io});
}
void FFTW(execute_split_dft_c2r)(FFTW(plan) plan, Real* ri, Real* ii, Real* out) {
  checked(plan).execute({ri, out, true, ii, nullptr});
}

FFTW(plan) FFTW(copy_plan)(FFTW(plan) plan) {
  if (plan != nullptr) ++plan->copies;
  return plan;
}

void FFTW(destroy_plan)(FFTW(plan) plan) {
  if (plan != nullptr && --plan->copies == 0) delete plan;
}

char* FFTW(sprint_plan)(FFTW(plan) plan) try {
  return strdup(checked(plan).description().c_str());
} catch (const std::exception&) {
  return nullptr;
}

void FFTW(fprint_plan)(FFTW(plan) plan, FILE* file) {
  char* const text = FFTW(sprint_plan)(plan);
  if (text != nullptr) (void)std::fputs(text, file);
  FFTW(free)(text);
}

void FFTW(print_plan)(FFTW(plan) plan) { FFTW(fprint_plan)(plan, stdout); }

// Two thirds of the arithmetic of a radix-2 transform are sums.
void FFTW(flops)(FFTW(plan) plan, double* add, double* mul, double* fma) {
  const double operations = checked(plan).operation_count();
  *add = std::ceil(operations * 2 / 3);
  *mul = std::ceil(operations / 3);
  *fma = 0;
}

double FFTW(estimate_cost)(FFTW(plan) plan) { return checked(plan).operation_count(); }
double FFTW(cost)(FFTW(plan) plan) { return checked(plan).is_estimated() ? 0 : plan->operation_count(); }
