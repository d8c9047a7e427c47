// A profile as text for a terminal: the summary, and the tables that it is made of.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "model/profile.h"
#include "query/metric.h"

namespace soroprof {

std::string summary(const Profile& profile, const Metric& metric, bool in_full = false);

struct Ranking {
  const Metric* metric = &cpu_metric();
  std::size_t rows = 20;  // 0 for all.
  bool by_total = false;
};

std::string top_functions(const Profile& profile, const Ranking& ranking);
// Empty when no cost has a line.
std::string top_lines(const Profile& profile, const Ranking& ranking);

// "18,773 stroops, charged: …".
std::string fee_sentence(const ResourceFee& fee);
// In brief, without the limits that the call uses none of.
std::string limits_text(const Profile& profile, bool in_full);
// Its parts, the largest first.
std::string fee_text(const Profile& profile);
// 0 rows means all.
std::string storage_text(const Profile& profile, std::size_t rows);

// The text of the file that a function is defined in, if it can be had.
using SourceReader = std::function<std::optional<std::string>(const Frame&)>;

// Of each function that has that name, or ends in it. Throws an Error that lists those with source.
std::string annotated_source(const Profile& profile, const Metric& metric, const std::string& name,
                             const SourceReader& read);

}  // namespace soroprof
