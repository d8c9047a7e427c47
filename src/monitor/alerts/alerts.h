// What needs attention in a store: lasting regressions, limits that are near, and failed budgets.
#pragma once

#include <array>
#include <functional>
#include <optional>

#include "base/json_fwd.h"
#include "monitor/store/store_reader.h"
#include "monitor/trends/trends.h"

namespace soroprof {

enum class AlertKind : std::uint8_t { budget_failure, low_headroom, heading_for_limit, regression };
inline constexpr std::array alert_kind_names = {"budget_failure", "low_headroom",
                                                "heading_for_limit", "regression"};

inline constexpr std::uint64_t default_alert_days = 7;

struct Alert {
  StoredId id = 0;  // The same for as long as the trouble lasts.
  AlertKind kind = AlertKind::regression;
  EntryPoint entry;
  std::string label;
  std::string title;
  std::string detail;
  std::uint64_t since = 0;
  std::uint64_t until = 0;  // Its entry point's latest call.
  std::optional<ShiftCause> cause;
  std::string limit;  // Its name.
  std::map<std::string, std::uint64_t> figures;
};

// The most urgent kinds first. Must be called within `reader.read`.
std::vector<Alert> find_alerts(StoreReader& reader, const Traffic& traffic);
// Those of `reader.recent_traffic`. It too must be called within `reader.read`.
std::vector<Alert> recent_alerts(StoreReader& reader, const CallFilter& filter, std::uint64_t days);

// Calls `post` for each alert that no worker has posted since its trouble began. If `post` throws,
// the alert is left for the next time.
void post_new_alerts(Database& database, const std::vector<Alert>& alerts,
                     const std::function<void(const Alert&)>& post);

// "payroll::pay", "get_contract_data in payroll".
std::string function_label(const TrackedFunction& function, const StoreCatalog& catalog);

Json alerts_json(const std::vector<Alert>& alerts);
std::string alerts_markdown(const std::vector<Alert>& alerts, std::uint64_t days);
std::string webhook_body(const Alert& alert);

}  // namespace soroprof
