// The functions that bench/jobs.py calls.
#include <anyfft/plan.hpp>
#include <iostream>

#include "job.hpp"
#include "verify/peers.hpp"

namespace anyfft::bench {
namespace {

layout shape_of(std::vector<std::int64_t> batch, const std::vector<std::int64_t>& lengths) {
  batch.insert(batch.end(), lengths.begin(), lengths.end());
  return {batch};
}

plan plan_for(const Job& job) {
  const options one_thread{.threads = 1};
  if (job.sort == Sort::cosine) return plan(job.cosine_transform(), one_thread);
  const layout in = shape_of({job.signals, job.channels}, job.used(job.lengths));
  if (job.sort == Sort::spectrogram) {
    const auto* const window = static_cast<const float*>(job.filter);
    return plan(stft{.precision = precision::f32,
                     .in = in,
                     .window = {window, window + job.taps[0]},
                     .hop = job.hop,
                     .spectrum = spectrum::power},
                one_thread);
  }
  const convolution whole{
      .precision = job.precision(),
      .rank = static_cast<std::size_t>(job.rank),
      .in = in,
      .filter = shape_of({job.channels}, job.used(job.taps)),
      .mode = job.sort == Sort::causal ? convolution_mode::causal
              : job.sort == Sort::same ? convolution_mode::same
                                       : convolution_mode::circular,
      .filter_form = job.sort == Sort::table ? filter_form::real_table : filter_form::taps};
  return plan(whole, one_thread).with_filter(job.filter);
}

}  // namespace

// `library` is "anyfft", "fftw" or "mkl". Null if it has no way to do the job.
extern "C" verify::Timer* make_timer(const Job* job, const char* library, bool prints_recipe) try {
  if (std::string_view(library) != "anyfft") return new verify::Timer(by_hand(*job, library));
  const plan made = plan_for(*job);
  if (prints_recipe) std::cout << made.recipe() << std::endl;  // NOLINT(*-avoid-endl): Python writes next.
  return new verify::Timer(verify::host_timer([made, job = *job] { made.execute(job.in, job.out); }));
} catch (const verify::NoPeer&) {
  return nullptr;
}

extern "C" double seconds_of(const verify::Timer* timer) { return (*timer)(1); }

extern "C" void destroy_timer(const verify::Timer* timer) { delete timer; }

}  // namespace anyfft::bench
