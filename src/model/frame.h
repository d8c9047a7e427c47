// One kind of thing that a call spends on: a phase, a contract, a function or a host call.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "model/storage_key.h"

namespace soroprof {

enum class FrameKind : std::uint8_t { phase, contract, wasm, inlined, host };
inline constexpr std::array frame_kind_names = {"phase", "contract", "wasm", "inlined", "host"};

enum class Category : std::uint8_t {
  guest,
  storage,
  crypto,
  auth,
  objects,
  events,
  calls,
  context,  // Host calls that read the ledger's number, time and the like.
  entries,  // Decoding and encoding ledger entries.
  vm,
  linear_memory,
  setup,
  unknown,  // What was not replayed, or could not be placed.
};
inline constexpr std::array category_names = {
    "guest",   "storage", "crypto", "auth",          "objects", "events",  "calls",
    "context", "entries", "vm",     "linear_memory", "setup",   "unknown",
};

inline std::string_view name_of(FrameKind kind) {
  return frame_kind_names.at(static_cast<std::size_t>(kind));
}
inline std::string_view name_of(Category category) {
  return category_names.at(static_cast<std::size_t>(category));
}

// A part of the host's own work. Those from `event_fee` to `rent` are parts of the fee, and have
// no other cost. Stores keep these numbers, and traces these names.
enum class Phase : std::uint8_t {
  root,
  load_inputs,
  set_up_storage,
  load_entry,
  decode_auth,
  set_up_call,
  encode_results,
  upload_wasm,
  create_contract,
  decode_code,
  decode_instance,
  instantiate_vm,
  vm_step,
  linear_memory,
  enter_contract,
  save_instance,
  unattributed,
  not_replayed,
  other,
  event_fee,
  result_fee,
  transaction_fee,
  over_declared,
  unused_resource,
  rounding,
  entry_fees,
  read_fee,
  write_fee,
  rent,
  folded_paths
};
inline constexpr std::array phase_names = {"transaction_invoke",
                                           "load inputs",
                                           "set up storage",
                                           "load entry",
                                           "decode auth",
                                           "set up call",
                                           "encode results",
                                           "upload Wasm",
                                           "create contract",
                                           "decode code",
                                           "decode instance",
                                           "instantiate VM",
                                           "VM step",
                                           "linear memory",
                                           "enter contract",
                                           "save instance storage",
                                           "unattributed",
                                           "not replayed",
                                           "other",
                                           "event bytes",
                                           "return value",
                                           "transaction size",
                                           "over-declared resources",
                                           "unused",
                                           "rounding",
                                           "ledger entries",
                                           "read",
                                           "write",
                                           "rent for",
                                           "folded paths"};

// Many contracts have a src/lib.rs, so the author's files are known by their Wasm too. A library's
// path includes its version, so it is unique without a Wasm.
struct SourceFile {
  std::string path;
  std::string wasm;
  auto operator<=>(const SourceFile&) const = default;
};

// What a host call does with a key.
enum class StorageAccess : std::uint8_t { none, has, get, put, del, extend };

// All its text is printable: whoever makes a frame from a contract's or a file's text escapes it
// first. model/labels.h says how it reads.
struct Frame {
  // The function's own name, which is empty for Wasm that has none. Of a phase, what tells it from
  // others of its kind, such as the cost type of a VM's step.
  std::string name;
  FrameKind kind = FrameKind::phase;
  Phase phase = Phase::other;
  Category category = Category::setup;
  std::string contract;    // The whole address of the contract that it belongs to, if any.
  StorageKey key;          // The key that a host call, a decoding or a fee is about.
  bool stands_in = false;  // It is our __check_auth, in place of the contract's.

  // For guest code.
  std::string wasm;            // The module's hash, in hex.
  std::uint32_t function = 0;  // The index of a Wasm function.
  SourceFile file;             // Where it is defined.
  std::uint32_t line = 0;
  bool library = false;  // It is not the author's: a dependency's, or made by a macro.
  std::string wraps;     // For a function with no name, the host functions that it calls.

  static Frame of_phase(Phase phase, std::string contract = "", std::string name = "");

  [[nodiscard]] bool is_guest_code() const {
    return kind == FrameKind::wasm || kind == FrameKind::inlined;
  }
  [[nodiscard]] bool is_nameless() const { return kind == FrameKind::wasm && name.empty(); }
  [[nodiscard]] bool is_fee() const { return phase >= Phase::event_fee && phase <= Phase::rent; }
  [[nodiscard]] StorageAccess access() const;
  [[nodiscard]] bool writes() const {
    return access() == StorageAccess::put || access() == StorageAccess::del;
  }
  // The last step of its Rust path. That is all that is known of a function once it is inlined.
  [[nodiscard]] std::string bare_name() const;
  auto operator<=>(const Frame&) const = default;
};

}  // namespace soroprof
