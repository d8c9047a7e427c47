#include "ledger/past/past_transaction.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "base/task.h"
#include "ledger/history/reproduce.h"
#include "ledger/rpc/past_state.h"

namespace soroprof {
namespace {

// Returns whether it gave up, with entries still unknown.
bool search(const Profiler& profiler, const FoundTransaction& found, PastState& state,
            ProfiledCall& profiled) {
  while (true) {
    const PastCall call = state.call(found.position);
    PastProfile tried = try_past_call(profiler, call);
    profiled = std::move(tried.call);
    // Code that came from the disk may not have been there then.
    const bool differs =
        profiled.profile.run.fidelity == Fidelity::differs && !call.unknowns.empty();
    if ((tried.needs_more_state || differs) && state.try_harder()) continue;
    if (!tried.needs_more_state) return false;
    if (!state.search_further()) return true;
  }
}

// The protocol must be settled.
PastTransaction replay_saved(const Profiler& profiler, const SavedTransaction& saved,
                             const FileSources& files, Snapshot state,
                             const std::shared_ptr<LiveNetwork>& server) {
  const auto [call, view] = rebuild_call(saved, files, std::move(state));
  PastTransaction past{profile_past_call(profiler, call),
                       [seen = view](std::optional<std::uint32_t> after) {
                         if (!after) return seen;
                         throw Error("a saved transaction shows the state of its own ledger only",
                                     "For --state-at, give its hash, with --ledgers or a server.");
                       },
                       true};
  if (server && past.call.profile.run.fidelity != Fidelity::exact) {
    PastTransaction fetched =
        past_on_network(profiler, {server, std::make_shared<Ledger>(saved.ledger), 0}, files);
    if (fetched.call.profile.run.fidelity <= past.call.profile.run.fidelity)
      past.call = std::move(fetched.call);
  }
  return past;
}

Diagnostic note_on_protocol(const std::vector<std::uint32_t>& possible, const RunInfo& run) {
  const auto [first, last] = std::ranges::minmax(possible);
  return diagnostic(
      note::protocol_guessed, fmt::format("any from {} to {}", first, last), run.protocol,
      run.fidelity == Fidelity::exact ? "reproduces the chain's figures" : "is only a guess");
}

}  // namespace

PastTransaction past_in_files(const Profiler& profiler, const FileSources& sources,
                              const PastCall& call) {
  return {profile_past_call(profiler, call), std::bind_front(find_view, sources, call.hash)};
}

PastTransaction past_in_lake(const Profiler& profiler, const LakeSources& lake, ByteView hash,
                             LedgerRange needed) {
  const std::uint32_t most = lake.search_ledgers();
  for (std::uint32_t reach = 0;; reach = std::min(most, std::max(6U, 4 * reach))) {
    if (reach > 0)
      tell(fmt::format("Looking for past state within {} ledgers of {} (of at most {})", reach,
                       needed.last, most));
    const std::uint32_t first =
        std::min(needed.first, needed.last - std::min(std::max(reach, 1U), needed.last - 1));
    const FileSources files = lake.files(needed, {first, needed.last + reach});
    const PastCall call = find_call(files, hash).call;
    PastProfile tried = try_past_call(profiler, call);
    if (tried.needs_more_state && reach < most && lake.can_download()) continue;
    if (tried.needs_more_state)
      tried.call = with_note(std::move(tried.call), diagnostic(note::search_ended, most));
    return {std::move(tried.call), std::bind_front(find_view, files, call.hash)};
  }
}

PastTransaction past_on_network(const Profiler& profiler, const FoundTransaction& found,
                                const FileSources& files) {
  LiveNetwork& network = *found.network;
  const auto state = std::make_shared<PastState>(
      found.network, found.ledger, fallbacks_from(files, network.passphrase()),
      files.state ? read_snapshot(*files.state) : Snapshot());
  PastTransaction past;
  const bool gave_up = search(profiler, found, *state, past.call);
  if (!found.on_first_network)
    past.call = with_note(std::move(past.call), diagnostic(note::other_network, network.name()));
  if (gave_up)
    past.call = with_note(std::move(past.call),
                          diagnostic(note::search_ended, network.options().search_ledgers));
  past.view = [state, position = found.position](std::optional<std::uint32_t> after) {
    return after ? state->view_after(*after, position) : state->view_before(position);
  };
  return past;
}

PastTransaction past_as_saved(const Profiler& profiler, SavedTransaction saved,
                              const FileSources& files, std::optional<std::uint32_t> protocol,
                              const std::shared_ptr<LiveNetwork>& server) {
  const auto whole = server ? server->ledger(saved.ledger.header.sequence) : nullptr;
  for (std::size_t i = 0; whole != nullptr && i < whole->transactions.size(); ++i) {
    if (whole->transactions[i].has_hash(saved.ledger.transactions[0].hash))
      return past_on_network(profiler, {server, whole, i}, files);
  }
  const Snapshot state = files.state ? read_snapshot(*files.state) : Snapshot();
  const std::vector<std::uint32_t> possible = possible_protocols(saved, protocol, state);
  PastTransaction past;
  for (const std::uint32_t each : possible) {
    saved.ledger.header.protocol = each;
    PastTransaction tried = replay_saved(profiler, saved, files, state, server);
    const Fidelity fidelity = tried.call.profile.run.fidelity;
    const bool fits = fidelity == Fidelity::exact || fidelity == Fidelity::unchecked;
    if (fits || each == possible.front()) past = std::move(tried);
    if (fits) break;
  }
  const RunInfo& run = past.call.profile.run;
  Diagnostics notes;
  if (possible.size() > 1) notes.push_back(note_on_protocol(possible, run));
  const auto& fee = past.call.profile.bill.fee;
  if (run.fidelity == Fidelity::differs || (fee && fee->basis == Basis::computed))
    notes.push_back(diagnostic(note::no_ledger_around));
  for (const Diagnostic& note : notes) past.call = with_note(std::move(past.call), note);
  return past;
}

}  // namespace soroprof
