// Reads single stored calls. The web app names them "events".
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

std::optional<StoredEvent> find_event(const StoreCatalog& catalog, StoredId id);
// A page of the traffic's calls, the costliest first.
std::vector<StoredEvent> costliest_events(const StoreCatalog& catalog, const Traffic& traffic,
                                          std::uint64_t offset, std::uint64_t limit);
// Those whose hash, or whose inner hash, starts with these hex digits.
std::vector<StoredEvent> events_with_hash(const StoreCatalog& catalog, const std::string& digits,
                                          std::uint64_t limit);

}  // namespace soroprof
