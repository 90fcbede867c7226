// libanyfft_service: stand-ins for oneMKL's service functions, for programs that do not link Intel's library.
#include <mkl_service.h>
#include <mkl_version.h>

#include <algorithm>
#include <anyfft/plan.hpp>
#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <utility>

#include "fronts/mkl/descriptor/threads.hpp"
#include "os/libraries.hpp"
#include "os/thread_count.hpp"

namespace {

using namespace anyfft::detail::descriptor;
namespace os = anyfft::detail::os;

// Lies just below each block, in `alignment` bytes of padding.
struct Header {
  std::size_t bytes, alignment;
};
constexpr std::size_t least_alignment = 64;

Header& header_of(void* block) { return static_cast<Header*>(block)[-1]; }

std::atomic<MKL_INT64> bytes_held = 0;
std::atomic<int> blocks_held = 0;

// Thread counts, where 0 means not set. The thread's own overrides a domain's, which overrides that of all.
thread_local int local_threads = 0;
std::array<std::atomic<int>, MKL_DOMAIN_LAPACK + 1> domain_threads{threads_in_environment(), 0,
                                                                   fft_threads_in_environment()};
std::atomic<bool> dynamic_threads = true;
std::atomic<int> verbosity = 0;

bool is_domain(int domain) { return domain >= 0 && domain < std::ssize(domain_threads); }

// Intel's function, if its library was linked after this one: it must still get the calls, since its other
// domains depend on them. Decided at load, so that a block is freed by the library that allocated it.
const bool intel_follows = os::next_definition("MKL_malloc") != nullptr;

template <auto own>
decltype(own) intels(const char* name) {
  if (!intel_follows) return nullptr;
  static const auto function = reinterpret_cast<decltype(own)>(os::next_definition(name));
  return function;
}

}  // namespace

void* MKL_malloc(std::size_t bytes, int alignment) {
  if (auto* intel = intels<MKL_malloc>(__func__)) return intel(bytes, alignment);
  const auto asked = static_cast<std::size_t>(std::max(alignment, 0));
  const std::size_t padding = std::has_single_bit(asked) ? std::max(asked, least_alignment) : least_alignment;
  if (bytes == 0 || bytes > PTRDIFF_MAX - 2 * padding) return nullptr;
  auto* start =
      static_cast<std::byte*>(::operator new(padding + bytes, std::align_val_t{padding}, std::nothrow));
  if (start == nullptr) return nullptr;
  header_of(start + padding) = {bytes, padding};
  bytes_held += static_cast<MKL_INT64>(bytes);
  ++blocks_held;
  return start + padding;
}

void* MKL_calloc(std::size_t count, std::size_t bytes, int alignment) {
  if (auto* intel = intels<MKL_calloc>(__func__)) return intel(count, bytes, alignment);
  void* block = bytes != 0 && count <= SIZE_MAX / bytes ? MKL_malloc(count * bytes, alignment) : nullptr;
  return block == nullptr ? nullptr : std::memset(block, 0, count * bytes);
}

void* MKL_realloc(void* block, std::size_t bytes) {
  if (auto* intel = intels<MKL_realloc>(__func__)) return intel(block, bytes);
  if (block == nullptr) return MKL_malloc(bytes, 0);
  void* moved = MKL_malloc(bytes, static_cast<int>(header_of(block).alignment));
  if (moved != nullptr) std::memcpy(moved, block, std::min(bytes, header_of(block).bytes));
  if (moved != nullptr || bytes == 0) MKL_free(block);
  return moved;
}

void MKL_free(void* block) {
  if (auto* intel = intels<MKL_free>(__func__)) return intel(block);
  if (block == nullptr) return;
  const Header header = header_of(block);
  bytes_held -= static_cast<MKL_INT64>(header.bytes);
  --blocks_held;
  ::operator delete(static_cast<std::byte*>(block) - header.alignment, std::align_val_t{header.alignment});
}

