#include "monitor/store/catalog.h"

#include "base/text.h"
#include "monitor/store/code.h"
#include "monitor/store/packing.h"
#include "monitor/store/stored_call.h"

namespace soroprof {

void StoreCatalog::refresh() {
  first_time_ = database_.find_number("SELECT min(closed) FROM calls").value();
  last_time_ = database_.find_number("SELECT max(closed) FROM calls").value();
  now_ = database_.now();
  read_series();
  read_names();
}

std::set<std::string> StoreCatalog::networks() const {
  std::set<std::string> names;
  for (const auto& [id, series] : series_) names.insert(series->entry.network);
  return names;
}

// The ids are in the text because there may be more than a statement can have parameters. The `+ 0`
// stops the planner from using the index by series, so that it uses the one by time.
std::string StoreCatalog::series_condition(const std::string& network) const {
  std::vector<std::string> ids{"0"};
  for (const auto& [id, series] : series_) {
    if (series->entry.network == network) ids.push_back(std::to_string(id));
  }
  return "series + 0 IN (" + joined(ids, ", ") + ")";
}

std::uint64_t StoreCatalog::latest_time(const std::string& network) const {
  const std::string of_network = series_condition(network);
  // The daily roll-ups give the day to look in, so other networks' later calls are not scanned.
  const auto latest_until = [&](std::uint64_t end) {
    const auto day =
        database_.find_number("SELECT start FROM rollups WHERE width = ? AND start <= ? AND " +
                                  of_network + " ORDER BY start DESC LIMIT 1",
                              {seconds_in_day, end});
    return database_.find_number("SELECT closed FROM calls WHERE closed <= ? AND " + of_network +
                                     " ORDER BY closed DESC LIMIT 1",
                                 {std::min(end, day.value_or(0) + seconds_in_day - 1)});
  };
  // The network's clock may be a little ahead of ours.
  const auto past = latest_until(now_ + seconds_in_hour);
  return past ? *past : latest_until(last_time_).value_or(0);
}

void StoreCatalog::read_series() {
  decltype(series_) current;
  SqlValues unknown;
  database_.run("SELECT id FROM series", {}, [&](const SqlRow& row) {
    const auto known = series_.find(row.id(0));
    if (known == series_.end()) {
      unknown.emplace_back(row.id(0));
    } else {
      current.insert(*known);
    }
  });
  database_.run_for_all(
      "SELECT id, data FROM series WHERE id IN (?)", unknown, [&](const SqlRow& row) {
        current[row.id(0)] = std::make_shared<CallSeries>(unpack<CallSeries>(row.bytes(1)));
      });
  series_ = std::move(current);
}

void StoreCatalog::read_names() {
  ContractNames names;
  std::set<std::string> addresses;
  database_.run("SELECT address, name FROM contracts", {},
                [&](const SqlRow& row) { names.emplace(row.bytes(0), row.bytes(1)); });
  database_.run("SELECT hash, crate, naming FROM code", {}, [&](const SqlRow& row) {
    const std::string hash(row.bytes(0));
    const auto naming = static_cast<Naming>(row.id(2));
    if (!row.bytes(1).empty()) names.emplace(hash, row.bytes(1));
    if (naming_.try_emplace(hash, naming).first->second == naming) return;
    naming_[hash] = naming;
    symbols_.erase(hash);
    ++symbols_revision_;
  });
  for (const auto& [id, series] : series_) {
    for (const auto& [contract, wasm] : series->code) {
      if (const auto crate = names.find(wasm); crate != names.end())
        names.emplace(contract, crate->second);
      addresses.insert(contract);
    }
    addresses.insert(series->entry.contract);
  }
  labels_.contracts = label_contracts(addresses, names);
}

std::string StoreCatalog::label_of(const EntryPoint& entry) const {
  return entry.contract.empty() ? entry.function : name_of(entry.contract) + "::" + entry.function;
}

const Symbols& StoreCatalog::load_symbols(const std::string& wasm_hash) {
  if (!wasm_hash.empty() && !symbols_.contains(wasm_hash)) {
    if (auto table = stored_symbols(database_, wasm_hash)) symbols_[wasm_hash] = std::move(*table);
  }
  return symbols_;
}

}  // namespace soroprof
