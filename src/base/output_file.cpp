#include "base/output_file.h"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "base/compression.h"
#include "base/json.h"
#include "base/text.h"

namespace soroprof {
namespace {

struct KeptFile {
  std::string_view kind;  // As a message calls it.
  std::uint64_t version = 0;
};

using KindsBy = std::pair<std::string_view, std::string_view>;

constexpr KindsBy kinds_by_ending[] = {
    {".toml", "a TOML file"}, {".rs", "Rust source"}, {".lock", "a lock file"}, {".xdr", "XDR"}};
constexpr KindsBy kinds_by_start[] = {{{"\0asm", 4}, "a Wasm module"},
                                      {"SQLite format 3", "a database"},
                                      {"soroprof-baseline\t", "a baseline"}};
constexpr KindsBy kinds_by_format[] = {{"soroprof-trace", "a trace"},
                                       {"soroprof-symbols", "a bundle of symbols"},
                                       {"soroprof-settings", "a file of settings"}};

// Says which kind of file worth keeping this is. A report or a picture is none, since a command can
// make it again.
std::optional<KeptFile> kept_file_in(Bytes bytes) try {
  const std::string text = as_utf8(decompressed(std::move(bytes)));
  for (const auto& [start, kind] : kinds_by_start) {
    if (text.starts_with(start)) return KeptFile{kind};
  }
  if (!trimmed(text).starts_with('{')) return std::nullopt;
  const Json json = parse_json(text);
  if (json.contains("ledger_entries")) return KeptFile{"a ledger snapshot"};
  for (const auto& [format, kind] : kinds_by_format) {
    if (optional_field(json, "format") == std::string(format))
      return KeptFile{kind, to_unsigned(field(json, "version"))};
  }
  return std::nullopt;
} catch (const Malformed&) {
  return std::nullopt;
} catch (const Json::exception&) {
  return std::nullopt;
}

// This avoids read_file, which would record the file as an input of the command.
std::optional<KeptFile> kept_file_at(const Path& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  if (const auto kept = kept_file_in(std::move(contents).str())) return kept;
  for (const auto& [ending, kind] : kinds_by_ending) {
    if (std::filesystem::canonical(path).extension() == ending) return KeptFile{kind};
  }
  return std::nullopt;
}

void require_replaceable(const Path& path, ByteView bytes) {
  const auto refusal = [&](std::string_view reason) {
    return Error(fmt::format("{} was not written, because {}", path.string(), reason),
                 "Give the output another name, or move that file away first.");
  };
  if (was_read(path)) throw refusal("it is an input of this command");
  const std::optional<KeptFile> old = kept_file_at(path);
  if (!old) return;
  const KeptFile now = kept_file_in(Bytes(bytes)).value_or(KeptFile());
  if (now.kind != old->kind) throw refusal(fmt::format("it holds {}", old->kind));
  if (now.version < old->version)
    throw refusal(
        fmt::format("it holds {} of version {}, from a later soroprof", old->kind, old->version));
}

}  // namespace

void write_output(const Path& path, ByteView bytes) {
  if (path != "-" && is_file(path)) require_replaceable(path, bytes);
  write_file(path, bytes);
}

bool is_same_file(const Path& one, const Path& other) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (is_present(one) || is_present(other)) return fs::equivalent(one, other, ignored);
  return fs::weakly_canonical(fs::absolute(one, ignored), ignored) ==
         fs::weakly_canonical(fs::absolute(other, ignored), ignored);
}

}  // namespace soroprof
