#include "ledger/view/wasm_folder.h"

#include <utility>

#include "base/crypto.h"
#include "base/error.h"
#include "base/text.h"
#include "engine/host/recording.h"

namespace soroprof {
namespace {

constexpr std::string_view suffix = ".wasm";
constexpr std::size_t most_entries_kept = 256;

bool has_suffix(std::string_view name) {
  return name.size() > suffix.size() &&
         lowercase(name.substr(name.size() - suffix.size())) == suffix;
}

std::optional<Bytes> hash_in_name(std::string_view name) {
  if (has_suffix(name)) name.remove_suffix(suffix.size());
  return name.size() == 2 * hash_size ? from_hex(name) : std::nullopt;
}

std::optional<Bytes> read_with_hash(const Path& file, ByteView hash) {
  if (!is_file(file)) return std::nullopt;
  Bytes wasm = read_file(file);
  return sha256(wasm) == hash ? std::optional(std::move(wasm)) : std::nullopt;
}

}  // namespace

WasmFolder::WasmFolder(Path folder)
    : folder_(std::move(folder)), entries_(most_entries_kept * (4 + hash_size)) {
  if (!is_folder(folder_))
    throw Error(folder_.string() + " is not a folder",
                "Give --wasm-dir the folder that holds the .wasm files.");
}

std::optional<Bytes> WasmFolder::find(ByteView hash) {
  if (auto wasm = read_with_hash(folder_ / to_hex(hash).append(suffix), hash)) return wasm;
  if (!files_) {
    files_ = files_under(
        folder_, [](std::string_view name) { return has_suffix(name) || hash_in_name(name); });
    for (const Path& file : *files_) {
      if (auto claimed = hash_in_name(file.filename().string()))
        by_hash_.emplace(std::move(*claimed), file);
    }
  }
  if (auto wasm = find_listed(hash); wasm || std::exchange(hashed_all_, true)) return wasm;
  for (const Path& file : *files_) by_hash_[sha256(read_file(file))] = file;
  return find_listed(hash);
}

std::optional<Bytes> WasmFolder::find_listed(ByteView hash) const {
  const auto found = by_hash_.find(Bytes(hash));
  return found == by_hash_.end() ? std::nullopt : read_with_hash(found->second, hash);
}

std::shared_ptr<const CodeEntries> WasmFolder::entries_for(std::uint32_t protocol, ByteView hash) {
  return entries_.get(big_endian32(protocol).append(hash), [&]() -> std::shared_ptr<CodeEntries> {
    const auto wasm = find(hash);
    if (!wasm) return nullptr;
    try {
      return std::make_shared<CodeEntries>(
          CodeEntries{make_code_entry(protocol, *wasm), make_code_entry(protocol, *wasm, false)});
    } catch (const Malformed&) {
      return nullptr;
    }
  });
}

std::vector<Path> WasmFolder::files_not_named_by_hash() const {
  return files_under(folder_, [](std::string_view name) {
    return has_suffix(name) && name.size() != 2 * hash_size + suffix.size();
  });
}

}  // namespace soroprof
