// A saved run: all that is needed to report on a call, or to run it again, with no network.
// docs/formats.md describes the file. Every version that was ever released must stay readable.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/files.h"
#include "engine/host/chain_record.h"
#include "engine/host/invocation.h"
#include "model/profile.h"
#include "model/symbol_table.h"

namespace soroprof {

struct Trace {
  std::optional<Invocation> invocation;  // Erst's traces have none.
  Bytes envelope;
  std::optional<ChainRecord> chain;
  // How the invocation was changed from the chain's, such as "on protocol 28"; else empty.
  std::string alteration;
  std::map<std::string, std::string> contract_names;  // By address, or by Wasm hash.
  Symbols symbols;
  Profile profile;  // As replayed, with code offsets: the symbols name it when it is read.
};

std::string trace_to_text(const Trace& trace);
// Ours, or Erst's. Gzip and zstd are undone.
Trace read_trace(const Path& path);

}  // namespace soroprof
