#include "monitor/store/call_writer.h"

#include <fmt/format.h>

#include <set>

#include "base/compression.h"
#include "monitor/store/code.h"
#include "monitor/store/packing.h"
#include "monitor/store/rollups.h"
#include "monitor/trends/headroom.h"

namespace soroprof {
namespace {

enum class TraceReason : std::uint8_t { example, failure, near_limit };

// How many traces to keep of each series in each hour.
constexpr std::uint64_t examples_kept = 2;
constexpr std::uint64_t failures_kept = 10;

std::optional<TraceReason> reason_to_keep(const StoredCall& call, const CallTally& hour) {
  if (!call.series.replayed) return std::nullopt;
  if (call.series.status != Status::success)
    return hour.calls < failures_kept ? std::optional(TraceReason::failure) : std::nullopt;
  const LimitPeak peak = tightest_limit(call.figures.used, call.series.allowed);
  if (peak.share() >= near_limit_share && peak.used > hour.peaks.at(peak.limit))
    return TraceReason::near_limit;
  // A call that costs far more than any other in its hour is kept, since people will want to see
  // it.
  const bool stands_out = call.figures.cpu() > hour.peaks[0] + hour.peaks[0] / 4;
  return hour.calls < examples_kept || stands_out ? std::optional(TraceReason::example)
                                                  : std::nullopt;
}

// Removes from `items` those that the table already has.
template <typename Item>
void drop_known(Database& database, const char* table, std::map<StoredId, Item>& items) {
  SqlValues ids;
  for (const auto& [id, item] : items) ids.emplace_back(id);
  database.run_for_all(fmt::format("SELECT id FROM {} WHERE id IN (?)", table), ids,
                       [&](const SqlRow& row) { items.erase(row.id(0)); });
}

void insert_data(Database& database, const char* table, const std::map<StoredId, Bytes>& items) {
  const auto rows = mapped(items, [](const auto& it) {
    return SqlValues{it.first, SqlBlob{it.second}};
  });
  database.insert(fmt::format("{} (id, data)", table), rows);
}

void write_layouts(Database& database, std::map<StoredId, const PackedTree*> by_layout) {
  drop_known(database, "layouts", by_layout);
  std::map<StoredId, Bytes> layouts;
  std::map<StoredId, Bytes> frames;
  std::map<StoredId, StoredStack> stacks;
  for (const auto& [id, tree] : by_layout) {
    layouts.emplace(id, zstd(tree->layout));
    frames.insert(tree->frames.begin(), tree->frames.end());
    stacks.insert(tree->stacks.begin(), tree->stacks.end());
  }
  std::vector<SqlValues> rows;
  rows.reserve(stacks.size());
  for (const auto& [id, stack] : stacks)
    rows.push_back({id, stack.parent, stack.frame, stack.site});
  insert_data(database, "frames", frames);
  database.insert("stacks (id, parent, frame, site)", rows);
  insert_data(database, "layouts", layouts);
}

void write_trees(Database& database, std::map<StoredId, const PackedTree*> trees) {
  drop_known(database, "trees", trees);
  std::map<StoredId, const PackedTree*> by_layout;
  std::vector<SqlValues> rows;
  for (const auto& [id, tree] : trees) {
    by_layout.emplace(tree->layout_id, tree);
    rows.push_back({id, tree->layout_id, SqlBlob{zstd(tree->values)}});
  }
  write_layouts(database, std::move(by_layout));
  database.insert("trees (id, layout, data)", rows);
}

void drop_oldest_traces(Database& database, TraceReason reason, std::uint64_t most_traces) {
  const auto count = static_cast<std::uint64_t>(
      database.number("SELECT count(*) FROM traces WHERE reason = ?", {static_cast<int>(reason)}));
  if (count <= most_traces) return;
  database.execute(
      "DELETE FROM traces WHERE id IN "
      "(SELECT id FROM traces WHERE reason = ? ORDER BY closed LIMIT ?)",
      {static_cast<int>(reason), count - most_traces});
}

class CallWriter {
 public:
  CallWriter(Database& database, std::uint64_t most_traces)
      : database_(database),
        most_traces_(most_traces),
        rollups_(database),
        last_id_(database.number("SELECT max(id) FROM calls")) {}

  std::vector<WrittenCall> write(const std::vector<StoredCall>& calls) {
    find_stored(calls);
    std::vector<WrittenCall> written;
    std::set<Identity> seen;
    for (const StoredCall& call : calls) {
      const Identity identity(call.hash, call.fingerprint);
      const auto old = stored_.find(identity);
      const bool is_new = old == stored_.end();
      if (!is_new && (old->second.tree != 0 || !call.tree)) continue;
      if (!seen.insert(identity).second) continue;
      if (!is_new) {
        rollups_.remove(old->second);
        database_.execute("DELETE FROM calls WHERE id = ?", {old->second.id});
      }
      written.push_back(add(call, is_new ? ++last_id_ : old->second.id));
    }
    finish();
    return written;
  }

