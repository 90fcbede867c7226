#pragma once

#include <iostream>
#include <nlohmann/json.hpp>

namespace anyfft::cli {

using Json = nlohmann::ordered_json;

// A path need not be UTF-8.
inline void print(const Json& json) {
  std::cout << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace anyfft::cli
