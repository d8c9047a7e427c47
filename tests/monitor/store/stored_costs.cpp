#include "monitor/store/stored_costs.h"

#include "base/json.h"
#include "monitor/store/databases.h"
#include "monitor/store/schema.h"

namespace soroprof::test {

Costs costs_by_chain(const Stream& stream, std::uint32_t last_ledger) {
  Costs costs;
  for (const ExpectedCall& call : stream.calls) {
    if (call.ledger <= last_ledger) costs.emplace(call.transaction, call.cpu, call.memory);
  }
  return costs;
}

Costs stored_costs(const std::string& address, const Stream& stream) {
  // Those before are set-up, which stellar-core's table does not list.
  const std::uint32_t first = stream.calls.at(0).ledger;
  const Json events = api_json(address, "events?limit=1000");
  EXPECT_EQ(events["total"], events["items"].size());
  EXPECT_EQ(events["total"],
            open_store(address, DatabaseAccess::read)->number("SELECT count(*) FROM calls"));
  Costs costs;
  std::uint64_t in_trees = 0;
  for (const Json& report : events["items"]) {
    const std::uint64_t cpu = to_unsigned(report["cost"]["cpu"]);
    in_trees += report["event"]["has_profile"] == true ? cpu : 0;
    if (report["ledger"] < first || cpu == 0) continue;
    EXPECT_EQ(report["fidelity"], "exact") << report["cause"];
    costs.emplace(report["transaction"], cpu, report["cost"]["memory"]);
  }
  EXPECT_EQ(api_json(address, "viewer")["report"]["cost"]["cpu"], in_trees);
  return costs;
}

}  // namespace soroprof::test
