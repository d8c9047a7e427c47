#include "monitor/store/code.h"

#include <algorithm>

#include "base/archive.h"
#include "base/compression.h"
#include "base/crypto.h"
#include "engine/symbols/table_fields.h"
#include "formats/trace/fields.h"
#include "formats/trace/labelled_frames.h"
#include "monitor/store/packing.h"
#include "monitor/store/schema.h"
#include "monitor/trends/function_traffic.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

// Symbols and traces are stored as JSON with the fields of a trace file, so that a new field
// follows that format's rules for versions.
Bytes packed_json(const Json& json) { return zstd(pack(to_text(json))); }

template <typename Read>
auto reading_json(ByteView bytes, Read read) {
  return decoding([&] { return read(parse_json(unpack<std::string>(unzstd(bytes)))); },
                  [](const std::string& reason) { return Malformed(reason); });
}

std::uint64_t naming_of(const SymbolTable& table) {
  const auto is_path = [](const auto& it) { return it.second.find("::") != std::string::npos; };
  if (table.has_lines()) return index_of(Naming::lines);
  return index_of(std::ranges::any_of(table.names, is_path) ? Naming::names : Naming::exports);
}

void update_symbols(Database& database, const std::string& hash, const SymbolTable& table) {
  database.execute(
      "UPDATE code SET crate = ?, naming = ?, symbols = ? WHERE hash = ?",
      {table.crate, naming_of(table), SqlBlob{packed_json(ArchiveWriter::write(table))}, hash});
}

Bytes stored_wasm(Database& database, const std::string& hash) {
  const auto found = database.column("SELECT wasm FROM code WHERE hash = ?", {hash});
  if (found.empty()) throw Malformed("the store lacks the Wasm " + hash);
  return unzstd(found[0]);
}

bool holds_code(const LedgerEntry& entry) {
  return xdr::is_code(entry.key) && !entry.entry.empty();
}

}  // namespace

void store_code(Database& database, const CallInput& input) {
  const Invocation& invocation = input.invocation;
  for (const LedgerEntry& entry : invocation.footprint) {
    if (!holds_code(entry)) continue;
    const std::string hash = to_hex(xdr::hash_in(entry.key));
    const auto naming = database.find_number("SELECT naming FROM code WHERE hash = ?", {hash});
    if (!naming) {
      const Bytes wasm = xdr::wasm_of(entry.entry);
      // Code is shared by its hash, so an edited trace must not supply other code under that hash.
      if (to_hex(sha256(wasm)) != hash) throw Malformed("some code does not have its own hash");
      database.insert(
          "code (hash, protocol, crate, naming, symbols, wasm)",
          {{hash, invocation.ledger.protocol, std::string(), 0,
            SqlBlob{packed_json(ArchiveWriter::write(SymbolTable()))}, SqlBlob{zstd(wasm)}}});
    }
    const auto table = input.symbols.find(hash);
    if (table != input.symbols.end() && (!naming || naming_of(table->second) > *naming))
      update_symbols(database, hash, table->second);
  }
}

void store_names(Database& database, const ContractNames& names) {
  database.insert("contracts (address, name)", mapped(names, [](const auto& it) {
                    return SqlValues{it.first, it.second};
                  }));
}

void rename_contracts(Database& database, const ContractNames& names) {
  change_store(database, [&] {
    for (const auto& [address, name] : names)
      database.execute("DELETE FROM contracts WHERE address = ?", {address});
    store_names(database, names);
  });
}

std::size_t add_late_symbols(Database& database, const FindSymbols& find, bool of_all) {
  struct Code {
    std::string hash;
    std::uint32_t protocol = 0;
    bool has_lines = false;
  };
  std::vector<Code> all;
  database.transaction(DatabaseAccess::read, [&] {
    database.run("SELECT hash, protocol, naming FROM code", {}, [&](const SqlRow& row) {
      all.push_back({std::string(row.bytes(0)), static_cast<std::uint32_t>(row.id(1)),
                     static_cast<Naming>(row.id(2)) == Naming::lines});
    });
  });
  std::size_t added = 0;
  for (const Code& code : all) {
    if (code.has_lines && !of_all) continue;
    const SymbolTable& table = find(stored_wasm(database, code.hash), code.protocol);
    if (code.has_lines || !table.has_lines()) continue;
    change_store(database, [&] { update_symbols(database, code.hash, table); });
    ++added;
  }
  return added;
}

std::optional<SymbolTable> stored_symbols(Database& database, const std::string& wasm_hash) {
  std::optional<SymbolTable> table;
  database.run("SELECT symbols FROM code WHERE hash = ?", {wasm_hash}, [&](const SqlRow& row) {
    reading_json(row.bytes(0), [&](const Json& json) { ArchiveReader::read(json, table); });
    check_symbols(table.value());
  });
  return table;
}

Bytes pack_trace(const CallInput& input) {
  Invocation invocation = input.invocation;
  std::map<std::size_t, std::size_t> cuts;  // Where each entry's Wasm was.
  for (std::size_t i = 0; i < invocation.footprint.size(); ++i) {
    if (!holds_code(invocation.footprint[i])) continue;
    Bytes& entry = invocation.footprint[i].entry.edit();
    const Bytes wasm = xdr::wasm_of(entry);
    entry.erase(cuts[i] = entry.rfind(wasm), wasm.size());
  }
  return packed_json({{"invocation", ArchiveWriter::write(invocation)},
                      {"cuts", ArchiveWriter::write(cuts)},
                      {"envelope", to_base64(input.envelope)},
                      {"chain", ArchiveWriter::write(input.chain)},
                      {"guessed", ArchiveWriter::write(input.guessed)},
                      {"missing", mapped(input.missing, to_base64)},
                      {"notes", ArchiveWriter::write(input.notes)}});
}

std::optional<CallInput> stored_trace(Database& database, std::int64_t id, const RunInfo& report) {
  const auto found = database.column("SELECT data FROM traces WHERE id = ?", {id});
  if (found.empty()) return std::nullopt;
  CallInput input{.name = report.name,
                  .transaction = report.transaction,
                  .network = report.network,
                  .default_settings = report.default_settings};
  std::map<std::size_t, std::size_t> cuts;
  reading_json(found[0], [&](const Json& json) {
    ArchiveReader::read(field(json, "invocation"), input.invocation);
    ArchiveReader::read(field(json, "cuts"), cuts);
    ArchiveReader::read(field(json, "chain"), input.chain);
    input.envelope = base64_bytes(field(json, "envelope"));
    // Earlier releases kept these three only as the report's text.
    if (!json.contains("guessed")) return read_input_from_report(input, report);
    ArchiveReader::read(field(json, "guessed"), input.guessed);
    ArchiveReader::read(field(json, "notes"), input.notes);
    input.missing = mapped(field(json, "missing"), base64_bytes);
  });
  for (const auto& [index, position] : cuts) {
    LedgerEntry& entry = input.invocation.footprint.at(index);
    entry.entry.edit().insert(position, stored_wasm(database, to_hex(xdr::hash_in(entry.key))));
  }
  return input;
}

}  // namespace soroprof
