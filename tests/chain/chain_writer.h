// Closes ledgers as stellar-core does, and writes their meta. Each call runs on the official host
// with no hook, and its figures go into the meta, so they are the oracle for a replay.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "ledger/sandbox/sandbox.h"
#include "support/data.h"

namespace soroprof::test {

// A transaction before it is sent, for a test to spoil.
struct Draft {
  std::string source;  // An account's name.
  Json operation;
  std::string new_account;  // The name of the one that the operation creates.
  Bytes function;           // Empty unless it invokes the host.
  std::vector<Bytes> auth;
  std::vector<Bytes> read_only;
  std::vector<Bytes> read_write;
  std::uint32_t instructions = 0;
  bool in_fee_bump = false;
  bool with_bad_sequence = false;
  bool with_internal_error = false;  // After the host has run, and failed.

  [[nodiscard]] bool is_soroban() const { return !read_only.empty() || !read_write.empty(); }
};

class ChainWriter {
 public:
  static constexpr const char* passphrase = "Standalone Network ; February 2017";
  static constexpr const char* root = "root";

  // The first ledger is number 2, and only the root account exists before it.
  ChainWriter(std::uint32_t protocol, Settings settings);

  // Each of these closes a ledger, and returns the new thing's address or hash.
  std::string create_account(const std::string& name);
  Bytes upload(ByteView wasm);
  std::string deploy(ByteView wasm_hash, const Json& arguments = Json::array());
  std::string deploy_native_asset();
  // Closes a ledger that shows every setting, as a vote on them does.
  void vote_on_settings();

  // With the footprint and the signed auth that a simulation on today's state gives it.
  Draft draft(const std::string& contract, const std::string& function, const Json& arguments,
              const std::string& source = root);
  void close(const std::vector<Draft>& transactions);
  // Closes empty ledgers until the next one has that number.
  void skip_to(std::uint32_t sequence);

  [[nodiscard]] const Bytes& stream() const { return stream_; }
  [[nodiscard]] const std::vector<ExpectedCall>& calls() const { return calls_; }

 private:
  struct Sent {
    Draft draft;
    Json envelope;
    Bytes hash;
    Bytes inner_hash;
    Declared declared;
    std::int64_t charged = 0;
    Json processing;  // A TransactionResultMetaV1.
  };

  Draft draft_of(Bytes function, const std::string& source);
  Sent send(const Draft& draft);
  Json apply(Sent& sent, const Bytes& seed);
  Json invoke(Sent& sent, const Bytes& seed);
  Json commit(const Outcome& outcome);
  // Returns the changes that show it.
  Json edit_account(const std::string& name, std::int64_t credit, std::int64_t sequence_step);
  Json ttl_entry(const Bytes& key, std::uint32_t live_until);
  Json evict();
  void finish_ledger(const Json& transaction_set, const Json& processing, const Json& upgrades);
  LocalLedger& state() { return sandbox_.ledger(); }

  Sandbox sandbox_;
  std::map<std::string, std::int64_t> sequence_numbers_;  // The last that each account sent.
  std::map<Bytes, std::uint32_t> ttl_modified_;           // Of every entry that has a TTL.
  Bytes previous_hash_ = Bytes(hash_size, '\0');
  Bytes last_value_;
  Bytes stream_;
  std::vector<ExpectedCall> calls_;
};

}  // namespace soroprof::test
