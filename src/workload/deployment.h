// A workload as it would be on the network: deployed once, with calls that recur as time passes.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "ledger/sandbox/sandbox.h"
#include "model/verdict.h"

namespace soroprof {

// New Wasm, by the hash of the Wasm that it replaces.
using Builds = std::map<Bytes, Bytes>;

struct CallRequest {
  Bytes function;  // A HostFunction.
  std::string source;
  std::string source_name;  // As the workload knows it.
  MissingCheckAuth missing_check_auth = MissingCheckAuth::refuse;
};

// A ledger, and the calls that can be made on it. A call goes by its index in the workload.
class DeployedCalls {
 public:
  DeployedCalls() = default;
  DeployedCalls(const DeployedCalls&) = default;
  DeployedCalls& operator=(const DeployedCalls&) = delete;
  virtual ~DeployedCalls() = default;

  // It goes on from the same state, and neither sees what the other does afterwards.
  [[nodiscard]] virtual std::unique_ptr<DeployedCalls> fork() const = 0;
  virtual Sandbox& sandbox() = 0;
  [[nodiscard]] virtual const ContractNames& names() const = 0;

  // `round` counts the times that it has been made since the deployment, from 1.
  virtual CallRequest request(std::size_t call, std::uint64_t round) = 0;
  // A later call's arguments may be made from what this one returned.
  virtual void note_result(std::size_t /*call*/, const Bytes& /*value*/) {}
  // After how many rounds its arguments follow the same pattern again.
  [[nodiscard]] virtual std::uint64_t cycle(std::size_t /*call*/) const { return 1; }
};

struct DeploymentPlan {
  std::set<std::size_t> recurring;  // The calls that will be made again and again.
  Builds builds;
  // It is told of each upload, deployment and set-up call, once that has succeeded.
  std::function<void(const std::string& name, const CallInput&, const Outcome&)> see;
};

struct Deployment {
  std::unique_ptr<DeployedCalls> calls;
  std::set<Bytes> keys;  // Of the code, the instances and the persistent entries that it needs.
  std::vector<std::string> assumptions;
  Unknowns unknowns;
};

// Whether someone must keep the entry alive. An asset's contract is left out, since it belongs to
// everyone who uses that asset.
bool is_lasting(const LedgerEntry& entry);

}  // namespace soroprof
