// The first stage of a profile: a call, and all that is known of it before it runs.
#pragma once

#include "base/bytes.h"
#include "engine/host/chain_record.h"
#include "engine/host/invocation.h"
#include "engine/host/recording.h"
#include "model/cause.h"
#include "model/diagnostic.h"
#include "model/labels.h"
#include "model/simulation.h"
#include "model/symbol_table.h"

namespace soroprof {

// What was taken for an entry that no source showed.
struct Guess {
  Bytes key;
  std::string assumption;
  // The entry's value is known. Only its TTL, or how its code was parsed, is guessed.
  bool is_of_ttl = false;
  // The guess gave the chain's figures for the original call, which has since been changed.
  bool is_confirmed = false;
  // The changed call does the same whatever the entry holds.
  bool is_harmless = false;
};

struct CallInput {
  Invocation invocation;
  Bytes envelope;  // A local call has none.
  std::optional<ChainRecord> chain;
  std::string alteration;  // How it was changed from the chain's, such as "on protocol 28".
  std::optional<Simulation> simulation;
  std::optional<Risks> risks;
  bool is_from_snapshot = false;  // So an entry that it lacks may be on the network all the same.

  // For the report. The text is printable.
  std::string name;
  std::string transaction;
  std::string network;
  std::string default_settings;
  Diagnostics notes;
  std::vector<Guess> guessed;
  std::vector<Bytes> missing;  // The keys that no source showed, and no guess made up for.

  ContractNames names;
  ContractNames account_names;  // Those that a scenario gives, for the cause of a failure.
  Symbols symbols;

  // Whether the chain applied this very call.
  [[nodiscard]] bool is_on_chain() const { return chain && alteration.empty(); }
};

// The second stage: what the host did with it.
struct Execution {
  std::optional<Recording> recording;  // There is none if stellar-core stopped before the host ran.
  std::string stop_reason;             // Why it stopped. Empty if the entries show no reason.
};

}  // namespace soroprof
