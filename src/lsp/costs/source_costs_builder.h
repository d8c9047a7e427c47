// Lays the calls of a workload out on the author's files.
#pragma once

#include "analysis/gate/judgement.h"
#include "lsp/costs/source_costs.h"
#include "model/symbol_table.h"

namespace soroprof {

struct ShownCall {
  std::string name;
  const Profile& profile;  // One call's, or a store's sum.
  const Symbols& symbols;
  bool may_fail = false;  // Its failure is what the author meant.
};

class SourceCostsBuilder {
 public:
  // Figures of any other Wasm than `current`, by hex hash, may be of other source than is there
  // now.
  void add_current(const std::set<std::string>& current) {
    current_.insert(current.begin(), current.end());
  }
  // So that a contract's functions are known, even if no call reaches it.
  void add_code(const std::string& wasm, const SymbolTable& table);
  // Returns true if it is now the call that some function shows, and so needs a page.
  bool add(const ShownCall& call);

  void add_changes(const std::vector<GateResult>& results, const std::string& against,
                   Severity of_regression);
  void add_finding(const Path& file, Finding finding);

  // It has a page, as yet with no file, for each call that a function shows.
  SourceCosts finish() &&;

 private:
  using Place = std::pair<Path, std::uint32_t>;

  // Empty for a file that is not the author's.
  Path file_of(const SymbolTable& table, const std::string& name);
  std::optional<Place> place_of(const ShownCall& call, SourceLine at);
  [[nodiscard]] std::optional<Place> function_place(const Frame& contract_call) const;

  void add_lines(const ShownCall& call);
  bool add_functions(const ShownCall& call);
  void add_failure(const ShownCall& call);
  void add_advice(const ShownCall& call);
  // Of those that have one place and one kind, that with the most `weight` is kept.
  void keep(const std::optional<Place>& place, Finding finding, double weight = 0);
  [[nodiscard]] std::optional<Place> entry_of(const std::string& call) const;
  [[nodiscard]] std::optional<Place> cause_of_rise(const GateResult& result) const;

  SourceCosts costs_;
  std::set<std::string> current_;
  std::set<std::string> known_code_;
  std::map<Path, Path> canonical_;
  std::map<std::pair<std::string, std::string>, Place> functions_;  // By Wasm and name.
  std::map<std::string, Place> entries_;  // The function that each call is to.
  std::map<std::pair<Place, std::string>, std::pair<double, Finding>> findings_;
  std::set<std::pair<std::string, std::string>>
      advised_;  // On a whole contract: its kind and its file.
};

}  // namespace soroprof
