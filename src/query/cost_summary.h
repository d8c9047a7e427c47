// A run's costs under names that another build would give too: no hashes, and no line numbers but
// those counted from the start of a function. Comparisons and baselines are made of these.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "model/profile.h"

namespace soroprof {

struct Spend {
  std::uint64_t cpu = 0;
  std::uint64_t memory = 0;
  std::uint64_t fee = 0;  // Without what was declared and not used, which is the sender's doing.

  Spend& operator+=(const Spend& other) {
    cpu += other.cpu;
    memory += other.memory;
    fee += other.fee;
    return *this;
  }
  bool operator==(const Spend&) const = default;
};

struct Measure {
  const char* name;
  const char* label;
  std::uint64_t Spend::*of;
};
inline constexpr std::array<Measure, 3> measures{{{"cpu", "CPU instructions", &Spend::cpu},
                                                  {"memory", "bytes of memory", &Spend::memory},
                                                  {"fee", "stroops", &Spend::fee}}};
// Throws Error, listing the names.
const Measure& measure_named(std::string_view name);

struct CostRow {
  std::string contract;
  std::string file;
  std::string name;
  std::int64_t offset = 0;  // Of a line from its function's first, or a nameless function's index.
  std::string callees;      // What those two are known by when their offset changes.
  Spend spend;
  std::uint32_t line = 0;  // In its file. A baseline does not keep it.

  [[nodiscard]] auto identity() const { return std::tuple(contract, file, name); }
  [[nodiscard]] bool is_nameless() const { return name.starts_with("wasm_func["); }
};
using CostRows = std::vector<CostRow>;

// All its text is printable.
struct CostSummary {
  std::string call;
  std::uint32_t protocol = 0;
  std::string settings;  // A fingerprint of the network's.
  Status status = Status::success;
  std::string result;
  std::vector<std::string> doubts;  // Why its parts may be in the wrong place.

  std::map<std::string, std::uint64_t> resources;  // The measures, and the limits by their names.
  CostRows phases;                                 // They sum to the total.
  CostRows functions;                              // The guest's. With `host`, they do too.
  CostRows host;
  CostRows lines;  // A function's are in the order of the source.
  CostRows keys;

  [[nodiscard]] Spend total() const;
};

// Names by address.
using ContractLabels = std::map<std::string, std::string>;
ContractLabels contract_labels(const Profile& profile);

// The profile must be named. `labels` go before the names that it has for those contracts.
CostSummary summarize_costs(const Profile& profile, const ContractLabels& labels = {});
// The row, with no cost, that each frame is counted in.
CostRows frame_rows(const Profile& profile, const ContractLabels& labels);
Spend spend_of(const CallTree& tree, NodeId id);

}  // namespace soroprof
