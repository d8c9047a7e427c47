// Notes each call as a Span, with its arguments and result as text.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "engine/host/host_info.h"
#include "engine/replay/cost_attribution.h"

namespace soroprof {

struct SpanOptions {
  std::size_t most = 0;
  // Whether to keep calls on objects and ledger info, which are most calls.
  bool every_call = false;
};

class SpanLog {
 public:
  SpanLog(RawProfile& profile, const CostAttribution& costs, const LogReader& log,
          SpanOptions options)
      : profile_(profile), costs_(costs), log_(log), options_(options) {}

  // `step` is a push or a call.
  void open(NodeId node, const Step& step) {
    if (options_.most > 0) open_span(node, step);
  }
  // `step` is the pop or the return, or the pop that a failed call went straight to.
  void close(const Step& step) {
    if (options_.most > 0) close_span(step);
  }

 private:
  // A call that has returned, and its node's own CPU at that moment.
  struct Closed {
    std::size_t span = 0;
    std::uint64_t own_cpu = 0;
  };

  void open_span(NodeId node, const Step& step);
  void close_span(const Step& step);
  void add_late_charges();
  [[nodiscard]] const HostFunction* function_of(NodeId node) const;
  [[nodiscard]] std::string text_of(Word word, bool tagged) const;

  RawProfile& profile_;
  const CostAttribution& costs_;
  const LogReader& log_;
  SpanOptions options_;
  std::vector<std::optional<std::size_t>> open_;  // Empty for a call that has no span.
  std::optional<Closed> last_closed_;
};

}  // namespace soroprof
