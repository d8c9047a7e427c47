#include "engine/symbols/dwarf_reader.h"

#include <llvm/DebugInfo/DWARF/DWARFCompileUnit.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/DebugInfo/DWARF/DWARFDebugAranges.h>
#include <llvm/Support/MemoryBuffer.h>

#include "base/error.h"

namespace soroprof {
namespace {

std::string text_of(const char* text) { return text == nullptr ? "" : text; }

llvm::DWARFUnit* unit_at(llvm::DWARFContext& context, std::uint32_t offset) {
  return context.getCompileUnitForOffset(context.getDebugAranges()->findAddress(offset));
}

}  // namespace

DwarfReader::DwarfReader(const std::map<std::string, std::string_view>& sections) {
  constexpr std::uint8_t address_size = 4;
  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> buffers;
  for (const auto& [name, bytes] : sections)
    buffers[name.substr(1)] =
        llvm::MemoryBuffer::getMemBuffer({bytes.data(), bytes.size()}, "", false);
  const auto ignore = [](llvm::Error error) { llvm::consumeError(std::move(error)); };
  context_ = llvm::DWARFContext::create(buffers, address_size, true, ignore, ignore);
}

DwarfReader::~DwarfReader() = default;

std::vector<DwarfUnit> DwarfReader::units() {
  std::vector<DwarfUnit> all;
  for (const auto& unit : context_->compile_units()) {
    DwarfUnit& read = all.emplace_back(DwarfUnit{
        text_of(unit->getCompilationDir()), text_of(unit->getUnitDIE(false).getShortName()), {}});
    // A unit has a range for each function, whether or not that has an entry.
    if (auto ranges = unit->collectAddressRanges()) {
      for (const llvm::DWARFAddressRange& range : *ranges)
        read.functions.emplace_back(range.LowPC, range.HighPC);
    } else {
      llvm::consumeError(ranges.takeError());
    }
  }
  return all;
}

DwarfPlace DwarfReader::place_of(std::uint32_t offset) {
  llvm::DWARFUnit* unit = unit_at(*context_, offset);
  if (unit == nullptr) return {UINT64_MAX, 0};
  const llvm::DWARFDie innermost = unit->getSubroutineForAddress(offset);
  const auto* lines = context_->getLineTableForUnit(unit);
  return {innermost.isValid() ? innermost.getOffset() : unit->getOffset(),
          lines != nullptr ? lines->lookupAddress({offset}) : 0};
}

std::vector<DwarfFrame> DwarfReader::stack_at(std::uint32_t offset, DwarfFrame bare) {
  llvm::DWARFUnit* unit = unit_at(*context_, offset);
  if (unit == nullptr) return {};
  // Within one DWARF entry only the innermost line changes, so its stack is cached. LLVM would look
  // up the name of every frame again.
  const auto [entry, row] = place_of(offset);
  const auto* table = context_->getLineTableForUnit(unit);
  if (table == nullptr || row == table->UnknownRowIndex) return read_stack(offset, std::move(bare));
  const llvm::DWARFDebugLine::Row& line = table->Rows[row];
  std::vector<DwarfFrame>& stack = stacks_[{entry, bare.function, line.File}];
  if (stack.empty()) return stack = read_stack(offset, std::move(bare));
  if (!stack.back().file.empty()) {
    stack.back().line = line.Line;
    stack.back().column = line.Column;
  }
  return stack;
}

std::vector<DwarfFrame> DwarfReader::read_stack(std::uint32_t offset, DwarfFrame bare) {
  llvm::DWARFUnit* unit = unit_at(*context_, offset);
  llvm::SmallVector<llvm::DWARFDie, 16> chain;
  unit->getInlinedChainForAddress(offset, chain);
  const llvm::DIInliningInfo lines = context_->getInliningInfoForAddress(
      {offset}, {llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath,
                 llvm::DINameKind::LinkageName});
  const auto known = [](const std::string& text) {
    return text == llvm::DILineInfo::BadString ? "" : text;
  };
  if (chain.empty() && lines.getNumberOfFrames() == 1) {
    bare.file = known(lines.getFrame(0).FileName);
    bare.line = lines.getFrame(0).Line;
    bare.column = lines.getFrame(0).Column;
    return {std::move(bare)};
  }
  std::vector<DwarfFrame> stack;
  if (chain.size() != lines.getNumberOfFrames()) return stack;
  for (auto index = static_cast<unsigned>(chain.size()); index-- > 0;) {
    const llvm::DILineInfo& line = lines.getFrame(index);
    const llvm::DWARFDie origin =
        chain[index].getAttributeValueAsReferencedDie(llvm::dwarf::DW_AT_abstract_origin);
    stack.push_back({(origin.isValid() ? origin : chain[index]).getOffset(),
                     known(line.FunctionName), known(line.FileName), line.Line, line.StartLine,
                     line.Column});
  }
  return stack;
}

}  // namespace soroprof
