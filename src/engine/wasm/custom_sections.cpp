#include "engine/wasm/custom_sections.h"

#include <algorithm>
#include <functional>

namespace soroprof::wasm {
namespace {

bool is_dwarf(const Section& section) { return section.name.starts_with(".debug_"); }

bool is_stripped_by_cargo(const Section& section) {
  const std::string& name = section.name;
  return is_dwarf(section) || name == "name" || name == "producers" || name == "target_features";
}

Bytes without(const Module& module, const std::function<bool(const Section&)>& is_dropped) {
  Bytes bytes =
      module.bytes.substr(0, module.sections.empty() ? Bytes::npos : module.sections[0].start);
  for (const Section& section : module.sections) {
    if (!is_dropped(section))
      bytes.append(module.bytes, section.start, section.end - section.start);
  }
  return bytes;
}

}  // namespace

bool has_dwarf(const Module& module) { return std::ranges::any_of(module.sections, is_dwarf); }

Bytes without_dwarf(const Module& module) { return without(module, is_dwarf); }

Bytes stripped(const Module& module) { return without(module, is_stripped_by_cargo); }

Bytes with_section(const Module& module, std::string_view name, ByteView contents) {
  return without(module, [&](const Section& section) { return section.name == name; }) +
         custom_section(name, contents);
}

Bytes custom_section(std::string_view name, ByteView contents) {
  return '\0' + sized(sized(name).append(contents));
}

Bytes protocol_section(std::uint32_t protocol) {
  return custom_section("contractenvmetav0",
                        big_endian32(0) + big_endian32(protocol) + big_endian32(0));
}

}  // namespace soroprof::wasm
