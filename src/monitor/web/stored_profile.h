// Profiles that come back out of a store: one call's, or the sum of many.
#pragma once

#include <optional>

#include "engine/replay/span_log.h"
#include "monitor/store/store_reader.h"

namespace soroprof {

struct StoredProfile {
  Profile named;
  Symbols symbols;
  ProfiledCall rerun;  // It has no input, unless the call was run again.
};

// The exact sum of the slices' replayed calls.
StoredProfile summed_profile(StoreReader& reader, const Slices& slices, const std::string& title);

// From its stored tree, with no timeline, no spans and no fee frames.
StoredProfile profile_of_event(StoreReader& reader, const StoredEvent& event);
// Runs its kept trace again, for all that a tree lacks. Empty if there is no trace, or if the new
// run does not cost what the stored one did.
std::optional<StoredProfile> rerun_event(StoreReader& reader, const StoredEvent& event,
                                         SpanOptions spans);

// Copies the event's run and bill into the profile of its tree. It keeps `folded`, which the stored
// report does not have.
void add_report(Profile& of_tree, const StoredEvent& event);

}  // namespace soroprof
