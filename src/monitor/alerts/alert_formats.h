// Alerts as JSON, as Markdown, and as what a webhook gets.
#pragma once

#include "base/json_fwd.h"
#include "monitor/alerts/alerts.h"

namespace soroprof {

Json alerts_json(const std::vector<Alert>& alerts);
std::string alerts_markdown(const std::vector<Alert>& alerts, std::uint64_t days);
std::string webhook_body(const Alert& alert);

}  // namespace soroprof
