#include "monitor/ingest/outbound.h"

#include <fmt/format.h>

#include "base/json.h"
#include "formats/flamegraph/formats.h"

namespace soroprof {
namespace {

constexpr Duration time_to_answer = std::chrono::seconds(10);
// Pyroscope adds up what comes within its own step of 15 seconds.
constexpr std::uint64_t seconds_in_profile = 10;

std::string origin_of(const std::string& url, const std::string& option) {
  const auto parts = split_url(url);
  if (!parts)
    throw Error(option + " is not a URL", "Give one that starts with http:// or https://.");
  return parts->origin;
}

using SeriesLabels = std::map<std::string, std::string>;

SeriesLabels labels_of(const CallSeries& series, const StoreCatalog& catalog) {
  const std::string& contract = series.entry.contract;
  SeriesLabels labels{
      {"__name__", "soroban"},
      {"service_name",
       contract.empty() ? "soroban" : catalog.labels().contract_label(contract).name},
      {"network", series.entry.network},
      {"contract", contract},
      {"function", series.entry.function},
      {"release", series.release},
      {"outcome", name_of(series.status)}};
  std::erase_if(labels, [](const auto& label) { return label.second.empty(); });
  return labels;
}

}  // namespace

JsonService::JsonService(const std::string& url, const std::string& option)
    : origin_(origin_of(url, option)), secrets_(split_url(url).value().secrets), client_(url, {}) {
  // Shorter pieces, such as "v1", are no tokens.
  std::erase_if(secrets_, [](const std::string& secret) { return secret.size() < 5; });
}

void JsonService::post(const std::string& body) {
  const HttpReply reply = client_.post(body, time_to_answer, time_to_answer);
  const bool answered = reply.fault == HttpReply::Fault::none;
  if (answered && reply.status / 100 == 2) return;
  std::string reason(trimmed(reply.body));
  for (const std::string& secret : secrets_) reason = replaced(reason, secret, "[hidden]");
  throw SystemError(answered
                        ? fmt::format("{} answered with HTTP {}{}", origin_, reply.status,
                                      reason.empty() ? "" : ": " + clipped(printable(reason), 600))
                        : fmt::format("{} did not answer: {}", origin_, reply.detail),
                    "Check the URL, and that the service is up.");
}

std::string pyroscope_push_url(std::string address) {
  while (address.ends_with('/')) address.pop_back();
  return address + "/push.v1.PusherService/Push";
}

std::string pyroscope_body(StoreReader& reader, const std::vector<const StoredCall*>& calls) {
  Json all = Json::array();
  reader.read([&] {
    std::map<SeriesLabels, std::map<std::uint64_t, TreeCounts>> groups;
    for (const StoredCall* call : calls) {
      const std::uint64_t time = call->close_time / seconds_in_profile * seconds_in_profile;
      if (call->tree) ++groups[labels_of(call->series, reader.catalog())][time][call->tree->id];
    }
    for (const auto& [labels, by_time] : groups) {
      Json series;
      for (const auto& [name, value] : labels)
        series["labels"].push_back({{"name", name}, {"value", value}});
      for (const auto& [time, trees] : by_time) {
        Profile sum = reader.trees().sum(trees);
        sum.run.call = labels.at("function");
        sum.run.close_time = time;
        series["samples"].push_back({{"rawProfile", to_base64(to_pyroscope_pprof(sum))}});
      }
      all.push_back(std::move(series));
    }
  });
  return all.empty() ? "" : to_text({{"series", all}});
}

}  // namespace soroprof
