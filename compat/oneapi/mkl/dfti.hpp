// The name that oneMKL gave this header until 2024.
#pragma once

#include <oneapi/mkl/dft.hpp>
