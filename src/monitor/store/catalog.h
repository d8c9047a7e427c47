// A copy in memory of the small tables that every query needs: series, contracts' names and
// symbols.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "model/labels.h"
#include "model/symbol_table.h"
#include "monitor/store/database.h"
#include "monitor/trends/function_traffic.h"

namespace soroprof {

class StoreCatalog {
 public:
  explicit StoreCatalog(Database& database) : database_(database) {}

  // Call this at the start of each read transaction.
  void refresh();

  [[nodiscard]] Database& database() const { return database_; }
  [[nodiscard]] const auto& series() const { return series_; }
  // Close times; both 0 for an empty store.
  [[nodiscard]] std::uint64_t first_time() const { return first_time_; }
  [[nodiscard]] std::uint64_t last_time() const { return last_time_; }
  // By the database's clock, as of `refresh`.
  [[nodiscard]] std::uint64_t now() const { return now_; }

  [[nodiscard]] std::set<std::string> networks() const;
  // SQL that holds for the rows whose `series` is of that network.
  [[nodiscard]] std::string series_condition(const std::string& network) const;
  // When the network's latest call closed. A trace can have any date, so calls in the future count
  // only if there are no others. Call it within a transaction.
  [[nodiscard]] std::uint64_t latest_time(const std::string& network) const;

  [[nodiscard]] const Labels& labels() const { return labels_; }
  [[nodiscard]] std::string name_of(const std::string& contract) const {
    return labels_.contract(contract);
  }
  // "token::transfer".
  [[nodiscard]] std::string label_of(const EntryPoint& entry) const;

  [[nodiscard]] const std::map<std::string, Naming>& naming() const { return naming_; }
  // Changes whenever a Wasm that was stored before gets better symbols.
  [[nodiscard]] std::uint64_t symbols_revision() const { return symbols_revision_; }
  // Loads that Wasm's symbols, if it has any, and returns all that have been loaded.
  const Symbols& load_symbols(const std::string& wasm_hash);
  [[nodiscard]] const Symbols& symbols() const { return symbols_; }
  // Overrides the stored symbols, whose lines are those of the source when the calls were stored.
  void use_symbols(const std::string& wasm_hash, SymbolTable table) {
    symbols_[wasm_hash] = std::move(table);
  }

 private:
  void read_series();
  void read_names();

  Database& database_;
  std::map<StoredId, std::shared_ptr<const CallSeries>> series_;
  std::uint64_t first_time_ = 0;
  std::uint64_t last_time_ = 0;
  std::uint64_t now_ = 0;
  Labels labels_;  // Of contracts only.
  std::map<std::string, Naming> naming_;
  Symbols symbols_;
  std::uint64_t symbols_revision_ = 0;
};

}  // namespace soroprof
