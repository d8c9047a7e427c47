// A file is the debug build with one more custom section. docs/formats.md describes it.
#include "engine/symbols/symbol_store.h"

#include "base/byte_reader.h"
#include "base/compression.h"
#include "base/crypto.h"
#include "base/json.h"
#include "base/lists.h"
#include "engine/wasm/edit.h"

namespace soroprof {
namespace {

constexpr const char* format_name = "soroprof-symbols";
constexpr std::uint64_t bundle_version = 1;

std::vector<StoredSymbols> read_bundle(const Path& file) {
  const Json bundle = parse_json(decompressed(read_file(file)));
  if (optional_field(bundle, "format") != format_name)
    throw Malformed("it is some other kind of file");
  if (to_unsigned(field(bundle, "version")) != bundle_version)
    throw Malformed("it is from a newer soroprof");
  return mapped(field(bundle, "symbols"),
                [&](const Json& item) { return parse_stored_symbols(base64_bytes(item)); });
}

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
  std::vector<Path> all = is_folder(folder_) ? files_under(folder_) : std::vector<Path>();
  std::erase_if(all, [](const Path& file) { return file.extension() != ".wasm"; });
  return all;
}

std::optional<StoredSymbols> SymbolStore::find(const wasm::Module& deployed) const {
  const Path file = file_for(deployed);
  if (!is_present(file)) return std::nullopt;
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

Bytes make_bundle(const std::vector<Bytes>& store_files) {
  Json symbols = mapped(store_files, to_base64);
  return gzip(to_text(
      {{"format", format_name}, {"version", bundle_version}, {"symbols", std::move(symbols)}}));
}

std::size_t import_bundle(const Path& file, const SymbolStore& store) {
  const auto all = decoding([&] { return read_bundle(file); },
                            [&](const std::string& reason) {
                              return Error(file.string() + " is not a bundle of symbols: " + reason,
                                           "Give a file that `soroprof symbols export` wrote.");
                            });
  for (const StoredSymbols& symbols : all) store.add_imported(symbols);
  return all.size();
}

}  // namespace soroprof
