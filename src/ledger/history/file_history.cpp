#include "ledger/history/file_history.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <set>
#include <span>

#include "base/error.h"
#include "base/task.h"
#include "base/text.h"
#include "engine/host/host_files.h"
#include "ledger/history/ledger_files.h"
#include "ledger/view/snapshot.h"
#include "ledger/view/wasm_folder.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

Error wrong_passphrase(const std::string& ledgers, const std::vector<std::string>& tried) {
  const std::string network = tried.size() == 1
                                  ? fmt::format("the network with the passphrase '{}'", tried[0])
                                  : "a network that soroprof knows";
  return {fmt::format("{} are not from {}: their transactions do not hash as they say", ledgers,
                      network),
          "Give their network's passphrase with --network-passphrase, or name it with --network."};
}

std::vector<Bytes> unseen_keys(const Ledger& ledger, const LedgerState& state) {
  std::vector<Bytes> keys;
  for (const Transaction& transaction : ledger.transactions) {
    if (transaction.was_applied()) append(keys, transaction.envelope->keys());
  }
  std::erase_if(keys, [&](const Bytes& key) { return state.knows_with_ttl(key); });
  return keys;
}

Error not_found(const LedgerFiles& files, ByteView hash) {
  const auto [first, last] = std::ranges::minmax(files.places(), {}, &LedgerPlace::sequence);
  return {fmt::format("transaction {} is not in the {} given ({} to {})", to_hex(hash),
                      counted(files.places().size(), "ledger", "ledgers"), first.sequence,
                      last.sequence),
          "Check the hash and the ledger files. A hash that was computed with the wrong network "
          "passphrase is in no ledger. `soroprof verify` lists the calls that they hold."};
}

bool is_setting(const Bytes& key) { return xdr::key_type(key) == xdr::EntryType::config_setting; }

// Where a wanted call is.
struct CallPlace {
  Chain chain;
  const LedgerPlace* ledger = nullptr;
  std::size_t position = 0;
  std::set<Bytes> other_ledgers;  // The hashes of other chains' ledgers that hold it.
};

class LedgerWalker {
 public:
  LedgerWalker(const FileSources& sources, ByteView wanted)
      : sources_(sources),
        files_(sources.ledgers, sources.passphrases, wanted, sources.range),
        snapshot_(sources.snapshot()),
        given_(fallbacks_from(sources, find_passphrase(), snapshot_)) {
    if (files_.places().empty())
      throw Error("none of the ledgers given is in --ledger-range", "Check the range.");
  }

  [[nodiscard]] std::vector<Chain> chains() const { return files_.chains(); }
  // A file that was fetched from a lake is called what the lake calls it.
  [[nodiscard]] Path name_of(const LedgerPlace& place) const {
    const Path& file = files_.file_of(place);
    return sources_.scratch ? file.lexically_proximate(sources_.scratch->path()) : file;
  }

  // `hash` is the one that was wanted. Throws an Error unless it is of a call that ran.
  CallPlace locate(ByteView hash) {
    CallPlace found;
    for (const Chain& chain : chains()) {
      const auto own = std::span(chain.ledgers).subspan(chain.inherited);
      const auto place = std::ranges::find_if(own, &LedgerPlace::holds_wanted);
      if (place == own.end()) continue;
      if (found.ledger == nullptr) found = {chain, *place, position_of_call(*read(**place), hash)};
      if ((*place)->hash != found.ledger->hash) found.other_ledgers.insert((*place)->hash);
    }
    if (found.ledger == nullptr) throw not_found(files_, hash);
    return found;
  }

  using Visit =
      std::function<void(const LedgerPlace&, const Ledger&, std::size_t, PastCallBuilder&)>;

  // Applies the chain's ledgers up to `last`, and visits each call in them. Later ledgers are read
  // too, because their changes show earlier values. `open` gets each ledger before any of it is
  // applied.
  void walk(const Chain& chain, const LedgerPlace* last, const Visit& visit,
            const std::function<void(const Ledger&, PastCallBuilder&)>& open = {}) {
    LedgerState state;
    for (const LedgerPlace* place : chain.ledgers) state.look_ahead(*read(*place));
    assume_snapshot(state, snapshot_);
    FallbackSources fallbacks = given_;
    if (sources_.server) sources_.server(fallbacks, read(*chain.ledgers.front())->header);
    PastCallBuilder builder(state, fallbacks);
    for (std::size_t i = 0; i < chain.ledgers.size(); ++i) {
      const LedgerPlace& place = *chain.ledgers[i];
      const auto held = read(place);
      const Ledger& ledger = *held;
      if (fallbacks.expect && (last == nullptr || &place == last))
        fallbacks.expect(unseen_keys(ledger, state));
      if (open) open(ledger, builder);
      state.apply(ledger, [&](std::size_t index) {
        if (i >= chain.inherited) visit(place, ledger, index, builder);
      });
      if (&place == last) return;
    }
  }

