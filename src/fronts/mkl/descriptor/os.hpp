// The operating-system calls of the descriptor and of the C front. A port replaces os.cpp.
#pragma once

#include <string_view>

namespace anyfft::detail::descriptor::os {

// Empty if it is not set.
std::string_view environment(const char* name);

// MKL_Domain_Get_Max_Threads, if any library in the process has it, even one that was loaded privately, as
// Python's extensions are.
using ThreadQuery = int (*)(int domain);
ThreadQuery find_thread_query();

// The definition of a function in the libraries that were loaded after the caller's, or null.
void* next_definition(const char* name);

// The CPUs in the calling thread's affinity mask.
int usable_cpus();

}  // namespace anyfft::detail::descriptor::os
