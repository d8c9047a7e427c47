// A run's costs under names that another build would give too: no hashes, and no line numbers but
// those counted from the start of a function. Comparisons and baselines are made of these.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "model/profile.h"

namespace soroprof {

struct CostRow {
  ContractLabel contract;
  std::string file;
  std::string name;
  std::int64_t offset = 0;  // Of a line from its function's first, or a nameless function's index.
  std::string callees;      // What it calls, by which it is matched when its offset changes.
  Cost cost;                // The fee leaves out unused declarations, which the sender chose.
  bool is_nameless = false;
  // A baseline does not keep these two.
  std::uint32_t line = 0;
  std::string file_label;
  // These two say what kind of row it is, so that no code has to parse its name.
  Phase phase = Phase::other;  // Of a row of the host's work.
  bool is_code = false;        // Of a row of keys: it is the entry of a contract's Wasm.

  [[nodiscard]] auto identity() const { return std::tuple(contract, file, name); }
  [[nodiscard]] std::string title() const { return ContractLabel{name, contract.qualifier}.text(); }
  // Its file, or else its contract.
  [[nodiscard]] std::string place() const { return file.empty() ? contract.text() : file_label; }
};
using CostRows = std::vector<CostRow>;

// All its text is printable.
struct CostSummary {
  std::string call;
  // The call without a hash or an address, which another run of it need not share.
  std::string entry_point;
  std::uint32_t protocol = 0;
  std::string settings;  // A fingerprint of the network's.
  std::string auth;      // How a test's mocked auth was priced. Empty if that is not known.
  Status status = Status::success;
  std::string result;
  std::uint64_t fee_per_10k_instructions = 0;
  std::vector<std::string> doubts;  // Why its parts may be in the wrong place.

  ResourceUse resources;  // CPU, memory, fee, rent, and all that the network limits.
  CostRows phases;        // They sum to the total.
  CostRows functions;     // The guest's. These and `host` together also sum to the total.
  CostRows host;
  CostRows lines;  // A function's are in the order of the source.
  CostRows keys;

  [[nodiscard]] Cost total() const;
  [[nodiscard]] bool has_rows() const { return !phases.empty(); }
  [[nodiscard]] CostSummary without_rows() const;
};

// Its `settings` and `auth` are left for the caller, since a profile does not hold them.
CostSummary summarize_costs(const Profile& profile);
// The same with no rows, which is much quicker.
CostSummary summarize_totals(const Profile& profile);

// Whether it changes in every call when a Wasm grows.
bool follows_code_size(Resource resource);
bool follows_code_size(const CostRow& row);

// The name of the row for that phase. Baselines keep these names.
std::string row_name(Phase phase);
inline constexpr const char* code_row_name = "code";

// The row, with no cost, that each frame is counted in.
CostRows frame_rows(const Profile& profile);
Cost own_cost(const CallTree& tree, NodeId id);

}  // namespace soroprof
