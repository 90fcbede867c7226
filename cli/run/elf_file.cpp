#include "elf_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace anyfft::cli {
namespace {

std::string_view mapped(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  const auto size = static_cast<std::size_t>(lseek(file, 0, SEEK_END));
  const void* const memory = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  return memory != MAP_FAILED ? std::string_view(static_cast<const char*>(memory), size) : std::string_view();
}

template <class Entry>
std::vector<Entry> entries_of(std::string_view table) {
  std::vector<Entry> entries(table.size() / sizeof(Entry));
  table.copy(reinterpret_cast<char*>(entries.data()), entries.size() * sizeof(Entry));
  return entries;
}

std::string_view string_at(std::string_view strings, std::size_t offset) {
  strings.remove_prefix(std::min(offset, strings.size()));
  return strings.substr(0, strings.find('\0'));
}

}  // namespace

ElfFile::ElfFile(const std::string& path) : bytes_(mapped(path)) {
  bytes_.copy(reinterpret_cast<char*>(&header_), sizeof header_);
  sections_ = entries_of<Elf64_Shdr>(part(header_.e_shoff, header_.e_shnum * sizeof(Elf64_Shdr)));
}

ElfFile::~ElfFile() {
  if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

std::string ElfFile::loader() const {
  for (const auto& each :
       entries_of<Elf64_Phdr>(part(header_.e_phoff, header_.e_phnum * sizeof(Elf64_Phdr)))) {
    if (each.p_type == PT_INTERP) return std::string(string_at(part(each.p_offset, each.p_filesz), 0));
  }
  return {};
}

std::vector<std::string_view> ElfFile::functions() const {
  std::vector<std::string_view> names;
  for (const Elf64_Shdr& table : sections_) {
    const bool has_symbols = table.sh_type == SHT_SYMTAB || table.sh_type == SHT_DYNSYM;
    if (!has_symbols || table.sh_link >= sections_.size()) continue;
    const std::string_view strings = contents(sections_[table.sh_link]);
    for (const auto& symbol : entries_of<Elf64_Sym>(contents(table))) {
      if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF)
        names.push_back(string_at(strings, symbol.st_name));
    }
  }
  return names;
}

bool ElfFile::has_constant(std::string_view text) const {
  if (header_.e_shstrndx >= sections_.size()) return false;
  const std::string_view names = contents(sections_[header_.e_shstrndx]);
  return std::ranges::any_of(sections_, [&](const Elf64_Shdr& section) {
    return string_at(names, section.sh_name) == ".rodata" &&
           contents(section).find(text) != std::string_view::npos;
  });
}

std::string_view ElfFile::part(std::uint64_t offset, std::uint64_t size) const {
  return offset <= bytes_.size() ? bytes_.substr(offset, size) : std::string_view();
}

std::string_view ElfFile::contents(const Elf64_Shdr& section) const {
  return part(section.sh_offset, section.sh_size);
}

}  // namespace anyfft::cli
