#include "engine/wasm/module.h"

#include <algorithm>
#include <numeric>

#include "base/byte_reader.h"
#include "engine/wasm/instruction.h"

namespace soroprof::wasm {
namespace {

using namespace std::string_view_literals;

constexpr auto header = "\0asm\1\0\0\0"sv;
// It only bounds our own allocation. The host allows 1,000 (`WASMI_LIMITS_CONFIG` in its
// budget/wasmi_helper.rs).
constexpr std::uint32_t max_table_size = 1'000'000;

void require(bool condition, const char* otherwise) {
  if (!condition) throw Malformed(otherwise);
}

template <typename Read>
void for_each_item(ByteReader& reader, Read read) {
  for (std::uint32_t left = reader.count(); left > 0; --left) read();
}

// A constant expression. A null reference is no_function.
std::uint64_t constant(ByteReader& reader) {
  const Instruction instruction = read_instruction(reader);
  require(read_instruction(reader).opcode == Opcode::end, "a constant is not a single value");
  switch (instruction.opcode) {
    case Opcode::i32_const:
    case Opcode::i64_const:
    case Opcode::ref_func: return instruction.immediate;
    case Opcode::ref_null: return no_function;
    default: throw Malformed("a constant is not an integer or a function");
  }
}

std::pair<std::uint32_t, std::optional<std::uint32_t>> limits(ByteReader& reader) {
  const std::uint8_t flags = reader.byte();
  require(flags <= 1, "it uses shared or 64-bit memory");
  const std::uint32_t initial = reader.leb128_32();
  if (flags == 0) return {initial, std::nullopt};
  return {initial, reader.leb128_32()};
}

// The low bit of a segment's flags makes it passive; with it clear, the next names a target.
std::optional<std::uint32_t> segment_position(ByteReader& reader, std::uint32_t flags) {
  if ((flags & 1) != 0) return std::nullopt;
  if ((flags & 2) != 0) require(reader.leb128() == 0, "it uses a second table or memory");
  return static_cast<std::uint32_t>(constant(reader));
}

void read_element(Module& module, ByteReader& reader) {
  const std::uint32_t flags = reader.leb128_32();
  auto& segment = module.elements.emplace_back();
  segment.position = segment_position(reader, flags);
  if ((flags & 3) != 0) reader.byte();
  for_each_item(reader, [&] {
    const std::uint64_t function = (flags & 4) != 0 ? constant(reader) : reader.leb128_32();
    require(function == no_function || function < module.function_types.size(),
            "a table holds a function that does not exist");
    segment.contents.push_back(static_cast<std::uint32_t>(function));
  });
  const bool only_declared = (flags & 3) == 3;
  if (only_declared) segment.contents.clear();
}

void add_function(Module& module, ByteReader& reader) {
  module.function_types.push_back(reader.leb128_32());
  require(module.function_types.back() < module.types.size(), "a function has no type");
}

void read_item(Module& module, SectionId section, ByteReader& reader) {
  switch (section) {
    case SectionId::type: {
      require(reader.byte() == 0x60, "a type is not a function's");
      FunctionType& type = module.types.emplace_back();
      type.parameters = reader.sized();
      type.results = reader.sized();
      return require(type.results.size() <= 1, "it uses multi-value results");
    }
    case SectionId::import: {
      Import& import = module.imports.emplace_back();
      import.module = reader.sized();
      import.name = reader.sized();
      require(reader.byte() == 0, "it imports something other than a function");
      return add_function(module, reader);
    }
    case SectionId::function: return add_function(module, reader);
    case SectionId::table:
      reader.byte();
      module.table_size = limits(reader).first;
      return require(module.table_size <= max_table_size, "its table is too large");
    case SectionId::memory: {
      const auto [initial, maximum] = limits(reader);
      require(!module.has_memory, "it has two memories");
      module.has_memory = true;
      module.initial_pages = initial;
      module.maximum_pages = std::min(maximum.value_or(max_pages), max_pages);
      return require(initial <= module.maximum_pages, "its memory is too large");
    }
    case SectionId::global: reader.take(2); return module.globals.push_back(constant(reader));
    case SectionId::exports: {
      Export& entry = module.exports.emplace_back();
      entry.name = reader.sized();
      const bool is_function = reader.byte() == 0;
      const std::uint32_t index = reader.leb128_32();
      if (!is_function) return;
      entry.function = index;
      return require(index < module.function_types.size(), "an export has no function");
    }
    case SectionId::element: return read_element(module, reader);
    case SectionId::code: {
      const std::size_t size = reader.sized().size();
      const auto end = static_cast<std::uint32_t>(reader.position());
      return module.bodies.push_back({end - static_cast<std::uint32_t>(size), end});
    }
    case SectionId::data: {
      auto& segment = module.data.emplace_back();
      segment.position = segment_position(reader, reader.leb128_32());
      segment.contents = reader.sized();
      return;
    }
    default: throw Malformed("it has a kind of section that Soroban does not accept");
  }
}

Section read_section(ByteReader& reader) {
  Section section;
  section.start = reader.position();
  section.id = static_cast<SectionId>(reader.byte());
  ByteReader contents(reader.sized());
  section.end = reader.position();
  if (section.id == SectionId::custom) section.name = contents.sized();
  section.payload = section.end - contents.rest().size();
  return section;
}

}  // namespace

ByteView Module::payload(const Section& section) const {
  return ByteView(bytes).substr(section.payload, section.end - section.payload);
}

ByteView Module::code() const {
  const auto found = std::ranges::find(sections, SectionId::code, &Section::id);
  return found == sections.end() ? ByteView() : payload(*found);
}

Bytes Module::custom(std::string_view name) const {
  Bytes contents;
  for (const Section& section : sections) {
    if (section.id == SectionId::custom && section.name == name) contents += payload(section);
  }
  return contents;
}

std::vector<std::uint32_t> Module::own_functions() const {
  std::vector<std::uint32_t> functions(bodies.size());
  std::iota(functions.begin(), functions.end(), imports.size());
  return functions;
}

const Body& Module::body_of(std::uint32_t function) const {
  return bodies.at(function - imports.size());
}

std::optional<std::uint32_t> Module::exported(std::string_view name) const {
  const auto found = std::ranges::find(exports, name, &Export::name);
  if (found == exports.end() || found->function == no_function) return std::nullopt;
  return found->function;
}

std::set<std::string> Module::contract_functions() const {
  std::set<std::string> names;
  for (const Export& entry : exports) {
    if (entry.function != no_function && entry.name != "_") names.insert(entry.name);
  }
  return names;
}

// Stripping removes the producers, but not the export that rustc asks its linker for.
bool is_from_rust(const Module& module) {
  return module.custom("contractmetav0").find("rsver") != Bytes::npos ||
         module.custom("producers").find("rustc") != Bytes::npos ||
         std::ranges::count(module.exports, "__data_end", &Export::name) > 0;
}

bool looks_like_wasm(ByteView bytes) { return bytes.starts_with(header); }

Module decode(Bytes bytes) {
  require(looks_like_wasm(bytes), "it does not start as a Wasm module does");
  Module module;
  module.bytes = std::move(bytes);
  ByteReader reader(module.bytes, header.size());
  SectionId last = SectionId::custom;
  while (!reader.done()) {
    const Section& section = module.sections.emplace_back(read_section(reader));
    if (section.id == SectionId::custom || section.id == SectionId::data_count) continue;
    require(section.id > last, "its sections are out of order");
    require(section.id != SectionId::start, "it has a start function");
    last = section.id;
    ByteReader items(module.payload(section));
    for_each_item(items, [&] { read_item(module, section.id, items); });
    require(items.done(), "a section is longer than what it holds");
  }
  require(module.imports.size() + module.bodies.size() == module.function_types.size(),
          "its functions and their bodies differ in number");
  return module;
}

std::map<std::uint32_t, std::string> function_names(const Module& module) {
  constexpr std::uint8_t functions = 1;
  const Bytes section = module.custom("name");
  std::map<std::uint32_t, std::string> names;
  try {
    for (ByteReader reader(section); !reader.done();) {
      const std::uint8_t kind = reader.byte();
      ByteReader items(reader.sized());
      if (kind != functions) continue;
      for_each_item(items, [&] {
        const std::uint32_t function = items.leb128_32();
        names.emplace(function, items.sized());
      });
    }
  } catch (const Malformed&) {
    // The host ignores this section, so a broken one costs only the names after the break.
    return names;
  }
  return names;
}

}  // namespace soroprof::wasm
