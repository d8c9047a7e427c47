// Each series' calls, tallied by five minutes, hour, quarter of a day and day.
#pragma once

#include <array>
#include <map>
#include <string>
#include <tuple>

#include "monitor/store/database.h"
#include "monitor/store/stored_call.h"

namespace soroprof {

// Each divides the next.
inline constexpr std::array<std::uint64_t, 4> rollup_widths{300, seconds_in_hour,
                                                            6 * seconds_in_hour, seconds_in_day};

struct TalliedCall {
  StoredId id = 0;
  StoredId series = 0;
  StoredId tree = 0;
  std::uint64_t close_time = 0;
  CallFigures figures;
  bool has_trace = false;
};

// A tally that calls can be added to quickly.
class OpenTally {
 public:
  explicit OpenTally(CallTally tally = {});

  void add(const TalliedCall& call);
  // Returns false if it holds no such call. The peaks and times stay: the call is still stored, in
  // another series.
  bool remove(const TalliedCall& call);
  [[nodiscard]] const CallTally& tally() const { return tally_; }

 private:
  using Key = std::tuple<StoredId, std::uint64_t, std::uint64_t, std::uint64_t>;

  CallTally tally_;
  std::map<Key, std::size_t> places_;
};

// The changes of one transaction.
class RollupWriter {
 public:
  explicit RollupWriter(Database& database) : database_(database) {}

  // The tally of the call's series in its hour. If that has several parts, this is the latest.
  const CallTally& hour_of(const TalliedCall& call);
  void add(const TalliedCall& call);
  void remove(const TalliedCall& call);
  void write();

 private:
  using Bucket = std::tuple<std::uint64_t, std::uint64_t, StoredId>;  // Width, start and series.
  using Parts = std::map<std::int64_t, OpenTally>;

  // `which` is the end of the query. Parts that have been read already stay as they are.
  void read_parts(const Bucket& bucket, const std::string& which);
  Parts& parts_of(const Bucket& bucket);

  Database& database_;
  std::map<Bucket, Parts> buckets_;
};

void packed_fields(auto& io, CallKind& it) {
  io(it.tree, it.cpu, it.state_bytes, it.argument_bytes, it.count, it.example,
     it.example_has_trace);
}

void packed_fields(auto& io, CallTally& it) {
  io(it.calls, it.first, it.last, it.fee, it.calls_with_fee, it.peaks, it.kinds);
}

}  // namespace soroprof
