// The spelling for builds that have oneapi/ itself on the include path.
#pragma once

#include <oneapi/mkl/dft.hpp>
