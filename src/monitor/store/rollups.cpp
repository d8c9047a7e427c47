#include "monitor/store/rollups.h"

#include <algorithm>

#include "monitor/store/packing.h"

namespace soroprof {
namespace {

// A bucket's tally is stored in parts. A part is written whole whenever it changes, so once it has
// this many kinds, new calls go into another.
constexpr std::size_t most_kinds_in_part = 4000;

auto key_of(const TalliedCall& call) {
  return std::tuple(call.tree, call.figures.cpu(), call.figures.state_bytes,
                    call.figures.argument_bytes);
}

auto bucket_of(const TalliedCall& call, std::uint64_t width) {
  return std::tuple(width, call.close_time / width * width, call.series);
}

}  // namespace

OpenTally::OpenTally(CallTally tally) : tally_(std::move(tally)) {
  for (const CallKind& kind : tally_.kinds)
    places_.emplace(Key(kind.tree, kind.cpu, kind.state_bytes, kind.argument_bytes),
                    places_.size());
}

void OpenTally::add(const TalliedCall& call) {
  const CallFigures& figures = call.figures;
  tally_.first = tally_.calls++ == 0 ? call.close_time : std::min(tally_.first, call.close_time);
  tally_.last = std::max(tally_.last, call.close_time);
  tally_.fee += figures.fee.value_or(0);
  tally_.calls_with_fee += figures.fee ? 1U : 0U;
  for (std::size_t i = 0; i < figures.used.size(); ++i)
    tally_.peaks.at(i) = std::max(tally_.peaks.at(i), figures.used.at(i));
  const auto [place, added] = places_.try_emplace(key_of(call), tally_.kinds.size());
  if (added)
    tally_.kinds.push_back({call.tree, figures.cpu(), figures.state_bytes, figures.argument_bytes});
  CallKind& kind = tally_.kinds[place->second];
  ++kind.count;
  if (kind.example_has_trace) return;
  kind.example = call.id;
  kind.example_has_trace = call.has_trace;
}

bool OpenTally::remove(const TalliedCall& call) {
  const auto place = places_.find(key_of(call));
  if (place == places_.end() || tally_.kinds[place->second].count == 0) return false;
  --tally_.kinds[place->second].count;
  --tally_.calls;
  tally_.fee -= call.figures.fee.value_or(0);
  tally_.calls_with_fee -= call.figures.fee ? 1U : 0U;
  return true;
}

void RollupWriter::read_parts(const Bucket& bucket, const std::string& which) {
  const auto [width, start, series] = bucket;
  Parts& parts = buckets_[bucket];
  database_.run(
      "SELECT part, data FROM rollups WHERE width = ? AND start = ? AND series = ? " + which,
      {width, start, series},
      [&](const SqlRow& row) { parts.emplace(row.id(0), unpack<CallTally>(row.bytes(1))); });
}

RollupWriter::Parts& RollupWriter::parts_of(const Bucket& bucket) {
  Parts& parts = buckets_[bucket];
  if (parts.empty()) read_parts(bucket, "ORDER BY part DESC LIMIT 1");
  if (parts.empty()) parts.emplace(0, CallTally());
  return parts;
}

const CallTally& RollupWriter::hour_of(const TalliedCall& call) {
  return parts_of(bucket_of(call, seconds_in_hour)).rbegin()->second.tally();
}

void RollupWriter::add(const TalliedCall& call) {
  for (const std::uint64_t width : rollup_widths) {
    Parts& parts = parts_of(bucket_of(call, width));
    const auto& [last, open] = *parts.rbegin();
    parts.try_emplace(open.tally().kinds.size() < most_kinds_in_part ? last : last + 1)
        .first->second.add(call);
  }
}

void RollupWriter::remove(const TalliedCall& call) {
  for (const std::uint64_t width : rollup_widths) {
    const Bucket bucket = bucket_of(call, width);
    Parts& parts = parts_of(bucket);
    // The call may be in any part, and so far only the latest may have been read.
    if (const std::int64_t first_read = parts.begin()->first; first_read > 0)
      read_parts(bucket, "AND part < " + std::to_string(first_read));
    if (std::ranges::none_of(parts, [&](auto& part) { return part.second.remove(call); }))
      throw Malformed("a stored call is not in its roll-up");
  }
}

void RollupWriter::write() {
  for (const auto& [bucket, parts] : buckets_) {
    const auto [width, start, series] = bucket;
    for (const auto& [part, open] : parts) {
      CallTally tally = open.tally();
      std::erase_if(tally.kinds, [](const CallKind& kind) { return kind.count == 0; });
      if (tally.calls == 0) {
        database_.execute(
            "DELETE FROM rollups WHERE width = ? AND start = ? AND series = ? AND part = ?",
            {width, start, series, part});
        continue;
      }
      database_.execute(
          "INSERT INTO rollups VALUES (?, ?, ?, ?, ?) "
          "ON CONFLICT (width, start, series, part) DO UPDATE SET data = excluded.data",
          {width, start, series, part, SqlBlob{pack(tally)}});
    }
  }
  buckets_.clear();
}

}  // namespace soroprof
