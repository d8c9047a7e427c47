#include "features/what_if/past_transaction.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "state/rpc/past_state.h"

namespace soroprof {
namespace {

// Returns whether it gave up, with entries still unknown.
bool search(const Profiler& profiler, const FoundTransaction& found, PastState& state,
            Trace& trace) {
  do {
    PastCall call = state.call(found.position);
    const bool in_doubt = !call.unknowns.empty() || !state.guessed_settings().empty();
    // With no figures, one failure looks much like another, and so proves little.
    const bool result_will_do =
        call.chain.succeeded() || std::ranges::none_of(call.unknowns, &UnknownEntry::missing);
    const bool can_be_checked = !call.archival_is_guessed;
    trace = profiler.past_call(std::move(call));
    const Fidelity fidelity = trace.profile.run.fidelity;
    const bool reproduced =
        fidelity == Fidelity::exact || (fidelity == Fidelity::unchecked && result_will_do);
    if (!in_doubt || (reproduced && can_be_checked)) return false;
  } while (state.search_further());
  return true;
}

}  // namespace

PastTransaction past_in_files(const Profiler& profiler, const FileSources& sources, PastCall call) {
  auto moment = [sources, hash = call.hash](std::optional<std::uint32_t> after) {
    return find_moment(sources, hash, after);
  };
  return {profiler.past_call(std::move(call)), std::move(moment)};
}

PastTransaction past_on_network(const Profiler& profiler, const FoundTransaction& found,
                                const FileSources& files) {
  LiveNetwork& network = *found.network;
  const auto state = std::make_shared<PastState>(
      found.network, *found.ledger, fallbacks_from(files, network.passphrase()),
      files.state ? read_snapshot(*files.state) : Snapshot());
  PastTransaction past;
  const bool gave_up = search(profiler, found, *state, past.trace);
  RunInfo& run = past.trace.profile.run;
  run.network = network.name();
  run.guessed.insert(run.guessed.end(), state->guessed_settings().begin(),
                     state->guessed_settings().end());
  if (!found.on_first_network) {
    run.notes.push_back(
        fmt::format("It was found on {}, which is not the default network.", run.network));
  }
  if (gave_up) {
    run.notes.push_back(fmt::format(
        "Past state was looked for up to {} ledgers on each side, as far as the server has them. "
        "--search-ledgers takes the search further.",
        network.options().search_ledgers));
  }
  past.moment = [state, position = found.position](std::optional<std::uint32_t> after) {
    return after ? state->moment_after(*after, position) : state->moment_before(position);
  };
  return past;
}

}  // namespace soroprof