MKL_INT64 MKL_Mem_Stat(int* blocks) {
  if (auto* intel = intels<MKL_Mem_Stat>(__func__)) return intel(blocks);
  if (blocks != nullptr) *blocks = blocks_held;
  return bytes_held;
}

void MKL_Free_Buffers() {
  if (auto* intel = intels<MKL_Free_Buffers>(__func__)) intel();
  anyfft::clear_plan_cache();
}
void MKL_Thread_Free_Buffers() {
  if (auto* intel = intels<MKL_Thread_Free_Buffers>(__func__)) intel();
  anyfft::clear_plan_cache();
}
void MKL_Finalize() {
  if (auto* intel = intels<MKL_Finalize>(__func__)) intel();
  anyfft::clear_plan_cache();
}

void MKL_Set_Num_Threads(int threads) {
  if (auto* intel = intels<MKL_Set_Num_Threads>(__func__)) return intel(threads);
  if (threads > 0) domain_threads[MKL_DOMAIN_ALL] = threads;
}

int MKL_Set_Num_Threads_Local(int threads) {
  if (auto* intel = intels<MKL_Set_Num_Threads_Local>(__func__)) return intel(threads);
  return threads < 0 ? local_threads : std::exchange(local_threads, threads);
}

int MKL_Domain_Set_Num_Threads(int threads, int domain) {
  if (auto* intel = intels<MKL_Domain_Set_Num_Threads>(__func__)) return intel(threads, domain);
  if (!is_domain(domain) || threads < 0) return 0;
  domain_threads[domain] = threads;
  return 1;
}

// This and the next are weak, since mklroot's sequential layer links them with those of sequential.cpp.
ANYFFT_REPLACEABLE int MKL_Domain_Get_Max_Threads(int domain) {
  if (auto* intel = intels<MKL_Domain_Get_Max_Threads>(__func__)) return intel(domain);
  int threads = local_threads;
  if (threads == 0 && is_domain(domain)) threads = domain_threads[domain];
  if (threads == 0) threads = domain_threads[MKL_DOMAIN_ALL];
  return threads == 0 || dynamic_threads ? os::allowed_threads(threads) : threads;
}

ANYFFT_REPLACEABLE int MKL_Get_Max_Threads() {
  if (auto* intel = intels<MKL_Get_Max_Threads>(__func__)) return intel();
  return MKL_Domain_Get_Max_Threads(MKL_DOMAIN_ALL);
}
void MKL_Set_Dynamic(int dynamic) {
  if (auto* intel = intels<MKL_Set_Dynamic>(__func__)) return intel(dynamic);
  dynamic_threads = dynamic != 0;
}
int MKL_Get_Dynamic() {
  if (auto* intel = intels<MKL_Get_Dynamic>(__func__)) return intel();
  return dynamic_threads ? 1 : 0;
}

void MKL_Get_Version(MKLVersion* version) {
  if (auto* intel = intels<MKL_Get_Version>(__func__)) return intel(version);
  if (version == nullptr) return;
  const auto text = [](const char* constant) { return const_cast<char*>(constant); };
  *version = {__INTEL_MKL__,  __INTEL_MKL_MINOR__,  __INTEL_MKL_UPDATE__, __INTEL_MKL_PATCH__,
              text("AnyFFT"), text(ANYFFT_VERSION), text("any"),          text("any")};
}

void MKL_Get_Version_String(char* text, int capacity) {
  if (auto* intel = intels<MKL_Get_Version_String>(__func__)) return intel(text, capacity);
  if (text != nullptr && capacity > 0) text[version_text().copy(text, capacity - 1)] = '\0';
}

// Stored and given back. ANYFFT_VERBOSE is what makes this library speak.
int MKL_Verbose(int level) {
  if (auto* intel = intels<MKL_Verbose>(__func__)) return intel(level);
  return level < 0 || level > 2 ? -1 : verbosity.exchange(level);
}

double dsecnd() {
  static const auto start = std::chrono::steady_clock::now();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

float second() { return static_cast<float>(dsecnd()); }
