#include "ledger/wasm_folder.h"

#include <utility>

#include "base/crypto.h"
#include "base/text.h"

namespace soroprof {

WasmFolder::WasmFolder(const Path& folder) {
  for (Path& file : files_under(folder)) {
    const auto claimed = from_hex(file.stem().string());
    const bool named_by_hash = claimed && claimed->size() == hash_size;
    const bool is_wasm =
        file.has_extension() ? lowercase(file.extension().string()) == ".wasm" : named_by_hash;
    if (!is_wasm) continue;
    if (named_by_hash) by_hash_.emplace(*claimed, file);
    files_.push_back(std::move(file));
  }
}

std::optional<Bytes> WasmFolder::find(ByteView hash) {
  if (const auto found = by_hash_.find(Bytes(hash)); found != by_hash_.end()) {
    Bytes wasm = read_file(found->second);
    if (sha256(wasm) == hash) return wasm;
  }
  if (std::exchange(hashed_all_, true)) return std::nullopt;
  for (const Path& file : files_) by_hash_[sha256(read_file(file))] = file;
  return find(hash);
}

}  // namespace soroprof
