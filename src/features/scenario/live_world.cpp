#include "features/scenario/live_world.h"

#include "engine/host/xdr.h"

namespace soroprof {

World world_at(Moment moment, const WorldOptions& options,
               const std::shared_ptr<std::set<Bytes>>& asked) {
  override_moment(moment, options.protocol, options.settings);
  const auto entries = [find = moment.find, asked](const Bytes& key) -> std::optional<StoredEntry> {
    asked->insert(key);
    const SeenEntry seen = find(key);
    if (seen.entry.empty()) return std::nullopt;
    return xdr::has_ttl(key) ? StoredEntry{seen.entry, seen.live_until} : StoredEntry{seen.entry};
  };
  return {.ledger = moment.ledger,
          .settings = moment.settings,
          .entries = entries,
          .network = moment.network,
          .default_settings = moment.default_settings,
          .notes = moment.notes,
          .inconsistency = moment.inconsistency};
}

}  // namespace soroprof
