// A file is the debug build with one more custom section. docs/formats.md describes it.
#include "engine/symbols/symbol_store.h"

#include "base/byte_reader.h"
#include "base/crypto.h"
#include "engine/wasm/custom_sections.h"

namespace soroprof {
namespace {

constexpr std::string_view section_name = "soroprof.symbols";
constexpr std::string_view imported_name = "soroprof.imported";
constexpr std::uint64_t store_version = 1;

}  // namespace

Path SymbolStore::file_for(const wasm::Module& deployed) const {
  return folder_ / (to_hex(sha256(deployed.code())) + ".wasm");
}

void SymbolStore::add(const wasm::Module& deployed, const StoredSymbols& symbols) const {
  Bytes section = leb128(store_version) + sha256(deployed.code()) + leb128(symbols.origins ? 1 : 0);
  for (const auto& [offset, origin] : symbols.origins.value_or(Origins()))
    section += leb128(offset) + leb128(origin);
  std::filesystem::create_directories(folder_);
  write_file(file_for(deployed),
             symbols.debug_build.bytes + wasm::custom_section(section_name, section));
}

void SymbolStore::add_imported(const StoredSymbols& symbols) const {
  const Path file = folder_ / (to_hex(symbols.code_hash) + ".wasm");
  try {
    if (std::filesystem::exists(file) && !parse_stored_symbols(read_file(file)).imported) return;
  } catch (const Malformed&) {
    std::filesystem::remove(file);
  }
  std::filesystem::create_directories(folder_);
  write_file(file, wasm::with_section(symbols.debug_build, imported_name, "1"));
}

std::vector<Path> SymbolStore::files() const {
  std::error_code ignored;
  std::vector<Path> all =
      std::filesystem::is_directory(folder_, ignored) ? files_under(folder_) : std::vector<Path>();
  std::erase_if(all, [](const Path& file) { return file.extension() != ".wasm"; });
  return all;
}

std::optional<StoredSymbols> SymbolStore::find(const wasm::Module& deployed) const {
  const Path file = file_for(deployed);
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) return std::nullopt;
  StoredSymbols symbols = parse_stored_symbols(read_file(file));
  if (symbols.code_hash != sha256(deployed.code())) throw Malformed("it is for other code");
  return symbols;
}

StoredSymbols parse_stored_symbols(Bytes file) {
  StoredSymbols symbols{wasm::decode(std::move(file))};
  symbols.imported = !symbols.debug_build.custom(imported_name).empty();
  const Bytes section = symbols.debug_build.custom(section_name);
  ByteReader reader(section);
  if (reader.leb128() != store_version) throw Malformed("it is from a newer soroprof");
  symbols.code_hash = reader.take(hash_size);
  if (reader.leb128() == 0) {
    if (sha256(symbols.debug_build.code()) != symbols.code_hash)
      throw Malformed("it is for other code");
    return symbols;
  }
  for (symbols.origins.emplace(); !reader.done();) {
    const std::uint32_t offset = reader.leb128_32();
    (*symbols.origins)[offset] = reader.leb128_32();
  }
  return symbols;
}

}  // namespace soroprof