 private:
  using Identity = std::pair<Bytes, StoredId>;

  void find_stored(const std::vector<StoredCall>& calls) {
    SqlValues hashes;
    for (const StoredCall& call : calls) hashes.emplace_back(SqlBlob{call.hash});
    database_.run_for_all(
        "SELECT hash, fingerprint, id, series, tree, closed, figures FROM calls WHERE hash IN (?)",
        hashes, [&](const SqlRow& row) {
          stored_[{Bytes(row.bytes(0)), row.id(1)}] = {
              row.id(2), row.id(3), row.id(4), row.number(5), unpack<CallFigures>(row.bytes(6))};
        });
  }

  WrittenCall add(const StoredCall& call, StoredId id) {
    const Bytes series = pack(call.series);
    const StoredId wording = id_of(call.wording);
    TalliedCall tallied{id, id_of(series), call.tree ? call.tree->id : 0, call.close_time,
                        call.figures};
    series_.try_emplace(tallied.series, &call);
    wordings_.try_emplace(wording, call.wording);
    names_.insert(call.input->names.begin(), call.input->names.end());
    if (call.tree) trees_.try_emplace(call.tree->id, call.tree.get());
    const auto reason = reason_to_keep(call, rollups_.hour_of(tallied));
    tallied.has_trace = reason && most_traces_ > 0;
    if (tallied.has_trace) keep_trace(call, id, *reason);
    rollups_.add(tallied);
    rows_.push_back({id, SqlBlob{call.hash}, SqlBlob{call.inner_hash}, call.fingerprint,
                     tallied.series, call.close_time, call.figures.cpu(), tallied.tree, wording,
                     SqlBlob{pack(call.figures)}, SqlBlob{call.numbers}, call.tried});
    return {&call, id, tallied.series};
  }

  void keep_trace(const StoredCall& call, StoredId id, TraceReason reason) {
    const auto [packed, added] = packed_traces_.try_emplace(call.input.get());
    if (added) {
      store_code(database_, *call.input);
      packed->second = pack_trace(*call.input);
    }
    database_.insert("traces (id, reason, closed, data)",
                     {{id, static_cast<int>(reason), call.close_time, SqlBlob{packed->second}}});
    reasons_.insert(reason);
  }

  void finish() {
    store_names(database_, names_);
    drop_known(database_, "series", series_);
    for (const auto& [id, call] : series_) {
      store_code(database_, *call->input);
      insert_data(database_, "series", {{id, pack(call->series)}});
    }
    drop_known(database_, "wordings", wordings_);
    for (auto& [id, wording] : wordings_) wording = zstd(wording);
    insert_data(database_, "wordings", wordings_);
    write_trees(database_, trees_);
    database_.insert(
        "calls (id, hash, inner_hash, fingerprint, series, closed, cpu, tree, wording, figures, "
        "data, tried)",
        rows_);
    rollups_.write();
    for (const TraceReason reason : reasons_) drop_oldest_traces(database_, reason, most_traces_);
  }

  Database& database_;
  std::uint64_t most_traces_;
  RollupWriter rollups_;
  StoredId last_id_;
  std::map<Identity, TalliedCall> stored_;
  std::map<StoredId, const StoredCall*> series_;
  std::map<StoredId, Bytes> wordings_;
  std::map<StoredId, const PackedTree*> trees_;
  std::map<const CallInput*, Bytes> packed_traces_;
  std::set<TraceReason> reasons_;
  ContractNames names_;
  std::vector<SqlValues> rows_;
};

}  // namespace

std::vector<WrittenCall> write_calls(Database& database, const std::vector<StoredCall>& calls,
                                     std::uint64_t most_traces) {
  return CallWriter(database, most_traces).write(calls);
}

bool has_tree_of(Database& database, ByteView hash, StoredId fingerprint) {
  return database.number("SELECT tree FROM calls WHERE hash = ? AND fingerprint = ?",
                         {SqlBlob{Bytes(hash)}, fingerprint}) != 0;
}

void drop_surplus_traces(Database& database, std::uint64_t most_traces) {
  for (const TraceReason reason :
       {TraceReason::example, TraceReason::failure, TraceReason::near_limit})
    drop_oldest_traces(database, reason, most_traces);
}

}  // namespace soroprof
