// Runs an Invocation on the official host of its protocol.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/host/invocation.h"
#include "model/host_error.h"

namespace soroprof {

struct EntryChange {
  Bytes key;
  bool writable = false;
  Bytes entry;  // Empty for a read-only key, and for an entry that is gone.
  std::uint32_t old_rent_size = 0;
  std::uint32_t new_rent_size = 0;
  std::uint32_t old_live_until = 0;
  std::uint32_t new_live_until = 0;

  bool operator==(const EntryChange&) const = default;
};

struct Outcome {
  std::uint64_t cpu = 0;
  std::uint64_t memory = 0;
  std::optional<HostError> error;
  // On success.
  Bytes value;
  std::vector<EntryChange> changes;
  std::vector<Bytes> events;
  // On success it has only what contracts logged.
  std::vector<Bytes> diagnostics;

  [[nodiscard]] bool succeeded() const { return !error; }
  [[nodiscard]] bool over_budget() const { return error == budget_exceeded; }
  bool operator==(const Outcome&) const = default;
};

enum class Detail : std::uint8_t {
  costs,   // What a replay needs.
  values,  // Also the arguments and results of contracts, auth, events and storage.
};

struct Recording {
  Outcome outcome;
  ByteView log;  // See log_reader.h.
  std::shared_ptr<const void> log_owner;
  Detail detail = Detail::costs;
};

// Runs it as a validator does, with no hook and so no log.
Outcome run_on_host(const Invocation& invocation);
Recording record(const Invocation& invocation, Detail detail = Detail::costs);

// Its SorobanResources, and the positions among its writable keys of those that it restores.
Bytes resources_of(const Invocation& invocation);
std::vector<std::uint32_t> restored_indices(const Invocation& invocation);

// The bytes that an entry pays rent for, which for code is more than its size.
std::uint32_t rent_size_of(const Invocation& invocation, ByteView entry);

// The entry that uploading `wasm` makes. Those from before protocol 21 are not `refined`: they
// have no cost inputs. Throws Malformed for code that the host rejects.
Bytes make_code_entry(std::uint32_t protocol, ByteView wasm, bool refined = true);

}  // namespace soroprof
