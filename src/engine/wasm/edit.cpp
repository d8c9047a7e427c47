#include "engine/wasm/edit.h"

#include <algorithm>
#include <functional>
#include <map>

#include "base/byte_reader.h"

namespace soroprof::wasm {
namespace {

bool is_dwarf(const Section& section) { return section.name.starts_with(".debug_"); }

bool is_stripped_by_cargo(const Section& section) {
  const std::string& name = section.name;
  return is_dwarf(section) || name == "name" || name == "producers" || name == "target_features";
}

// What a section holds.
struct Items {
  std::uint64_t count = 0;
  Bytes bytes;

  void add(ByteView item) {
    ++count;
    bytes += item;
  }
};

ByteView payload_of(const Module& module, SectionId id) {
  const auto found = std::ranges::find(module.sections, id, &Section::id);
  return found == module.sections.end() ? ByteView("\0", 1) : module.payload(*found);
}

Items items_of(const Module& module, SectionId id) {
  ByteReader reader(payload_of(module, id));
  const std::uint64_t count = reader.leb128();
  return {count, Bytes(reader.rest())};
}

Items exports_other_than(const Module& module, std::string_view name) {
  Items kept;
  ByteReader reader(payload_of(module, SectionId::exports));
  for (std::uint64_t left = reader.leb128(); left > 0; --left) {
    const ByteView own_name = reader.sized();
    const auto kind = static_cast<char>(reader.byte());
    const std::uint64_t index = reader.leb128();
    if (own_name != name) kept.add(sized(own_name) + kind + leb128(index));
  }
  return kept;
}

// A section that the module lacks goes where the format wants it.
Bytes with_sections(const Module& module, std::map<SectionId, Items> changed) {
  constexpr std::size_t header_size = 8;
  Bytes bytes = module.bytes.substr(0, header_size);
  const auto write_up_to = [&](SectionId last) {
    for (; !changed.empty() && changed.begin()->first <= last; changed.erase(changed.begin())) {
      const auto& [id, items] = *changed.begin();
      bytes += static_cast<char>(id) + sized(leb128(items.count) + items.bytes);
    }
  };
  for (const Section& section : module.sections) {
    const bool is_replaced = changed.contains(section.id);
    // The count of data segments comes before the code, though its number is higher.
    write_up_to(section.id == SectionId::data_count ? SectionId::element : section.id);
    if (!is_replaced) bytes.append(module.bytes, section.start, section.end - section.start);
  }
  write_up_to(SectionId::data);
  return bytes;
}

}  // namespace

Bytes with_export(const Module& module, std::string_view name, const FunctionType& type,
                  ByteView body) {
  constexpr char function_type = 0x60;
  std::map<SectionId, Items> changed{{SectionId::exports, exports_other_than(module, name)}};
  for (const SectionId id : {SectionId::type, SectionId::function, SectionId::code})
    changed[id] = items_of(module, id);
  const auto type_index =
      static_cast<std::size_t>(std::ranges::find(module.types, type) - module.types.begin());
  if (type_index == module.types.size())
    changed[SectionId::type].add(function_type + sized(type.parameters) + sized(type.results));
  changed[SectionId::function].add(leb128(type_index));
  changed[SectionId::exports].add(sized(name) + '\0' + leb128(module.function_types.size()));
  changed[SectionId::code].add(sized(body));
  return with_sections(module, std::move(changed));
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

bool has_dwarf(const Module& module) { return std::ranges::any_of(module.sections, is_dwarf); }

std::map<std::string, ByteView> dwarf_sections(const Module& module) {
  std::map<std::string, ByteView> sections;
  for (const Section& section : module.sections) {
    if (is_dwarf(section)) sections[section.name] = module.payload(section);
  }
  return sections;
}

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
