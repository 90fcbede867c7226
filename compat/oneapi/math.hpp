// oneMath's umbrella header. Only the DFT is here.
#pragma once

#include <oneapi/math/dft.hpp>
