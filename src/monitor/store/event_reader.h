// Single stored calls: the pages' "events".
#pragma once

#include <optional>
#include <vector>

#include "monitor/store/catalog.h"
#include "monitor/store/stored_call.h"

namespace soroprof {

struct StoredEvent {
  StoredId id = 0;
  StoredId tree = 0;
  std::shared_ptr<const CallSeries> series;
  CallFigures figures;
  bool has_trace = false;
  RawProfile report;  // Its run and its bill, with no tree.
};

class EventReader {
 public:
  EventReader(Database& database, const StoreCatalog& catalog)
      : database_(database), catalog_(catalog) {}

  std::optional<StoredEvent> find(StoredId id);
  // A page of the traffic's calls, the costliest first.
  std::vector<StoredEvent> costliest(const Traffic& traffic, std::uint64_t offset,
                                     std::uint64_t limit);
  // Those whose hash, or whose inner hash, starts with these hex digits.
  std::vector<StoredEvent> with_hash(const std::string& digits, std::uint64_t limit);
  // What it takes to run the call again, if that was kept.
  std::optional<CallInput> trace_of(const StoredEvent& event);

 private:
  void select(const char* condition, const SqlValues& values, std::vector<StoredEvent>& events);

  Database& database_;
  const StoreCatalog& catalog_;
};

}  // namespace soroprof
