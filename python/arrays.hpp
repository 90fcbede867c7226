// Where the elements of Python's arrays lie.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <anyfft/problem.hpp>
#include <span>
#include <vector>

namespace anyfft::python {

namespace nb = nanobind;

using Extents = std::span<const std::int64_t>;
using Shape = std::vector<std::int64_t>;

inline std::int64_t real_bytes(precision of) { return of == precision::f32 ? 4 : 8; }

struct View {
  // Whether strides in whole elements describe it, from an address that the engines accept.
  [[nodiscard]] bool is_regular(anyfft::precision precision) const {
    for (std::size_t i = 0; i < shape.size(); ++i) {
      if (shape[i] > 1 && strides[i] % element_bytes != 0) return false;
    }
    return reinterpret_cast<std::uintptr_t>(data) % real_bytes(precision) == 0;
  }

  [[nodiscard]] void* imaginary_parts() const { return static_cast<char*>(data) + element_bytes / 2; }

  void* data;
  Extents shape, strides;  // Strides count bytes.
  std::int64_t element_bytes;
};

// NumPy exports a buffer in a fraction of the time that it takes for DLPack.
class Buffer {
 public:
  Buffer(nb::handle array, int flags) {
    if (PyObject_GetBuffer(array.ptr(), &buffer_, PyBUF_STRIDES | flags) != 0) throw nb::python_error();
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { PyBuffer_Release(&buffer_); }

  [[nodiscard]] View view() const {
    const std::size_t rank = buffer_.ndim;
    return {buffer_.buf, {buffer_.shape, rank}, {buffer_.strides, rank}, buffer_.itemsize};
  }

 private:
  Py_buffer buffer_{};
};

class Tensor {
 public:
  explicit Tensor(const nb::ndarray<>& array) : array_(array) {
    // CuPy divides its negative strides as unsigned numbers. An unsigned product undoes that.
    for (const std::uint64_t stride : Extents(array.stride_ptr(), array.ndim())) {
      strides_.push_back(static_cast<std::int64_t>(stride * array.itemsize()));
    }
  }

  [[nodiscard]] View view() const {
    return {array_.data(),
            {array_.shape_ptr(), array_.ndim()},
            strides_,
            static_cast<std::int64_t>(array_.itemsize())};
  }

 private:
  const nb::ndarray<>& array_;
  std::vector<std::int64_t> strides_;
};

}  // namespace anyfft::python
