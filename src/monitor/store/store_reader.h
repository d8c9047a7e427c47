// Everything that is needed to query a store, with its caches.
#pragma once

#include "monitor/store/event_reader.h"
#include "monitor/store/traffic_reader.h"
#include "monitor/store/tree_reader.h"

namespace soroprof {

class StoreReader {
 public:
  explicit StoreReader(Database& database) : catalog_(database) {}
  StoreReader(const StoreReader&) = delete;
  StoreReader& operator=(const StoreReader&) = delete;

  // Every other method must be called within `questions`. They then see the store as of one moment,
  // whatever is being written.
  void read(const std::function<void()>& questions) {
    database().transaction(DatabaseAccess::read, [&] {
      catalog_.refresh();
      questions();
    });
  }

  Traffic traffic(const CallFilter& filter) { return read_traffic(catalog_, filter); }
  std::vector<Traffic> recent_traffic(const CallFilter& filter, std::uint64_t days) {
    return read_recent_traffic(catalog_, filter, days);
  }
  Database& database() { return catalog_.database(); }
  StoreCatalog& catalog() { return catalog_; }
  TreeReader& trees() { return trees_; }

 private:
  StoreCatalog catalog_;
  TreeReader trees_{catalog_};
};

}  // namespace soroprof
