// What programs do with a plan.
#include <cmath>
#include <cstdio>
#include <exception>

#include "plan.hpp"
#include "text.hpp"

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

char* FFTW(anyfft_sprint_plan)(FFTW(plan) plan, void* (*allocate)(std::size_t)) try {
  return copy_of(checked(plan).description(), allocate);
} catch (const std::exception&) {
  return nullptr;
}

void FFTW(anyfft_fprint_plan)(FFTW(plan) plan, FILE* file, int (*put)(const char*, FILE*)) {
  if (const Text text{FFTW(sprint_plan)(plan)}) put(text.get(), file);
}

char* FFTW(sprint_plan)(FFTW(plan) plan) { return FFTW(anyfft_sprint_plan)(plan, std::malloc); }
void FFTW(fprint_plan)(FFTW(plan) plan, FILE* file) { FFTW(anyfft_fprint_plan)(plan, file, std::fputs); }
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
