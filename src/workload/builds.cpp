#include "workload/builds.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "engine/host/call_summary.h"
#include "engine/wasm/module.h"
#include "stellar/xdr.h"

namespace soroprof {

Bytes wasm_at(const Invocation& call, const std::string& contract) {
  const Bytes hash = executable_at(call, contract).wasm_hash;
  const ByteView code = hash.empty() ? ByteView() : call.entry_at(xdr::code_key(hash));
  return code.empty() ? "" : xdr::wasm_of(code);
}

std::size_t likeness(const Bytes& first, const Bytes& second) {
  std::map<std::string, int> counts;
  for (const Bytes* wasm : {&first, &second}) {
    for (const std::string& name : wasm::decode(*wasm).contract_functions()) {
      if (!name.starts_with('_')) ++counts[name];
    }
  }
  const auto shared =
      std::ranges::count_if(counts, [](const auto& item) { return item.second == 2; });
  return counts.empty() ? 0 : 100 * static_cast<std::size_t>(shared) / counts.size();
}

const WorkloadContract& contract_replaced_by(const Workload& workload, const std::string& name,
                                             const Bytes& wasm) {
  // Contracts that run the same code are replaced together, so they count as one.
  std::map<ByteView, const WorkloadContract*> fitting;
  std::size_t most_alike = workload.contracts.size() == 1 ? 0 : least_likeness;
  for (const WorkloadContract& contract : workload.contracts) {
    const bool is_named = same_name(contract.name, name) || same_name(contract.package, name);
    const std::size_t alike = name.empty() ? likeness(contract.wasm, wasm) : 100;
    if (alike < most_alike || (!name.empty() && !is_named)) continue;
    if (alike > std::exchange(most_alike, alike)) fitting.clear();
    fitting.emplace(contract.wasm, &contract);
  }
  if (fitting.size() == 1) return *fitting.begin()->second;
  throw Error(name.empty() ? fmt::format("it is not clear which contract of {} the new build is",
                                         workload.title)
                           : fmt::format("'{}' is not one contract of {}", name, workload.title),
              workload.contracts.empty()
                  ? "Give a workload that has contracts of its own."
                  : "Write --wasm CONTRACT=FILE, with one of these: " +
                        listed(mapped(workload.contracts, &WorkloadContract::name), 30) + ".");
}

}  // namespace soroprof
