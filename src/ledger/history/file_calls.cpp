#include "ledger/history/file_calls.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <set>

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

class LedgerWalker {
 public:
  LedgerWalker(const FileSources& sources, ByteView wanted)
      : files_(sources.ledgers, sources.passphrases, wanted, sources.range),
        server_(sources.server),
        scratch_(sources.scratch),
        given_(fallbacks_for(sources)),
        fallbacks_(given_) {}

  LedgerFiles& files() { return files_; }
  // A file that was fetched from a lake is called what the lake calls it.
  [[nodiscard]] Path name_of(const LedgerPlace& place) const {
    return scratch_ ? files_.file_of(place).lexically_proximate(scratch_->path())
                    : files_.file_of(place);
  }

  std::shared_ptr<const Ledger> read(const LedgerPlace& place) {
    stop_if_cancelled();
    auto ledger = files_.read(place, fallbacks_.passphrase);
    if (!ledger->fits_network) {
      throw wrong_passphrase("the ledgers in " + files_.file_of(place).string(),
                             {fallbacks_.passphrase});
    }
    return ledger;
  }

  using Visit =
      std::function<void(const LedgerPlace&, const Ledger&, std::size_t, PastCallBuilder&)>;

  // Stops after the ledger `last`, though those after it still show what the state was. `open` gets
  // each ledger before any of it is applied.
  void walk(const Chain& chain, const LedgerPlace* last, const Visit& visit,
            const std::function<void(const Ledger&, PastCallBuilder&)>& open = {}) {
    LedgerState state;
    for (const LedgerPlace* place : chain.ledgers) state.look_ahead(*read(*place));
    assume_snapshot(state, snapshot_);
    if (server_) server_(fallbacks_ = given_, read(*chain.ledgers.front())->header);
    PastCallBuilder builder(state, fallbacks_);
    for (std::size_t i = 0; i < chain.ledgers.size(); ++i) {
      const LedgerPlace& place = *chain.ledgers[i];
      const auto held = read(place);
      const Ledger& ledger = *held;
      if (fallbacks_.expect && (last == nullptr || &place == last))
        fallbacks_.expect(unseen_keys(ledger, state));
      if (open) open(ledger, builder);
      state.apply(ledger, [&](std::size_t index) {
        if (i >= chain.inherited) visit(place, ledger, index, builder);
      });
      if (&place == last) return;
    }
  }

 private:
  FallbackSources fallbacks_for(const FileSources& sources) {
    const auto passphrase = files_.find_network();
    if (!passphrase) throw wrong_passphrase("these ledgers", sources.passphrases);

    snapshot_ = sources.snapshot();
    return fallbacks_with(snapshot_, sources, *passphrase);
  }

  LedgerFiles files_;

  SupplyEntries server_;
  std::shared_ptr<ScratchFolder> scratch_;
  Snapshot snapshot_;
  FallbackSources given_;
  FallbackSources fallbacks_;  // Those, and the server's for the chain that is being walked.
};

Error none_in_range() {
  return {"none of the ledgers given is in --ledger-range", "Check the range."};
}

Error not_found(const LedgerFiles& files, ByteView hash) {
  if (files.places().empty()) return none_in_range();
  const auto [first, last] = std::ranges::minmax(files.places(), {}, &LedgerPlace::sequence);
  return {fmt::format("transaction {} is not in the {} given ({} to {})", to_hex(hash),
                      counted(files.places().size(), "ledger", "ledgers"), first.sequence,
                      last.sequence),
          "Check the hash and the ledger files. A hash that was computed with the wrong network "
          "passphrase is in no ledger. `soroprof verify` lists the calls that they hold."};
}

}  // namespace

FallbackSources fallbacks_from(const FileSources& files, const std::string& passphrase) {
  FallbackSources fallbacks{passphrase, SettingsLayers(passphrase)};
  if (files.settings) fallbacks.settings.add_file(*files.settings);
  if (files.wasm_folder) fallbacks.wasm_folder = std::make_shared<WasmFolder>(*files.wasm_folder);
  return fallbacks;
}

