// A library of Dfti functions, opened at run time so that Intel's and ours can serve one process.
#pragma once

#include <dlfcn.h>
#include <mkl_dfti.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace anyfft::verify {

// Stays loaded.
class SharedLibrary {
 public:
  explicit SharedLibrary(const std::string& path)
      : handle_(found(dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL))) {}

  template <class Function>
  [[nodiscard]] Function* find(const std::string& name) const {
    return reinterpret_cast<Function*>(found(dlsym(handle_, name.c_str())));
  }

 private:
  static void* found(void* result) {
    if (result == nullptr) throw std::runtime_error(dlerror());
    return result;
  }

  void* handle_;
};

struct DftiLibrary : SharedLibrary {
  using SharedLibrary::SharedLibrary;

  // As the DftiCreateDescriptor macro does it.
  MKL_LONG create(DFTI_DESCRIPTOR_HANDLE* handle, DFTI_CONFIG_VALUE precision, DFTI_CONFIG_VALUE domain,
                  const std::vector<MKL_LONG>& lengths) const {
    const bool single = precision == DFTI_SINGLE;
    if (lengths.size() == 1) return (single ? create_s_1d : create_d_1d)(handle, domain, lengths[0]);
    return (single ? create_s_md : create_d_md)(handle, domain, std::ssize(lengths), lengths.data());
  }

  // These two are looked up at each use, since PyTorch's copy of Intel's library lacks them.
  MKL_LONG get(DFTI_DESCRIPTOR_HANDLE handle, DFTI_CONFIG_PARAM parameter, void* value) const {
    return find<Access>("DftiGetValue")(handle, parameter, value);
  }
  MKL_LONG copy(DFTI_DESCRIPTOR_HANDLE original, DFTI_DESCRIPTOR_HANDLE* copy) const {
    return find<decltype(DftiCopyDescriptor)>("DftiCopyDescriptor")(original, copy);
  }

  using Create1d = decltype(DftiCreateDescriptor_s_1d);
  using CreateMd = decltype(DftiCreateDescriptor_s_md);
  using Access = decltype(DftiSetValue);
  using Compute = decltype(DftiComputeForward);

  Create1d* create_s_1d = find<Create1d>("DftiCreateDescriptor_s_1d");
  Create1d* create_d_1d = find<Create1d>("DftiCreateDescriptor_d_1d");
  CreateMd* create_s_md = find<CreateMd>("DftiCreateDescriptor_s_md");
  CreateMd* create_d_md = find<CreateMd>("DftiCreateDescriptor_d_md");
  Access* set = find<Access>("DftiSetValue");
  Compute* forward = find<Compute>("DftiComputeForward");
  Compute* backward = find<Compute>("DftiComputeBackward");
  decltype(&DftiCommitDescriptor) commit = find<decltype(DftiCommitDescriptor)>("DftiCommitDescriptor");
  decltype(&DftiFreeDescriptor) free = find<decltype(DftiFreeDescriptor)>("DftiFreeDescriptor");
  decltype(&DftiErrorMessage) error_message = find<decltype(DftiErrorMessage)>("DftiErrorMessage");
};

}  // namespace anyfft::verify
