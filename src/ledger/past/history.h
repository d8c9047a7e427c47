// A network's past, whether it comes from ledger files, a lake, a server or a saved reply.
#pragma once

#include <map>
#include <memory>

#include "ledger/history/saved_transaction.h"
#include "ledger/past/past_transaction.h"
#include "ledger/past/sources.h"

namespace soroprof {

struct HistorySources : Sources {
  std::vector<Path> ledger_files;
  std::optional<std::string> lake;  // An address, a folder or "public".
  std::optional<LedgerRange> ledger_range;

  // Whether it names ledger files or a lake. Otherwise the ledgers are a server's.
  [[nodiscard]] bool has_ledgers() const { return lake || !ledger_files.empty(); }
  // The ledger files, if there are any, and the files that fill in for what ledgers do not show.
  [[nodiscard]] FileSources files() const;
};

struct WantedTransaction {
  Bytes hash;
  std::optional<std::uint32_t> ledger;    // The one that holds it, for a source with no index.
  std::optional<std::uint32_t> state_at;  // An earlier ledger whose state will be asked for.
};

struct CallVisitor {
  WantsCall wants = every_call;
  std::function<void(const std::shared_ptr<RecordedCall>&)> take;
  // It is given the protocol of each call that is skipped because there is no host for it.
  std::function<void(std::uint32_t)> without_host;
};

class History {
 public:
  virtual ~History() = default;

  // Throws an Error with the likely causes if it is not there, or is no contract call.
  virtual PastTransaction find(const Profiler& profiler, const WantedTransaction& wanted) = 0;
  // Visits the calls in order. Unless a source has a range of ledgers, this throws an Error.
  virtual void for_each_call(const CallVisitor& visitor);
};

// A server's reply to getTransaction, or a fixture of Erst's, as it was read from a file.
struct SavedReply {
  SavedTransaction transaction;
  std::shared_ptr<LiveNetwork> server;  // It supplies what the file lacks. It may be null.
};
SavedReply read_saved_reply(const HistorySources& sources, const HeldTransaction& held);

// Ledgers and replies say which network they are from, so only a flag narrows the choice.
std::vector<std::string> possible_passphrases(const NetworkRequest& network);

// Chooses the source: a lake or ledger files, else the saved reply, else a server. Nothing is read
// yet, so `sources` must outlive the result.
std::unique_ptr<History> open_history(const HistorySources& sources,
                                      std::optional<SavedReply> saved = {});
std::unique_ptr<History> history_in_files(const HistorySources& sources);
std::unique_ptr<History> history_in_lake(const HistorySources& sources);
std::unique_ptr<History> history_on_server(const HistorySources& sources);
std::unique_ptr<History> history_in_reply(const HistorySources& sources, SavedReply saved);

// Wants the calls that can run that contract, because their footprint has its instance.
WantsCall calls_to(const std::string& contract);

// `calls` counts the skipped calls by protocol.
void warn_of_missing_hosts(const std::map<std::uint32_t, std::uint64_t>& calls);

}  // namespace soroprof
