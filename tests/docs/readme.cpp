// NOLINTBEGIN(bugprone-exception-escape): the README keeps its example short.
#include <anyfft/anyfft.hpp>
#include <iostream>

int main() {
  std::vector<float> image(480 * 640, 1);
  std::vector<std::complex<float>> bins(480 * 321);
  anyfft::forward(image.data(), bins.data(), {480, 640});
  std::cout << bins[0] << '\n';  // (307200,0)
}
// NOLINTEND(bugprone-exception-escape)
