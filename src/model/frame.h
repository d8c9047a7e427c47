// One kind of thing that a call spends on: a phase, a contract, a function or a host call.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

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

inline constexpr std::string_view root_frame_name = "transaction_invoke";
inline constexpr std::string_view instantiate_frame_name = "instantiate VM";
inline constexpr std::string_view decode_code_frame_name = "decode code";
inline constexpr std::string_view decode_instance_frame_name = "decode instance";
inline constexpr std::string_view save_instance_frame_name = "save instance storage";
inline constexpr std::string_view over_declared_frame_name = "over-declared resources";
inline constexpr std::string_view unattributed_frame_name = "unattributed";
inline constexpr std::string_view not_replayed_frame_name = "not replayed";

// All its text is printable: whoever makes a frame from a stranger's words escapes them first.
struct Frame {
  std::string name;
  FrameKind kind = FrameKind::phase;
  Category category = Category::setup;
  std::string contract;  // The whole address of the contract that it belongs to, if any.
  std::string key;       // The storage key that a host call or a decoding is about.
  // For guest code.
  std::string wasm;            // The module's hash, in hex.
  std::uint32_t function = 0;  // The index of a Wasm function.
  std::string file;            // Where it is defined.
  std::uint32_t line = 0;
  bool library = false;  // It is not the author's: a dependency's, or made by a macro.
  std::string wraps;     // For a function with no name, the host functions that it calls.

  bool is_fee = false;  // It stands for a part of the fee, and has no other cost.

  [[nodiscard]] bool is_guest_code() const {
    return kind == FrameKind::wasm || kind == FrameKind::inlined;
  }
  auto operator<=>(const Frame&) const = default;
};

}  // namespace soroprof
