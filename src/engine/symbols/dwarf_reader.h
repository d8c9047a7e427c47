// DWARF, through LLVM. Its file is C++17, since LLVM 14's headers are not valid C++20 to a newer
// clang.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace llvm {
class DWARFContext;
}

namespace soroprof {

struct DwarfFrame {
  std::uint64_t function = 0;  // The same for every copy of one function.
  std::string name;            // A symbol, or with line tables only a bare name.
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t declared_at = 0;  // Line tables alone do not give this.
  std::uint32_t column = 0;
};

struct DwarfUnit {
  std::string folder;  // Where it was compiled.
  std::string name;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> functions;  // Where each starts and ends.
};

// The innermost DWARF entry that covers an offset, and its row in the line table. Two offsets with
// the same place have the same stack.
using DwarfPlace = std::pair<std::uint64_t, std::uint32_t>;

// What cannot be read is left out.
class DwarfReader {
 public:
  // The sections are by name, such as ".debug_line", and must outlive the reader.
  explicit DwarfReader(const std::map<std::string, std::string_view>& sections);
  DwarfReader(const DwarfReader&) = delete;
  DwarfReader& operator=(const DwarfReader&) = delete;
  ~DwarfReader();

  std::vector<DwarfUnit> units();
  DwarfPlace place_of(std::uint32_t offset);
  // Outermost first. With line tables only, a function into which nothing was inlined has no entry,
  // and `bare` stands in for it.
  std::vector<DwarfFrame> stack_at(std::uint32_t offset, DwarfFrame bare);

 private:
  std::vector<DwarfFrame> read_stack(std::uint32_t offset, DwarfFrame bare);

  std::unique_ptr<llvm::DWARFContext> context_;
  // By innermost entry, Wasm function and file.
  std::map<std::tuple<std::uint64_t, std::uint64_t, std::uint16_t>, std::vector<DwarfFrame>>
      stacks_;
};

}  // namespace soroprof
