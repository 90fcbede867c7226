#include "sycl.hpp"

#include <iostream>
#include <stdexcept>

#include "os/libraries.hpp"

namespace anyfft::cli {
namespace {

detail::SyclQueue* open_queue() {
  void* const library = detail::os::open_library("libanyfft_sycl.so." ANYFFT_SOVERSION);
  void* const open =
      library != nullptr ? detail::os::find_symbol(library, "anyfft_detail_sycl_queue") : nullptr;
  if (open == nullptr)
    throw std::runtime_error(
        "libanyfft_sycl or the SYCL runtime could not be loaded: \"anyfft info\" says why");
  detail::SyclQueue* const queue = reinterpret_cast<decltype(&anyfft_detail_sycl_queue)>(open)();
  std::cerr << "\rSYCL device: " << queue->device_name() << '\n';
  return queue;
}

}  // namespace

detail::SyclQueue& sycl_queue() {
  static detail::SyclQueue* const queue = open_queue();
  return *queue;
}

}  // namespace anyfft::cli
