// History from ledger files. A lake's ledgers are fetched into files, and then read in the same
// way.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "ledger/lake/lake.h"
#include "ledger/past/history.h"
#include "ledger/rpc/server_entries.h"

namespace soroprof {
namespace {

class FileCall : public RecordedCall {
 public:
  FileCall(std::shared_ptr<const FileSources> files, FoundCall found)
      : files_(std::move(files)), call_(std::move(found.call)) {
    file = std::move(found.file);
    has_used_settings = true;
  }

  const PastCall& rebuilt() override { return call_; }
  LedgerView view(std::optional<std::uint32_t> after) override {
    return find_view(*files_, call_.hash, after);
  }

 protected:
  std::shared_ptr<const FileSources> files_;
  PastCall call_;
};

void visit_files(const std::shared_ptr<const FileSources>& files, const CallVisitor& visitor) {
  const auto take = [&](FoundCall found) {
    visitor.take(std::make_shared<FileCall>(files, std::move(found)));
  };
  for_each_call(*files, take, visitor.without_host, visitor.wants);
}

class FileHistory : public History {
 public:
  explicit FileHistory(FileSources files)
      : files_(std::make_shared<const FileSources>(std::move(files))) {}

  PastTransaction find(const Profiler& profiler, const WantedTransaction& wanted) override {
    FoundCall found = find_call(*files_, wanted.hash);
    tell("Found in " + found.file.string(), MessageKind::detail);
    if (found.other_chains > 0) {
      warn(fmt::format("{} a transaction with this hash too. This is the one in {}.",
                       counted(found.other_chains, "other chain holds", "other chains hold"),
                       found.file.string()));
    }
    return replay_past(profiler, std::make_shared<FileCall>(files_, std::move(found)));
  }

  void for_each_call(const CallVisitor& visitor) override { visit_files(files_, visitor); }

 private:
  std::shared_ptr<const FileSources> files_;
};

// An open lake, and what fills in for its ledgers.
struct LakeFiles {
  FetchOptions options;
  std::shared_ptr<Lake> lake;
  FileSources given;

  // Fetches those of `range` that the lake has. Throws an Error if it lacks one that is `needed`.
  [[nodiscard]] std::shared_ptr<const FileSources> fetch(LedgerRange needed,
                                                         LedgerRange range) const {
    auto files = std::make_shared<FileSources>(given);
    files->ledgers = lake->fetch(needed, range, given.scratch->path());
    files->range = range;
    return files;
  }
};

LakeFiles open_lake(const HistorySources& sources) {
  FileSources given = sources.files();
  const bool is_network_named = given.passphrases.size() == 1;
  const bool is_public = sources.lake == "public";
  if (is_public && is_network_named && given.passphrases[0] != mainnet.passphrase)
    throw Error("soroprof knows the public lake of mainnet only",
                "Give the address of that network's lake.");
  const NetworkRequest& network = sources.network;
  const auto server = network.flags.urls ? std::optional(network.networks().front()) : std::nullopt;
  FetchOptions options = network.fetching();
  const auto lake = std::make_shared<Lake>(is_public ? mainnet_lake : *sources.lake, options);
  const std::string& theirs = lake->layout().passphrase;
  if (is_network_named && given.passphrases[0] != theirs)
    throw Error(fmt::format("the lake {} is of the network '{}', not of '{}'", lake->label(),
                            network_name(theirs), network_name(given.passphrases[0])),
                "Give that network's lake, or leave out --network and --network-passphrase.");
  given.passphrases = {theirs};
  given.scratch = std::make_shared<ScratchFolder>();
  options.other_ledgers = std::bind_front(&Lake::ledger, lake);
  if (server) given.server = entries_of_server(*server, options);
  return {std::move(options), lake, std::move(given)};
}

// A call in the last of the ledgers that are `needed`.
class LakeCall : public FileCall {
 public:
  LakeCall(LakeFiles lake, ByteView hash, LedgerRange needed)
      : FileCall(nullptr, {}), lake_(std::move(lake)), needed_(needed) {
    read_around(hash, 0);
  }

  bool search_further() override {
    const auto reach = next_reach(lake_.options, needed_.last);
    if (reach) read_around(call_.hash, *reach);
    return reach.has_value();
  }

 private:
  // The ledger before is always read, because it shows the protocol that the call ran under.
  void read_around(ByteView hash, std::uint32_t reach) {
    const std::uint32_t home = needed_.last;
    const std::uint32_t first = home - std::min(std::max(reach, 1U), home - 1);
    files_ = lake_.fetch(needed_, {std::min(needed_.first, first), home + reach});
    call_ = find_call(*files_, hash).call;
  }

  LakeFiles lake_;
  LedgerRange needed_;
};

class LakeHistory : public History {
 public:
  explicit LakeHistory(const HistorySources& sources) : sources_(sources) {}

  PastTransaction find(const Profiler& profiler, const WantedTransaction& wanted) override {
    const std::uint32_t home = wanted.ledger ? *wanted.ledger : ledger_holding(wanted.hash);
    const LedgerRange needed{std::min(home, wanted.state_at.value_or(home)), home};
    return replay_past(profiler,
                       std::make_shared<LakeCall>(open_lake(sources_), wanted.hash, needed));
  }

  // A long range comes in parts, so that it never fills the disk.
  void for_each_call(const CallVisitor& visitor) override {
    constexpr std::uint32_t ledgers_in_part = 1000;  // About 100 MB on mainnet.
    if (!sources_.ledger_range)
      throw Error("it is not said which of the lake's ledgers to read",
                  "Give --ledger-range FIRST..LAST.");
    const LedgerRange range = *sources_.ledger_range;
    LakeFiles files = open_lake(sources_);
    for (std::uint32_t first = range.first; first <= range.last; first += ledgers_in_part) {
      const LedgerRange part{first, first + std::min(range.last - first, ledgers_in_part - 1)};
      tell(fmt::format("Reading ledgers {} to {} of {}", first, part.last, files.lake->label()));
      files.given.scratch = std::make_shared<ScratchFolder>();
      visit_files(files.fetch(part, part), visitor);
    }
  }

 private:
  // A lake has no index, so only a server can say which ledger to look in.
  [[nodiscard]] std::uint32_t ledger_holding(ByteView hash) const {
    const NetworkRequest& network = sources_.network;
    if (const auto found =
            network.flags.urls ? network.connect()->transaction(hash).ledger : std::nullopt)
      return *found;
    throw Error("a lake cannot find a transaction by its hash alone",
                "Give its ledger with --ledger N. A block explorer shows that.");
  }

  const HistorySources& sources_;
};

}  // namespace

std::unique_ptr<History> history_in_files(const HistorySources& sources) {
  FileSources files = sources.files();
  files.range = sources.ledger_range;
  // With ledger files, a server is asked only if the user gives its address.
  if (const NetworkRequest& network = sources.network; network.flags.urls)
    files.server = entries_of_server(network.networks().front(), network.fetching());
  return std::make_unique<FileHistory>(std::move(files));
}

std::unique_ptr<History> history_in_lake(const HistorySources& sources) {
  return std::make_unique<LakeHistory>(sources);
}

}  // namespace soroprof
