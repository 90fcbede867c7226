// A video transformed along time, in a buffer, as programs for oneMKL 2021 to 2024 say it.
#include <mkl.h>

#include <oneapi/mkl/dfti.hpp>
#include <sycl/sycl.hpp>
#include <vector>

#include "device.hpp"
#include "examples.hpp"

bool video() {
  namespace dft = oneapi::mkl::dft;
  using Complex = std::complex<double>;
  constexpr MKL_LONG frames = 75, pixels = 384 * 216;

  // Each pixel flickers at a frequency of its own.
  const auto frequency = [](MKL_LONG pixel) { return pixel % frames; };
  const auto brightness = [](MKL_LONG pixel) { return 1 + static_cast<double>(pixel) / pixels; };
  std::vector<Complex> phases(frames), film(frames * pixels);
  for (MKL_LONG t = 0; t < frames; ++t) phases[t] = turn(t, frames);
  for (MKL_LONG t = 0; t < frames; ++t) {
    for (MKL_LONG p = 0; p < pixels; ++p)
      film[t * pixels + p] = brightness(p) * phases[t * frequency(p) % frames];
  }

  sycl::queue queue(with_doubles);
  dft::descriptor<dft::precision::DOUBLE, dft::domain::COMPLEX> descriptor(frames);
  MKL_LONG strides[] = {0, pixels};
  descriptor.set_value(dft::config_param::NUMBER_OF_TRANSFORMS, pixels);
  descriptor.set_value(dft::config_param::INPUT_STRIDES, strides);
  descriptor.set_value(dft::config_param::FWD_DISTANCE, 1);
  descriptor.set_value(dft::config_param::BWD_DISTANCE, 1);
  descriptor.set_value(dft::config_param::PLACEMENT, DFTI_INPLACE);
  descriptor.commit(queue);

  sycl::buffer<Complex, 1> buffer(film.data(), film.size());
  const double time = milliseconds([&] {
    dft::compute_forward(descriptor, buffer);
    queue.wait_and_throw();
  });

  const sycl::host_accessor spectrum(buffer, sycl::read_only);
  RelativeError error;
  for (MKL_LONG k = 0; k < frames; ++k) {
    for (MKL_LONG p = 0; p < pixels; ++p)
      error.add(spectrum[k * pixels + p], k == frequency(p) ? frames * brightness(p) : 0);
  }
  return report("A video along time: 82,944 transforms of 75 complex doubles, in a buffer",
                anyfft::describe(descriptor), error, 1e-15, time);
}
