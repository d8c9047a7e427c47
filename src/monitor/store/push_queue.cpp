#include "monitor/store/push_queue.h"

#include "base/lists.h"
#include "monitor/store/lease.h"
#include "monitor/store/packing.h"
#include "monitor/store/schema.h"

namespace soroprof {

void queue_profiles(Database& database, const std::vector<WrittenCall>& calls) {
  std::map<std::pair<StoredId, std::uint64_t>, QueuedProfile> profiles;
  for (const auto& [call, id, series] : calls) {
    if (!call->tree) continue;
    const QueuedProfile first{id, series, call->close_time};
    ++profiles.try_emplace({series, call->close_time}, first).first->second.trees[call->tree->id];
  }
  database.insert("pushes (id, series, closed, trees, refused, worker, lease_end)",
                  mapped(profiles, [](const auto& item) {
                    const QueuedProfile& it = item.second;
                    return SqlValues{
                        it.id,         it.series, it.close_time, SqlBlob{pack(it.trees)}, 0,
                        std::string(), 0};
                  }));
}

PushQueue::PushQueue(Database& database)
    : database_(database), round_(database.number("SELECT max(refused) FROM pushes") + 1) {}

std::vector<QueuedProfile> PushQueue::claim(std::size_t most, bool with_refused) {
  constexpr std::uint64_t lease_seconds = 60;
  constexpr std::size_t most_workers = 32;
  const std::string worker = this_worker();
  std::vector<QueuedProfile> profiles;
  change_store(database_, [&] {
    const std::uint64_t now = database_.now();
    database_.run(
        "SELECT id, series, closed, trees, refused, worker, lease_end FROM pushes "
        "WHERE refused < ? ORDER BY refused, id LIMIT ?",
        {with_refused ? round_ : 1, most * most_workers}, [&](const SqlRow& row) {
          if (profiles.size() == most || !may_take(worker, row.bytes(5), row.number(6), now))
            return;
          profiles.push_back({row.id(0), row.id(1), row.number(2), unpack<TreeCounts>(row.bytes(3)),
                              row.id(4) != 0});
        });
    update("UPDATE pushes SET worker = ?, lease_end = ?", profiles, {worker, now + lease_seconds});
  });
  return profiles;
}

void PushQueue::remove(const std::vector<QueuedProfile>& profiles) {
  change_store(database_, [&] { update("DELETE FROM pushes", profiles); });
}

void PushQueue::set_aside(const QueuedProfile& refused) {
  change_store(database_, [&] {
    update("UPDATE pushes SET refused = ?, lease_end = 0", {refused}, {round_});
  });
}

void PushQueue::give_back(const std::vector<QueuedProfile>& profiles) {
  change_store(database_, [&] { update("UPDATE pushes SET lease_end = 0", profiles); });
}

void PushQueue::update(const std::string& sql, const std::vector<QueuedProfile>& profiles,
                       SqlValues values) {
  if (profiles.empty()) return;
  append(values, mapped<SqlValue>(profiles, &QueuedProfile::id));
  database_.execute(sql + " WHERE id IN " + placeholders(profiles.size()), values);
}

}  // namespace soroprof
