// A file is the debug build with one more custom section. docs/files.md describes it.
#include "engine/symbols/symbol_store.h"

#include <fmt/format.h>

#include "base/archive.h"
#include "base/byte_reader.h"
#include "base/compression.h"
#include "base/crypto.h"
#include "base/folder_bound.h"
#include "base/json.h"
#include "base/lists.h"
#include "engine/symbols/debug_build.h"
#include "engine/symbols/local_paths.h"
#include "engine/symbols/table_fields.h"
#include "engine/wasm/edit.h"

namespace soroprof {
namespace {

constexpr const char* format_name = "soroprof-symbols";
constexpr std::uint64_t bundle_version = 2;

constexpr std::string_view section_name = "soroprof.symbols";
constexpr std::string_view imported_name = "soroprof.imported";
constexpr std::string_view table_name = "soroprof.table";
constexpr std::uint64_t version_with_dwarf = 1;
constexpr std::uint64_t version_with_table = 2;

struct LaterVersion : Malformed {
  LaterVersion() : Malformed("it is from a newer soroprof") {}
};

std::vector<StoredSymbols> read_bundle(const Path& file) {
  const Json bundle = parse_json(decompressed(read_file(file)));
  if (optional_field(bundle, "format") != format_name)
    throw Malformed("it is some other kind of file");
  if (to_unsigned(field(bundle, "version")) > bundle_version) throw LaterVersion();
  return mapped(field(bundle, "symbols"),
                [&](const Json& item) { return parse_stored_symbols(base64_bytes(item)); });
}

Path name_for(ByteView code_hash) { return to_hex(code_hash) + ".wasm"; }

Bytes symbols_section(std::uint64_t version, const Bytes& code_hash,
                      const std::optional<Origins>& origins) {
  Bytes section = leb128(version) + code_hash + leb128(origins ? 1 : 0);
  for (const auto& [offset, origin] : origins.value_or(Origins()))
    section += leb128(offset) + leb128(origin);
  return wasm::custom_section(section_name, section);
}

// DWARF names the folders of the machine that built it, and so can the messages in a module's data.
// Only the code is needed to move the lines onto what was deployed.
Bytes exported(const StoredSymbols& symbols) {
  using enum wasm::SectionId;
  const Bytes file = wasm::without(symbols.debug_build, [](const wasm::Section& section) {
    return section.id == custom || section.id == data || section.id == data_count;
  });
  const Json lines = ArchiveWriter::write(without_local_paths(symbols.table()));
  return file + wasm::custom_section(table_name, to_text(lines)) +
         symbols_section(version_with_table, symbols.code_hash, symbols.origins);
}

SymbolTable table_in(const wasm::Module& file) {
  SymbolTable table;
  decoding([&] { ArchiveReader::read(parse_json(file.custom(table_name)), table); },
           [](const std::string& reason) { return Malformed(reason); });
  check_symbols(table);
  return table;
}

enum class Holding : std::uint8_t { nothing, imported, built_here, later_version };

// A damaged file holds nothing.
Holding holding_of(const Path& file) {
  if (!is_present(file)) return Holding::nothing;
  try {
    return parse_stored_symbols(read_file(file)).imported ? Holding::imported : Holding::built_here;
  } catch (const LaterVersion&) {
    return Holding::later_version;
  } catch (const Malformed&) {
    return Holding::nothing;
  }
}

}  // namespace

SymbolTable StoredSymbols::table() const {
  return exported_table ? *exported_table : symbols_of_debug_build(debug_build);
}

Path SymbolStore::file_for(const wasm::Module& deployed) const {
  const Path name = name_for(sha256(deployed.code()));
  return (is_present(recent_folder() / name) ? recent_folder() : folder_) / name;
}

void SymbolStore::add(const wasm::Module& deployed, const StoredSymbols& symbols) const {
  const Bytes hash = sha256(deployed.code());
  const Bytes file =
      symbols.debug_build.bytes + symbols_section(version_with_dwarf, hash, symbols.origins);
  std::filesystem::create_directories(recent_folder());
  trim_folder(recent_folder(),
              max_recent_bytes_ - std::min<std::uint64_t>(max_recent_bytes_, file.size()));
  write_file(recent_folder() / name_for(hash), file);
}

Path SymbolStore::keep(const wasm::Module& deployed) const {
  const Path name = name_for(sha256(deployed.code()));
  if (holding_of(folder_ / name) == Holding::later_version) return file_for(deployed);
  std::error_code failure;
  std::filesystem::rename(recent_folder() / name, folder_ / name, failure);
  // The move also fails if they were kept already, perhaps just now by another process. That is
  // fine.
  if (failure && (is_present(recent_folder() / name) || !is_present(folder_ / name)))
    throw SystemError(
        fmt::format("symbols cannot be kept in {}: {}", folder_.string(), failure.message()),
        "Make that folder writable, or name another in SOROPROF_DATA.");
  return folder_ / name;
}

void SymbolStore::add_imported(const StoredSymbols& symbols) const {
  const Path file = folder_ / name_for(symbols.code_hash);
  const Holding holding = holding_of(file);
  if (holding == Holding::built_here || holding == Holding::later_version) return;
  std::filesystem::create_directories(folder_);
  write_file(file, wasm::with_section(symbols.debug_build, imported_name, "1"));
}

std::vector<Path> SymbolStore::files() const {
  std::vector<Path> all = is_folder(folder_) ? files_under(folder_) : std::vector<Path>();
  std::erase_if(all, [&](const Path& file) {
    const Path kept = folder_ / file.filename();
    return file.extension() != ".wasm" || (file != kept && is_present(kept));
  });
  return all;
}

std::optional<StoredSymbols> SymbolStore::find(const wasm::Module& deployed) const {
  const Path file = file_for(deployed);
  if (!is_present(file)) return std::nullopt;
  if (file.parent_path() == recent_folder()) mark_as_used(file);
  StoredSymbols symbols = parse_stored_symbols(read_file(file));
  if (symbols.code_hash != sha256(deployed.code())) throw Malformed("it is for other code");
  return symbols;
}

StoredSymbols parse_stored_symbols(Bytes file) {
  StoredSymbols symbols{wasm::decode(std::move(file))};
  symbols.imported = !symbols.debug_build.custom(imported_name).empty();
  const Bytes section = symbols.debug_build.custom(section_name);
  ByteReader reader(section);
  const std::uint64_t version = reader.leb128();
  if (version > version_with_table) throw LaterVersion();
  if (version == version_with_table) symbols.exported_table = table_in(symbols.debug_build);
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

Bytes make_bundle(const std::vector<StoredSymbols>& builds) {
  Json symbols = mapped(builds, [](const StoredSymbols& stored) {
    try {
      return to_base64(exported(stored));
    } catch (const UnusableDwarf& failure) {
      throw Error(fmt::format("the symbols {} cannot be exported: {}", to_hex(stored.code_hash),
                              failure.what()),
                  "Build that code again, or choose the others with --wasm.");
    }
  });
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
