// The little that `anyfft run` needs to read in an executable file.
#pragma once

#include <elf.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace anyfft::cli {

// Whatever a damaged or unreadable file lacks is taken to be empty.
class ElfFile {
 public:
  explicit ElfFile(const std::string& path);
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;
  ~ElfFile();

  [[nodiscard]] bool is_elf() const { return bytes_.starts_with(ELFMAG); }
  [[nodiscard]] bool is_32_bit() const { return header_.e_ident[EI_CLASS] == ELFCLASS32; }

  // The rest are for 64-bit files.
  [[nodiscard]] int machine() const { return header_.e_machine; }
  [[nodiscard]] std::string loader() const;
  // Those that it defines and has names for.
  [[nodiscard]] std::vector<std::string_view> functions() const;
  [[nodiscard]] bool has_constant(std::string_view text) const;

 private:
  [[nodiscard]] std::string_view part(std::uint64_t offset, std::uint64_t size) const;
  [[nodiscard]] std::string_view contents(const Elf64_Shdr& section) const;

  std::string_view bytes_;
  Elf64_Ehdr header_{};
  std::vector<Elf64_Shdr> sections_;
};

}  // namespace anyfft::cli
