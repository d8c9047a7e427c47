// A store that is open for questions.
#pragma once

#include "monitor/store/event_reader.h"
#include "monitor/store/progress.h"
#include "monitor/store/traffic_reader.h"
#include "monitor/store/tree_reader.h"

namespace soroprof {

class StoreReader {
 public:
  explicit StoreReader(Database& database) : database_(database) {}
  StoreReader(const StoreReader&) = delete;
  StoreReader& operator=(const StoreReader&) = delete;

  // Every other method must be called within `questions`. They then see the store as of one moment,
  // whatever is being written.
  void read(const std::function<void()>& questions) {
    database_.transaction(DatabaseAccess::read, [&] {
      catalog_.refresh();
      questions();
    });
  }

  Traffic traffic(const CallFilter& filter) { return read_traffic(database_, catalog_, filter); }
  std::vector<Traffic> recent_traffic(const CallFilter& filter, std::uint64_t days) {
    return read_recent_traffic(database_, catalog_, filter, days);
  }
  StoredProgress progress() { return read_progress(database_); }
  std::uint64_t networks_reset() { return soroprof::networks_reset(database_); }
  StoreCatalog& catalog() { return catalog_; }
  TreeReader& trees() { return trees_; }
  EventReader& events() { return events_; }

 private:
  Database& database_;
  StoreCatalog catalog_{database_};
  TreeReader trees_{database_, catalog_};
  EventReader events_{database_, catalog_};
};

}  // namespace soroprof
