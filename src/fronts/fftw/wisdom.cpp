#include "wisdom.hpp"

#include <cstdio>
#include <exception>
#include <mutex>
#include <string>

#include "os/files.hpp"
#include "os/fork.hpp"
#include "text.hpp"
#include "wisdom_text.hpp"

namespace ANYFFT_FFTW_NAMESPACE {
namespace {

namespace os = detail::os;

// It is never destroyed, since programs export it as they exit.
Wisdom& process_wisdom() {
  static auto* const wisdom = new Wisdom;
  return *wisdom;
}

template <class Action>
auto with_wisdom(const Action& action) {
  Wisdom& wisdom = process_wisdom();
  const std::scoped_lock lock(os::fork_safe_mutex());
  return action(wisdom);
}

Wisdom copy_of_wisdom() {
  return with_wisdom([](const Wisdom& wisdom) { return wisdom; });
}

Source source_of(FILE* file, int (*get)(FILE*) = std::fgetc, int (*put_back)(int, FILE*) = std::ungetc) {
  return {[=] { return get(file); }, [=](int character) { put_back(character, file); }};
}

// Of blocks from two builds of FFTW only one can stay: the user's latest, before the system's.
int import_from(const Source& source, bool is_the_systems = false) try {
  const std::optional<Wisdom> read = read_wisdom(source);
  if (!read) return 0;
  with_wisdom([&](Wisdom& wisdom) {
    wisdom.fftw_block = is_the_systems ? merge_blocks(wisdom.fftw_block, read->fftw_block)
                                       : merge_blocks(read->fftw_block, wisdom.fftw_block);
    for (const auto& [hash, effort] : read->efforts) wisdom.add(hash, effort);
  });
  return 1;
} catch (const std::bad_alloc&) {
  return 0;
}

int import_from_path(const char* path, bool is_the_systems) {
  const os::File file = path != nullptr ? os::open_file(path, "r") : nullptr;
  return file != nullptr ? import_from(source_of(file.get()), is_the_systems) : 0;
}

// A file that exists is written over and only then cut. So the block of FFTW's at its start is never missing,
// even if the disk is full or other processes export at the same time.
bool export_to_path(const char* path) {
  const bool exists = os::is_regular_file(path);
  const os::File file = os::open_file(path, exists ? "r+" : "w");
  if (file == nullptr) return false;
  Wisdom wisdom = copy_of_wisdom();
  if (exists) {
    if (const std::optional<Wisdom> held = read_wisdom(source_of(file.get())))
      wisdom.fftw_block = merge_blocks(held->fftw_block, wisdom.fftw_block);
    if (std::fseek(file.get(), 0, SEEK_SET) != 0) return false;
  }
  const std::string text = text_of(wisdom);
  if (std::fputs(text.c_str(), file.get()) < 0 || std::fflush(file.get()) != 0) return false;
  return !exists || os::cut_here(file.get());
}

}  // namespace

Record record_of(const Shape& shape, const Arrays& arrays, int threads, unsigned flags) {
  std::uint64_t hash = 0;
  const auto mix = [&](auto... values) {
    for (const std::uint64_t value : {static_cast<std::uint64_t>(values)...}) {
      hash = (hash + value + 1) * 0x9e3779b97f4a7c15U;
      hash ^= hash >> 29;
    }
  };
  mix(shape.kind, shape.axes.size(), arrays.in == arrays.out, arrays.split, threads, flags & FFTW_UNALIGNED);
  for (const auto* const list : {&shape.axes, &shape.loops}) {
    for (const axis& each : *list) mix(each.length, each.in_stride, each.out_stride);
  }
  for (const r2r_kind each : shape.r2r_kinds) mix(each);

  const auto has = [&](unsigned flag) { return (flags & flag) != 0; };
  return {hash, has(FFTW_ESTIMATE) ? 0 : has(FFTW_EXHAUSTIVE) ? 3 : has(FFTW_PATIENT) ? 2 : 1};
}

// FFTW's records cannot be read, so they are taken to cover everything.
bool is_in_wisdom(const Record& record) {
  return with_wisdom([&](const Wisdom& wisdom) {
    const auto found = wisdom.efforts.find(record.hash);
    return !wisdom.fftw_block.empty() || (found != wisdom.efforts.end() && found->second >= record.effort);
  });
}

void add_to_wisdom(const Record& record) {
  with_wisdom([&](Wisdom& wisdom) { wisdom.add(record.hash, record.effort); });
}

}  // namespace ANYFFT_FFTW_NAMESPACE

using namespace ANYFFT_FFTW_NAMESPACE;

void FFTW(forget_wisdom)() {
  with_wisdom([](Wisdom& wisdom) { wisdom = {}; });
}

char* FFTW(anyfft_export_to_string)(void* (*allocate)(std::size_t)) try {
  return copy_of(text_of(copy_of_wisdom()), allocate);
} catch (const std::bad_alloc&) {
  return nullptr;
}

char* FFTW(export_wisdom_to_string)() { return FFTW(anyfft_export_to_string)(std::malloc); }

void FFTW(export_wisdom)(FFTW(write_char_func) write_char, void* data) {
  const Text text(FFTW(export_wisdom_to_string)());
  for (const char* next = text.get(); next != nullptr && *next != '\0'; ++next) write_char(*next, data);
}

void FFTW(anyfft_export_to_file)(FILE* file, int (*put)(const char*, FILE*)) {
  if (const Text text{FFTW(export_wisdom_to_string)()}) put(text.get(), file);
}

void FFTW(export_wisdom_to_file)(FILE* file) { FFTW(anyfft_export_to_file)(file, std::fputs); }

int FFTW(export_wisdom_to_filename)(const char* filename) try {
  return filename != nullptr && export_to_path(filename) ? 1 : 0;
} catch (const std::exception&) {
  return 0;
}

int FFTW(import_wisdom)(FFTW(read_char_func) read_char, void* data) {
  return import_from({[=] { return read_char(data); }});
}

int FFTW(import_wisdom_from_string)(const char* text) {
  return text != nullptr ? import_from({[&] { return static_cast<unsigned char>(*text++); }}) : 0;
}

int FFTW(anyfft_import_from_file)(FILE* file, int (*get)(FILE*), int (*put_back)(int, FILE*)) {
  return file != nullptr ? import_from(source_of(file, get, put_back)) : 0;
}

int FFTW(import_wisdom_from_file)(FILE* file) {
  return FFTW(anyfft_import_from_file)(file, std::fgetc, std::ungetc);
}

int FFTW(import_wisdom_from_filename)(const char* filename) { return import_from_path(filename, false); }

int FFTW(import_system_wisdom)() {
  return import_from_path(sizeof(Real) == sizeof(float) ? "/etc/fftw/wisdomf" : "/etc/fftw/wisdom", true);
}