 private:
  std::string find_passphrase() {
    if (auto passphrase = files_.find_network()) return std::move(*passphrase);
    throw wrong_passphrase("these ledgers", sources_.passphrases);
  }

  std::shared_ptr<const Ledger> read(const LedgerPlace& place) {
    stop_if_cancelled();
    auto ledger = files_.read(place, given_.passphrase);
    if (ledger->fits_network) return ledger;
    throw wrong_passphrase("the ledgers in " + files_.file_of(place).string(), {given_.passphrase});
  }

  const FileSources& sources_;
  LedgerFiles files_;
  Snapshot snapshot_;
  FallbackSources given_;
};

}  // namespace

FallbackSources fallbacks_from(const FileSources& files, const std::string& passphrase,
                               const Snapshot& snapshot) {
  FallbackSources fallbacks{passphrase, SettingsLayers(passphrase), files.settings.has_value()};
  for (const auto& [key, stored] : snapshot.entries) {
    if (is_setting(key)) fallbacks.settings.add_entry(stored.entry);
  }
  if (files.settings) fallbacks.settings.add_file(*files.settings);
  if (files.wasm_folder) fallbacks.wasm_folder = std::make_shared<WasmFolder>(*files.wasm_folder);
  return fallbacks;
}

void assume_snapshot(LedgerState& state, const Snapshot& snapshot) {
  for (const auto& [key, stored] : snapshot.entries) {
    if (is_setting(key)) continue;
    state.assume(key, stored.entry);
    if (xdr::has_ttl(key) && !stored.ttl_assumed) state.assume_live_until(key, stored.live_until);
  }
}

FoundCall find_call(const FileSources& sources, ByteView hash) {
  LedgerWalker walker(sources, hash);
  const CallPlace home = walker.locate(hash);
  FoundCall found{.file = walker.name_of(*home.ledger), .other_chains = home.other_ledgers.size()};
  walker.walk(home.chain, home.ledger,
              [&](const auto& at, const Ledger& ledger, std::size_t index, auto& builder) {
                if (&at == home.ledger && index == home.position)
                  found.call = builder.build(ledger, index);
              });
  return found;
}

LedgerView find_view(const FileSources& sources, ByteView hash,
                     std::optional<std::uint32_t> after) {
  LedgerWalker walker(sources, hash);
  const CallPlace home = walker.locate(hash);
  std::optional<LedgerView> view;
  walker.walk(
      home.chain, home.ledger,
      [&](const auto& at, const Ledger& ledger, std::size_t index, auto& builder) {
        if (!after && &at == home.ledger && index == home.position) view = builder.view(ledger);
      },
      [&](const Ledger& ledger, PastCallBuilder& builder) {
        if (after == ledger.header.sequence - 1) view = builder.view(ledger);
      });
  if (view) return std::move(*view);
  throw Error(fmt::format("the ledgers given start at {}, too late to show what ledger {} left",
                          home.chain.ledgers.front()->sequence, after.value_or(0)),
              "Give every ledger from there to the transaction's.");
}

void for_each_call(const FileSources& sources, const std::function<void(FoundCall)>& visit,
                   const std::function<void(std::uint32_t)>& unsupported, const WantsCall& wants) {
  LedgerWalker walker(sources, {});
  const auto take = [&](const auto& at, const Ledger& ledger, std::size_t index, auto& builder) {
    const std::uint32_t protocol = builder.protocol_of(ledger);
    if (!has_host(protocol)) return unsupported(protocol);
    if (wants(*ledger.transactions[index].envelope))
      visit({builder.build(ledger, index), walker.name_of(at)});
  };
  for (const Chain& chain : walker.chains()) walker.walk(chain, nullptr, take);
}

}  // namespace soroprof
