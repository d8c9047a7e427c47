// History from one saved reply, which holds a transaction without the ledger around it.
#include <fmt/format.h>

#include <algorithm>

#include "ledger/history/reproduce.h"
#include "ledger/past/history.h"
#include "ledger/past/server_call.h"

namespace soroprof {
namespace {

Diagnostic note_on_protocol(const std::vector<std::uint32_t>& possible, const RunInfo& run) {
  const auto [first, last] = std::ranges::minmax(possible);
  return diagnostic(
      note::protocol_guessed, fmt::format("any from {} to {}", first, last), run.protocol,
      run.fidelity == Fidelity::exact ? "reproduces the chain's figures" : "is only a guess");
}

class SavedHistory : public History {
 public:
  SavedHistory(const HistorySources& sources, SavedReply reply)
      : files_(sources.files()),
        protocol_(sources.ledger.protocol),
        saved_(std::move(reply.transaction)),
        server_(std::move(reply.server)) {}

  // A server's whole ledger is better than the reply, so that is used if the server still has it.
  PastTransaction find(const Profiler& profiler, const WantedTransaction& wanted) override {
    const auto whole = server_ ? server_->ledger(saved_.ledger.header.sequence) : nullptr;
    const auto position = whole ? whole->position_of(wanted.hash) : std::nullopt;
    if (!position) return on_likeliest_protocol(profiler);
    return replay_past(profiler, std::make_shared<ServerCall>(server_, whole, *position, files_));
  }

 private:
  PastTransaction on_likeliest_protocol(const Profiler& profiler) {
    const Snapshot state = files_.snapshot();
    const std::vector<std::uint32_t> possible = possible_protocols(saved_, protocol_, state);
    PastTransaction past;
    for (const std::uint32_t each : possible) {
      saved_.ledger.header.protocol = each;
      PastTransaction tried = replay_reply(profiler, state);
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

  // If the reply alone does not reproduce the call, the server's entries are tried too.
  [[nodiscard]] PastTransaction replay_reply(const Profiler& profiler,
                                             const Snapshot& state) const {
    const auto [call, view] = rebuild_call(saved_, files_, state);
    const auto own_view = [seen = view](std::optional<std::uint32_t> after) {
      if (!after) return seen;
      throw Error("a saved transaction shows the state of its own ledger only",
                  "For --state-at, give its hash, with --ledgers or a server.");
    };
    PastTransaction past{profile_past_call(profiler, call), own_view, true};
    if (!server_ || past.call.profile.run.fidelity == Fidelity::exact) return past;
    const auto ledger = std::make_shared<const Ledger>(saved_.ledger);
    ProfiledCall fetched =
        replay_past(profiler, std::make_shared<ServerCall>(server_, ledger, 0, files_)).call;
    if (fetched.profile.run.fidelity <= past.call.profile.run.fidelity)
      past.call = std::move(fetched);
    return past;
  }

  FileSources files_;
  std::optional<std::uint32_t> protocol_;  // The user's choice, for a file that does not say.
  SavedTransaction saved_;
  std::shared_ptr<LiveNetwork> server_;
};

}  // namespace

std::unique_ptr<History> history_in_reply(const HistorySources& sources, SavedReply saved) {
  return std::make_unique<SavedHistory>(sources, std::move(saved));
}

}  // namespace soroprof
