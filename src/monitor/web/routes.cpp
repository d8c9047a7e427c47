#include "monitor/web/routes.h"

#include <fmt/format.h>

#include "base/crypto.h"
#include "base/json.h"
#include "base/text.h"
#include "engine/profiler/listings.h"
#include "formats/flamegraph/formats.h"
#include "formats/json/json_report.h"
#include "formats/trace/trace.h"
#include "monitor/alerts/alerts.h"
#include "monitor/web/stored_profile.h"
#include "monitor/web/traffic_json.h"

namespace soroprof {
namespace {

constexpr std::uint64_t most_items = 1000;
constexpr std::uint64_t most_skipped = 1'000'000;

HttpResponse json_reply(const Json& json) { return content(to_text(json), "application/json"); }

HttpResponse attachment(std::string_view body, const char* type, const std::string& file_name) {
  return content(body, type, {{"Content-Disposition", "attachment; filename=" + file_name}});
}

HttpResponse pprof_reply(const Profile& profile, const std::string& name) {
  return attachment(to_pprof(profile, cpu_metric()), "application/octet-stream", name + ".pb.gz");
}

// The data for the flamegraph page. Unless the call was run again, there is no timeline and no fee
// by frame, so the page must not offer those. Nor is the cost of wasted fuel known in a sum over
// several prices of fuel.
Json viewer_data(const StoredProfile& profile) {
  Listings listings = wasm_listings(profile.rerun);
  listings.sources = source_listings(profile.named, profile.symbols, SourceFor::page);
  Json data = page_data(profile.named, cpu_metric(), listings);
  if (profile.rerun.input) return data;
  data["timeline"]["step"] = 0;
  Json metrics = Json::array();
  for (Json& metric : data["metrics"]) {
    const bool is_kept =
        metric["name"] != "fee" && (metric["name"] != "wasted" || profile.named.cpu_per_fuel != 0);
    if (is_kept) metrics.push_back(std::move(metric));
  }
  data["metrics"] = std::move(metrics);
  return data;
}

void add_event_fields(Json& report, const StoredEvent& event) {
  const CallSeries& series = *event.series;
  report["event"] = {{"id", event.id},
                     {"call", series.entry.key()},
                     {"release", or_null(series.release)},
                     {"fee", or_null(event.figures.fee)},
                     {"has_profile", event.tree != 0},
                     {"has_trace", event.has_trace}};
}

Json reports_json(StoreReader& reader, const std::vector<StoredEvent>& events) {
  std::map<StoredId, Profile> by_tree;
  Json items = Json::array();
  for (const StoredEvent& event : events) {
    const auto [place, added] = by_tree.try_emplace(event.tree);
    if (added && event.tree != 0) place->second = reader.trees().sum({{event.tree, 1}});
    add_report(place->second, event);
    items.push_back(brief_report(place->second));
    add_event_fields(items.back(), event);
  }
  return items;
}

std::string hex_digits(std::string_view given) {
  std::string digits = lowercase(trimmed(given));
  if (digits.starts_with("0x")) digits.erase(0, 2);
  if (digits.size() < 4 || digits.size() > 2 * hash_size ||
      digits.find_first_not_of("0123456789abcdef") != std::string::npos) {
    throw BadRequest("that is not a transaction's hash", "Give from 4 to 64 of its hex digits.");
  }
  return digits;
}

Json events_json(StoreReader& reader, ApiQuery& query) {
  const std::uint64_t limit = query.number("limit", most_items).value_or(50);
  if (const auto hash = query.text("hash")) {
    query.refuse_the_rest();
    std::vector<StoredEvent> events =
        events_with_hash(reader.catalog(), hex_digits(*hash), most_items);
    const std::size_t total = events.size();
    events.resize(std::min<std::size_t>(total, limit));
    return {{"total", total}, {"items", reports_json(reader, events)}};
  }
  const std::uint64_t offset = query.number("offset", most_skipped).value_or(0);
  const CallFilter filter = query.filter();
  query.refuse_the_rest();
  const Traffic traffic = reader.traffic(filter);
  const auto events = costliest_events(reader.catalog(), traffic, offset, limit);
  return {{"total", traffic.calls()}, {"items", reports_json(reader, events)}};
}

NotFound no_such_address() {
  return {"the API has no such address", "docs/json.md lists those that it has."};
}

HttpResponse event_reply(StoreReader& reader, const std::vector<std::string>& steps) {
  const auto id = parse_unsigned(steps.at(1));
  if (!id || *id > INT64_MAX)
    throw BadRequest("that is not an event's id", "/api/events lists them.");
  const auto event = find_event(reader.catalog(), static_cast<StoredId>(*id));
  if (!event)
    throw NotFound(fmt::format("there is no event {}", *id),
                   "It may have been removed as too old.");
  if (steps.size() == 2) {
    Json report = full_report(profile_of_event(reader, *event).named);
    add_event_fields(report, *event);
    return json_reply(report);
  }
  const std::string& part = steps[2];
  if (steps.size() > 3 || (part != "viewer" && part != "pprof" && part != "trace"))
    throw no_such_address();
  if (event->tree == 0) {
    throw NotFound(fmt::format("event {} was not replayed, so it has no profile", *id),
                   "Its report says why.");
  }
  const std::string name = fmt::format("event-{}", *id);
  auto profile = rerun_event(reader, *event, {part == "viewer" ? max_spans_in_page : 0});
  if (part == "trace") {
    if (profile)
      return attachment(trace_to_text(profile->rerun), "application/json", name + ".trace.json");
    throw NotFound(fmt::format("the trace of event {} was not kept", *id),
                   "`soroprof debug HASH --generate-trace` makes it again.");
  }
  if (!profile) profile = profile_of_event(reader, *event);
  return part == "pprof" ? pprof_reply(profile->named, name) : json_reply(viewer_data(*profile));
}

StoredProfile sum_of(StoreReader& reader, const Traffic& traffic) {
  const auto entries = by_entry_point(traffic.all());
  return summed_profile(reader, traffic.all(),
                        entries.size() == 1
                            ? reader.catalog().label_of(entries.begin()->first)
                            : counted(entries.size(), "transaction", "transactions"));
}

std::vector<Alert> alerts_for(StoreReader& reader, const CallFilter& filter) {
  return filter.from || filter.to ? find_alerts(reader, reader.traffic(filter))
                                  : recent_alerts(reader, filter, default_alert_days);
}

HttpResponse traffic_reply(StoreReader& reader, const std::string& path, ApiQuery& query) {
  const auto filter = [&] {
    CallFilter given = query.filter();
    query.refuse_the_rest();
    return given;
  };
  const auto traffic = [&] { return reader.traffic(filter()); };
  const auto list = [&](auto answer, std::uint64_t by_default) {
    const std::uint64_t limit = query.number("limit", most_items).value_or(by_default);
    return json_reply(answer(reader, traffic(), limit));
  };
  if (path == "transactions") return list(transactions_json, 100);
  if (path == "functions") return list(functions_json, 20);
  if (path == "trends") return list(trends_json, 20);
  if (path == "percentiles") return json_reply(percentiles_json(traffic()));
  if (path == "alerts") return json_reply(alerts_json(alerts_for(reader, filter())));
  if (path == "viewer") return json_reply(viewer_data(sum_of(reader, traffic())));
  if (path == "pprof") return pprof_reply(sum_of(reader, traffic()).named, "profiles");
  if (path == "folded")
    return content(to_folded(sum_of(reader, traffic()).named, cpu_metric()),
                   "text/plain; charset=utf-8");
  if (path != "compare") throw no_such_address();
  const CallFilter base = query.filter("base_");
  return list(
      [&](StoreReader&, const Traffic& head, std::size_t limit) {
        return comparison_json(reader, reader.traffic(base), head, limit);
      },
      50);
}

HttpResponse route(StoreReader& reader, const std::string& path, ApiQuery& query) {
  if (path == "events") return json_reply(events_json(reader, query));
  if (path != "store" && !path.starts_with("events/")) return traffic_reply(reader, path, query);
  query.refuse_the_rest();
  return path == "store" ? json_reply(store_json(reader)) : event_reply(reader, split(path, '/'));
}

}  // namespace

HttpResponse answer_api(StoreReader& reader, const std::string& path, ApiQuery query) {
  HttpResponse reply;
  reader.read([&] { reply = route(reader, path, query); });
  return reply;
}

}  // namespace soroprof