FallbackSources fallbacks_with(Snapshot& snapshot, const FileSources& files,
                               const std::string& passphrase) {
  FallbackSources fallbacks = fallbacks_from({.wasm_folder = files.wasm_folder}, passphrase);
  std::erase_if(snapshot.entries, [&](const auto& item) {
    const bool is_setting = xdr::key_type(item.first) == xdr::EntryType::config_setting;
    if (is_setting) fallbacks.settings.add_entry(item.second.entry);
    return is_setting;
  });
  fallbacks.has_settings_file = files.settings.has_value();
  if (files.settings) fallbacks.settings.add_file(*files.settings);
  return fallbacks;
}

void assume_snapshot(LedgerState& state, const Snapshot& snapshot) {
  for (const auto& [key, stored] : snapshot.entries) {
    state.assume(key, stored.entry);
    if (xdr::has_ttl(key) && !stored.ttl_assumed) state.assume_live_until(key, stored.live_until);
  }
}

FoundCall find_call(const FileSources& sources, ByteView hash) {
  LedgerWalker walker(sources, hash);
  std::optional<FoundCall> found;
  const LedgerPlace* first = nullptr;
  std::set<Bytes> other_ledgers;
  for (const Chain& chain : walker.files().chains()) {
    const auto own = chain.ledgers.begin() + static_cast<std::ptrdiff_t>(chain.inherited);
    const auto place =
        std::find_if(own, chain.ledgers.end(), std::mem_fn(&LedgerPlace::holds_wanted));
    if (place == chain.ledgers.end()) continue;
    if (first != nullptr) {
      if ((*place)->hash != first->hash) other_ledgers.insert((*place)->hash);
      continue;
    }
    first = *place;
    const std::size_t position = position_of_call(*walker.read(*first), hash);
    walker.walk(chain, first,
                [&](const auto& at, const Ledger& ledger, std::size_t index, auto& builder) {
                  if (&at != first || index != position) return;
                  found = {builder.build(ledger, index), walker.name_of(at)};
                });
  }
  if (!found) throw not_found(walker.files(), hash);
  found->other_chains = other_ledgers.size();
  return std::move(*found);
}

LedgerView find_view(const FileSources& sources, ByteView hash,
                     std::optional<std::uint32_t> after) {
  const auto walker = std::make_shared<LedgerWalker>(sources, hash);
  for (const Chain& chain : walker->files().chains()) {
    const auto home = std::ranges::find_if(chain.ledgers, std::mem_fn(&LedgerPlace::holds_wanted));
    if (home == chain.ledgers.end()) continue;
    std::optional<LedgerView> view;
    walker->walk(
        chain, *home,
        [&](const auto& at, const Ledger& ledger, std::size_t index, auto& builder) {
          if (!after && &at == *home && index == ledger.position_of(hash))
            view = builder.view(ledger);
        },
        [&](const Ledger& ledger, PastCallBuilder& builder) {
          if (after == ledger.header.sequence - 1) view = builder.view(ledger);
        });
    if (!view) {
      throw Error(fmt::format("the ledgers given start at {}, too late to show what ledger {} left",
                              chain.ledgers.front()->sequence, after.value_or(0)),
                  "Give every ledger from there to the transaction's.");
    }
    view->find = [walker, find = view->find](const Bytes& key) { return find(key); };
    return std::move(*view);
  }
  throw not_found(walker->files(), hash);
}

void for_each_call(const FileSources& sources, const std::function<void(FoundCall)>& visit,
                   const std::function<void(std::uint32_t)>& unsupported, const WantsCall& wants) {
  LedgerWalker walker(sources, {});
  if (walker.files().places().empty()) throw none_in_range();
  for (const Chain& chain : walker.files().chains()) {
    walker.walk(chain, nullptr,
                [&](const auto& at, const Ledger& ledger, std::size_t index, auto& builder) {
                  const std::uint32_t protocol = builder.protocol_of(ledger);
                  if (!has_host(protocol)) return unsupported(protocol);
                  if (wants(*ledger.transactions[index].envelope))
                    visit({builder.build(ledger, index), walker.name_of(at)});
                });
  }
}

}  // namespace soroprof
