#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>
#include <string>

#include "examples.hpp"

int main(int argc, char** argv) try {
  std::string audio_file, png_file = "spectrogram.png";
  CLI::App app("Runs oneMKL DFT programs on AnyFFT, and checks their results.");
  app.add_option("FILE", audio_file, "Audio to draw the spectrogram of; by default a synthesised signal")
      ->check(CLI::ExistingFile);
  app.add_option("-o,--output", png_file, "Where to write the picture")->capture_default_str();
  CLI11_PARSE(app, argc, argv);

  const bool doubles = some_device_has_doubles();
  if (!doubles) std::cout << "No device has double precision, so two examples are not run.\n" << std::flush;
  bool right = !doubles || small_complex();
  right &= long_real();
  right &= !doubles || video();
  right &= in_kernel();
  right &= fused_filter();
  right &= spectrogram(audio_file, png_file);
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "anyfft-demo: " << error.what() << '\n';
  return 1;
}
