#include "tools/verify/verify.h"

#include "ledger/history/reproduce.h"

namespace soroprof {

Verification verify_ledgers(const VerifyRequest& request) {
  if (!request.sources.has_ledgers())
    throw Error("no ledgers were given",
                "Name LedgerCloseMeta files, or a folder of them, with --ledgers, or give --lake.");
  Verification result;
  const auto check = [&](RecordedCall& recorded) -> OrderedWork::Sequel {
    thread_local SymbolFinder symbols =
        request.with_symbols ? request.sources.symbols(true) : SymbolFinder();
    const ProfiledCall call = profile_past_call(
        Profiler(request.sources.quick_replay(), request.with_symbols ? &symbols : nullptr),
        recorded.rebuilt());
    return [&, text = request.describe(call, recorded.file), fidelity = call.profile.run.fidelity] {
      ++result.counts[fidelity];
      request.deliver(text);
    };
  };
  OrderedWork work(request.threads);
  const auto take = [&](const std::shared_ptr<RecordedCall>& call) {
    work.add([&check, call] { return check(*call); });
  };
  const auto without_host = [&](std::uint32_t protocol) { ++result.without_host[protocol]; };
  open_history(request.sources)->for_each_call({every_call, take, without_host});
  work.finish();
  if (result.counts.empty() && !result.without_host.empty())
    require_host(result.without_host.begin()->first);
  return result;
}

}  // namespace soroprof
