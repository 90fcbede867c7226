// Exits with 0 if a transform is right and an error can be caught across the library's boundary.
#include <anyfft/anyfft.hpp>

int main() try {
  using Bins = std::vector<std::complex<double>>;
  const std::vector<double> signal{2, 3, -1, 4};
  Bins bins(3);
  anyfft::forward(signal.data(), bins.data(), {4});
  if (bins != Bins{8, {3, 1}, -6}) return 1;
  anyfft::forward(signal.data(), bins.data(), {0});
  return 2;
} catch (const anyfft::error& error) {
  return error.parameter() == "axes[0].length" ? 0 : 3;
}
