// The entries that calls would have created, had they been made and not only counted.
//
// There can be millions, so none is put in the ledger until a call looks for it. That works for
// keys that count up, such as ids and timestamps. Any other cannot be told from a key that was
// never made, so the stream that creates it must make all its calls if another stream looks for
// one.
#pragma once

#include <map>
#include <memory>

#include "analysis/forecast/call_shape.h"
#include "ledger/sandbox/local_ledger.h"

namespace soroprof {

class SkippedEntries {
 public:
  // The calls that follow `model` in its lane: `count` of them, after the `earlier` ones that were
  // added before.
  struct Run {
    std::size_t stream_index = 0;
    Stream stream;
    std::shared_ptr<const MadeCall> model;
    std::uint64_t earlier = 0;
    std::uint64_t count = 0;
  };

  void add(const Run& run, const CallShape& shape);
  // `next` is the first call that is made after the run. It shows whether the keys did count up.
  void check(const Run& run, const CallShape& shape, const MadeCall& next);

  // Puts that entry in the ledger if a skipped call made it, and returns whether it did.
  bool bring_back(const Bytes& key, LocalLedger& ledger);
  // Another stream whose skipped calls may have made an entry that this call did not find.
  [[nodiscard]] std::optional<std::size_t> missed_by(const MadeCall& call,
                                                     std::size_t its_stream) const;

 private:
  struct Series {
    Run run;
    PassingKey first;  // The model's own.
  };
  struct Doubt {
    std::size_t stream_index = 0;
    bool counts_up = false;  // Though not evenly, so a call that creates such a key has a new one.

    auto operator<=>(const Doubt&) const = default;
  };

  std::map<StorageKey, std::vector<std::shared_ptr<const Series>>> series_;  // By pattern.
  std::map<StorageKey, std::set<Doubt>> doubts_;
  ForkingMap<bool> brought_back_;  // A call may have deleted one since.
};

// Whether a key's number has turned back from the way that it was going, as a ring's slot does.
bool has_turned_back(const CallShape& shape, const MadeCall& earlier, const MadeCall& later);

}  // namespace soroprof
