#include "monitor/ingest/outbound.h"

#include <fmt/format.h>

#include "base/text.h"

namespace soroprof {
namespace {

constexpr Duration time_to_answer = std::chrono::seconds(10);

std::string origin_of(const std::string& url, const std::string& option) {
  const auto parts = split_url(url);
  if (!parts)
    throw Error(option + " is not a URL", "Give one that starts with http:// or https://.");
  return parts->origin;
}

}  // namespace

JsonService::JsonService(const std::string& url, const std::string& option)
    : origin_(origin_of(url, option)), secrets_(split_url(url).value().secrets), client_(url, {}) {
  // Shorter pieces, such as "v1", are no tokens.
  std::erase_if(secrets_, [](const std::string& secret) { return secret.size() < 5; });
}

void JsonService::post(const std::string& body) {
  const HttpReply reply = client_.post(body, time_to_answer, time_to_answer);
  const char* remedy = "Check the URL, and that the service is up.";
  if (reply.fault != HttpReply::Fault::none)
    throw SystemError(fmt::format("{} did not answer: {}", origin_, reply.detail), remedy);
  if (reply.status / 100 == 2) return;
  std::string reason(trimmed(reply.body));
  for (const std::string& secret : secrets_) reason = replaced(reason, secret, "[hidden]");
  const std::string cause =
      fmt::format("{} answered with HTTP {}{}", origin_, reply.status,
                  reason.empty() ? "" : ": " + clipped(printable(reason), 600));
  throw ServiceRefusal({cause, remedy}, reply);
}

}  // namespace soroprof
