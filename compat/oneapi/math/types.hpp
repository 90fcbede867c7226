// The one type of oneMath's that code shared between its domains cannot do without.
#pragma once

namespace oneapi::math {

enum class layout : char { row_major = 0, col_major = 1, R = 0, C = 1 };

}  // namespace oneapi::math
