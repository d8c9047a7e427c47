// A decoded Wasm module, of the integer-only kind that Soroban accepts.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/bytes.h"

namespace soroprof::wasm {

inline constexpr std::uint64_t page_size = 65536;
inline constexpr std::uint32_t max_pages = 65536;
inline constexpr std::uint32_t no_function = UINT32_MAX;

enum class SectionId : std::uint8_t {
  custom,
  type,
  import,
  function,
  table,
  memory,
  global,
  exports,
  start,
  element,
  code,
  data,
  data_count,
};

struct Section {
  SectionId id = SectionId::custom;
  std::string name;  // Of a custom section.
  // Positions in the module's bytes. A custom section's payload follows its name.
  std::size_t start = 0;
  std::size_t payload = 0;
  std::size_t end = 0;
};

struct FunctionType {
  Bytes parameters;  // One byte for each value type.
  Bytes results;
  bool operator==(const FunctionType&) const = default;
};

struct Import {
  std::string module;
  std::string name;
};

// Offsets into the code section's payload, which is how DWARF gives addresses.
struct Body {
  std::uint32_t start = 0;
  std::uint32_t end = 0;
};

struct Export {
  std::string name;
  std::uint32_t function = no_function;  // no_function for a memory, a table or a global.
};

template <typename Contents>
struct Segment {
  std::optional<std::uint32_t> position;  // Where instantiation copies it, if it is active.
  Contents contents;
};

struct Module {
  Bytes bytes;
  std::vector<Section> sections;
  std::vector<FunctionType> types;
  std::vector<Import> imports;                // They take the first function indices.
  std::vector<std::uint32_t> function_types;  // By function index.
  std::vector<Body> bodies;
  std::uint32_t table_size = 0;
  bool has_memory = false;
  std::uint32_t initial_pages = 0;
  std::uint32_t maximum_pages = max_pages;
  std::vector<std::uint64_t> globals;
  std::vector<Export> exports;
  std::vector<Segment<std::vector<std::uint32_t>>> elements;
  std::vector<Segment<Bytes>> data;

  [[nodiscard]] ByteView payload(const Section& section) const;
  [[nodiscard]] ByteView code() const;
  // All sections of that name, end to end.
  [[nodiscard]] Bytes custom(std::string_view name) const;
  [[nodiscard]] bool is_import(std::uint32_t function) const { return function < imports.size(); }
  // The indices of those that are not imports.
  [[nodiscard]] std::vector<std::uint32_t> own_functions() const;
  [[nodiscard]] const FunctionType& type_of(std::uint32_t function) const {
    return types[function_types.at(function)];
  }
  [[nodiscard]] const Body& body_of(std::uint32_t function) const;
  [[nodiscard]] std::optional<std::uint32_t> exported(std::string_view name) const;
  // The names of its exported functions, but for the `_` that the SDK adds for the linker's sake.
  [[nodiscard]] std::set<std::string> contract_functions() const;
};

// Whether soroban-sdk or rustc has left its mark, so that advice on Cargo applies.
bool is_from_rust(const Module& module);

bool looks_like_wasm(ByteView bytes);

// Checks all that the interpreter relies on, but not types: the host has validated what it ran.
// Throws Malformed.
Module decode(Bytes bytes);

// The name section's function names, as far as they can be read.
std::map<std::uint32_t, std::string> function_names(const Module& module);

}  // namespace soroprof::wasm
