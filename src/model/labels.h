// The words that every output uses for contracts, keys, files and frames. Within one profile, two
// things that differ never read the same.
#pragma once

#include <map>
#include <set>

#include "model/frame.h"
#include "model/storage_key.h"

namespace soroprof {

// By address. Until a call has run, a Wasm's hash can stand for every contract that runs it.
using ContractNames = std::map<std::string, std::string>;

struct ContractLabel {
  std::string name;       // Its alias, asset or crate, or else its short address.
  std::string qualifier;  // Its address, if another contract has that name too.

  [[nodiscard]] std::string text() const {
    return qualifier.empty() ? name : name + " (" + qualifier + ")";
  }
  auto operator<=>(const ContractLabel&) const = default;
};
using ContractLabels = std::map<std::string, ContractLabel>;  // By address.

ContractLabels label_contracts(const std::set<std::string>& addresses, const ContractNames& names);

struct Labels {
  ContractLabels contracts;
  std::map<StorageKey, std::string> keys;
  std::map<SourceFile, std::string> files;  // Only those whose path is another's too.
  std::set<std::string> upgraded;           // The contracts that ran more than one Wasm.

  [[nodiscard]] ContractLabel contract_label(const std::string& address) const;
  [[nodiscard]] std::string contract(const std::string& address) const {
    return contract_label(address).text();
  }

  // "persistent Balance(GDQP…4W37)". Its title goes on with " of token".
  [[nodiscard]] std::string key(const StorageKey& key) const;
  [[nodiscard]] std::string title(const StorageKey& key) const;
  // A frame's key, which says whose it is if it is another contract's.
  [[nodiscard]] std::string key(const Frame& frame) const;
  // Flamegraphs give a host call's key a frame of its own, with this name. Otherwise it is empty.
  [[nodiscard]] std::string key_frame(const Frame& frame) const;

  // "token::transfer". The title of a nameless function adds what it wraps: `wasm_func[12]
  // (vec_new)`.
  [[nodiscard]] std::string name(const Frame& frame) const;
  [[nodiscard]] std::string title(const Frame& frame) const;

  // "src/lib.rs:12", without the line if that is 0.
  [[nodiscard]] std::string place(const SourceFile& file, std::uint32_t line = 0) const;
  [[nodiscard]] std::string definition(const Frame& frame) const {
    return place(frame.file, frame.line);
  }
};

}  // namespace soroprof
