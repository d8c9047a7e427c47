#include "engine/symbols/symbol_bundle.h"

#include "base/compression.h"
#include "base/json.h"
#include "base/lists.h"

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

}  // namespace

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
