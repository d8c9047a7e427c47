// Sends the store's queued profiles to Grafana Pyroscope.
//
// Pyroscope keeps one profile for each set of labels and time, and drops any other (see
// DedupeProfileRowIterator in its pkg/block/section_profiles.go). So each of ours has a time that
// no other has, and has the same one whenever it is sent. A push whose answer was lost can then be
// repeated.
#pragma once

#include "base/json_fwd.h"
#include "monitor/ingest/outbound.h"
#include "monitor/store/push_queue.h"
#include "monitor/store/store_reader.h"

namespace soroprof {

// Throws an Error unless `address` is a URL.
JsonService pyroscope_at(std::string address);

class PyroscopePusher {
 public:
  PyroscopePusher(JsonService service, Database& database)
      : service_(std::move(service)), reader_(database), queue_(database) {}

  // Pushes for about two seconds, so that ingest is not held up. After a failure it does nothing
  // until the next try is due.
  void push_some();
  // Pushes all that is left. Returns false if Pyroscope has not taken all that was due.
  bool finish();

 private:
  using Clock = std::chrono::steady_clock;

  // Returns false after a failure.
  bool push_until(Clock::time_point deadline);
  void push(const std::vector<QueuedProfile>& profiles);
  void push_alone(const QueuedProfile& profile, const Json& series);
  void note_failure(const SystemError& failure, Duration wait_asked_for);

  JsonService service_;
  StoreReader reader_;
  PushQueue queue_;
  int failures_ = 0;  // Since a profile was last taken.
  Clock::time_point next_try_;
  std::uint64_t refused_ = 0;
  std::uint64_t refused_again_ = 0;
};

}  // namespace soroprof
