// One call, as it goes into the store and as it comes back.
#pragma once

#include <memory>
#include <optional>

#include "engine/host/call_input.h"
#include "engine/profiler/profiler.h"
#include "monitor/store/packed_tree.h"

namespace soroprof {

// All that the roll-ups need of a call, beside its series, time and tree.
struct CallFigures {
  std::uint32_t ledger = 0;
  std::uint64_t state_bytes = 0;
  std::uint64_t argument_bytes = 0;
  std::optional<std::uint64_t> fee;
  LimitFigures used{};

  [[nodiscard]] std::uint64_t cpu() const { return used[0]; }
};

struct StoredCall {
  Bytes hash;
  Bytes inner_hash;  // Of a fee bump.
  // Tells apart the calls of two chains that have the same passphrase, and so the same hashes.
  StoredId fingerprint = 0;
  std::uint64_t close_time = 0;
  bool is_exact = false;
  // A hash of the server, hosts and files that were used to replay it. SecondTry skips a call that
  // has been tried with the same ones. It is 0 unless the call came from a server.
  StoredId tried = 0;
  CallSeries series;
  CallFigures figures;
  // Its report, in two parts. Most calls have the same wording, so each wording is stored once.
  Bytes wording;
  Bytes numbers;
  std::shared_ptr<const PackedTree> tree;  // Null if it was not replayed.
  std::shared_ptr<const CallInput> input;
};

// `profiled` must have its input, and a tree that can be trusted unless it is incomplete.
StoredCall stored_call(ProfiledCall profiled, const std::string& release);
StoredId fingerprint_of(const Invocation& invocation);

// The run and the bill of a call, with no tree. Throws Malformed.
RawProfile unpack_report(ByteView wording, ByteView numbers);

void packed_fields(auto& io, CallFigures& it) {
  io(it.ledger, it.state_bytes, it.argument_bytes, it.fee, it.used);
}

void packed_fields(auto& io, CallSeries& it) {
  io(it.entry.network, it.entry.contract, it.entry.function, it.release, it.status,
     it.out_of_resources, it.measured, it.replayed, it.protocol, it.prices, it.code, it.allowed);
}

}  // namespace soroprof
