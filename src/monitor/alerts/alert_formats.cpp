#include <fmt/format.h>

#include <cctype>

#include "base/json.h"
#include "base/text.h"
#include "monitor/alerts/alerts.h"

namespace soroprof {
namespace {

Json alert_json(const Alert& alert) {
  return {{"id", fmt::format("{:016x}", alert.id)},
          {"kind", alert_kind_names.at(index_of(alert.kind))},
          {"network", alert.entry.network},
          {"call", alert.entry.key()},
          {"label", alert.label},
          {"title", alert.title},
          {"detail", alert.detail},
          {"since", alert.since},
          {"cause", alert.cause ? Json(shift_cause_names.at(index_of(*alert.cause))) : Json()},
          {"limit", or_null(alert.limit)},
          {"figures", alert.figures}};
}

// Names come from contracts, and must make no link, image or mention.
std::string as_markdown_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    // Within a word, an underscore is plain text already.
    const bool in_word = letter == '_' && !escaped.empty() &&
                         std::isalnum(static_cast<unsigned char>(escaped.back())) != 0;
    if (!in_word && std::string_view("\\`*_[]<>&|~#@!").find(letter) != std::string_view::npos)
      escaped += '\\';
    escaped += letter;
  }
  return replaced(escaped, "://", "\\://");
}

}  // namespace

Json alerts_json(const std::vector<Alert>& alerts) {
  const Json items = mapped(alerts, alert_json);
  return {{"format", "soroprof-alerts"}, {"version", 1}, {"items", items}};
}

std::string alerts_markdown(const std::vector<Alert>& alerts, std::uint64_t days) {
  const std::string period = fmt::format("in the last {} of calls", counted(days, "day", "days"));
  if (alerts.empty()) return "No alerts " + period + ".\n";
  std::string text = fmt::format("## {} {}\n\n", counted(alerts.size(), "alert", "alerts"), period);
  for (const Alert& alert : alerts) {
    text += fmt::format("- **{} {}** ({}, since {})\n  {}\n", as_markdown_text(alert.label),
                        alert.title, as_markdown_text(alert.entry.network), utc_time(alert.since),
                        as_markdown_text(alert.detail));
  }
  return text;
}

// Slack and compatible services show `text`, in which < starts a link or a mention. Discord needs
// `content`, which is Markdown of at most 2,000 characters.
std::string webhook_body(const Alert& alert) {
  const std::string text =
      fmt::format("{} {} on {}. {}", alert.label, alert.title, alert.entry.network, alert.detail);
  return to_text(
      {{"format", "soroprof-alert"},
       {"version", 1},
       {"text", replaced(replaced(replaced(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;")},
       {"content", clipped(as_markdown_text(text), 2000)},
       {"allowed_mentions", {{"parse", Json::array()}}},
       {"alert", alert_json(alert)}});
}

}  // namespace soroprof
