// The summary of one call, and the tables that it is made of.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "formats/text/document.h"
#include "model/profile.h"
#include "query/metric.h"

namespace soroprof {

Document summary(const Profile& profile, const Metric& metric, bool in_full = false);

struct Ranking {
  const Metric* metric = &cpu_metric();
  std::size_t rows = 20;  // 0 for all.
  bool by_total = false;
};

Table top_functions(const Profile& profile, const Ranking& ranking);
// It has no rows when no cost has a line.
Table top_lines(const Profile& profile, const Ranking& ranking);

// "18,773 stroops, charged: …".
std::string fee_sentence(const ResourceFee& fee);
// The parts of the fee, the largest first.
std::string fee_text(const Profile& profile);
// Unless `in_full`, it leaves out the limits that the call uses none of.
Table limits_table(const Profile& profile, bool in_full);
// The costliest `rows` keys, or with 0 all.
Document storage_report(const Profile& profile, std::size_t rows);

// The text of the file that a function is defined in, if it can be had.
using SourceReader = std::function<std::optional<std::string>(const Frame&)>;

// The cost of each line of every function whose name is `name`, or ends in it. If there is none, it
// throws an Error that lists the functions which have source lines.
Document annotated_source(const Profile& profile, const Metric& metric, const std::string& name,
                          const SourceReader& read);

}  // namespace soroprof
