#include "ledger/rpc/connection.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "base/json.h"
#include "base/task.h"
#include "base/text.h"

namespace soroprof {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Fault = HttpReply::Fault;

constexpr int usual_tries = 5;
constexpr int until_timeout = INT32_MAX;
constexpr Duration first_pause = 100ms;
constexpr Duration longest_pause = 8s;
constexpr std::int64_t out_of_range_code = -32600;
constexpr std::int64_t bad_parameters_code = -32602;
constexpr std::int64_t too_slow_code = -32001;

constexpr const char* check_url =
    "Check that the URL is that of a Stellar RPC server, and that the server is up. --rpc-url "
    "takes several, with commas, to fall back on.";
constexpr const char* try_later =
    "Try again later, allow more time with --rpc-timeout, or give another server with --rpc-url.";

bool is_header(const std::string& header) {
  const std::size_t colon = header.find(':');
  const auto is_control = [](unsigned char letter) { return letter < ' ' && letter != '\t'; };
  return colon != 0 && colon != std::string::npos && header.find(' ') > colon &&
         std::ranges::none_of(header, is_control);
}

}  // namespace

struct Connection::Request {
  std::string method;
  Json params;
  std::function<void(const Json&)> read;
  Clock::time_point deadline;
  std::vector<Declined::Reason> expected;
};

struct Connection::Failure {
  std::string what;  // Empty when there was none.
  const char* remedy = try_later;
  int tries = usual_tries;  // The most tries for this kind of failure.
  Duration retry_after{};
  std::optional<Declined::Reason> declined;  // Only for a reason that the request expects.
  bool is_stale = false;

  static Failure of_transfer(const HttpReply& reply) {
    switch (reply.fault) {
      case Fault::unreachable:
        return {fmt::format("cannot be reached ({})", reply.detail), check_url, 3};
      case Fault::untrusted:
        return {"has a certificate that cannot be trusted",
                "Check the URL. SSL_CERT_FILE names a file of other authorities.", 1};
      case Fault::silent: return {"did not answer in time"};
      case Fault::too_large: return {"sent a reply of over 256 MiB", check_url, 1};
      default: return {"cut its reply short"};
    }
  }

  // `body` is safe to show.
  static Failure of_status(const HttpReply& reply, const std::string& body) {
    const long status = reply.status;
    std::string what = fmt::format("answered HTTP {}", status);
    if (status == 429) what += " (too many requests)";
    if (!body.empty()) what += body.starts_with('<') ? " with an HTML page" : ": " + body;
    if (status == 401 || status == 403) {
      return {what, "Give the provider's key with --rpc-token or --rpc-header, or check it.", 1};
    }
    if (status == 429) return {what, try_later, until_timeout, reply.retry_after};
    if (status >= 500 || status == 408) return {what, try_later, usual_tries, reply.retry_after};
    return {what, check_url, 1};
  }
};

Connection::Connection(Network network, Duration timeout, std::shared_ptr<DownloadMeter> meter)
    : network_(std::move(network)), timeout_(timeout), meter_(std::move(meter)) {
  for (const std::string& header : network_.headers) {
    if (!is_header(header)) {
      throw Error("an RPC header or token is not valid",
                  "A header is one line, such as 'X-API-Key: abc123'.");
    }
    for (const std::string& word : split(header.substr(header.find(':') + 1), ' ')) {
      secrets_.push_back(word);
    }
  }
  for (const std::string& url : network_.urls) {
    const auto parts = split_url(url);
    if (!parts) {
      throw Error(fmt::format("RPC URL number {} is not valid", servers_.size() + 1),
                  "A URL starts with https:// or http://, and commas separate several.");
    }
    append(secrets_, parts->secrets);
    servers_.push_back({HttpClient(url, network_.headers), parts->origin});
  }
  // Short pieces, such as "v1", cannot be tokens, and hiding them would garble messages.
  std::erase_if(secrets_, [](const std::string& secret) { return secret.size() < 4; });
  std::ranges::sort(secrets_, std::greater(), &std::string::size);
}

std::string Connection::label() const {
  return network_.name.empty() ? servers_.front().origin : network_.name;
}

const std::string& Connection::passphrase() {
  if (std::ranges::none_of(servers_, &Server::checked)) call("", {}, {});
  return network_.passphrase;
}

std::optional<Declined> Connection::call(const std::string& method, const Json& params,
                                         const std::function<void(const Json&)>& read,
                                         const std::vector<Declined::Reason>& expected) {
  const Request request{method, params, read, Clock::now() + timeout_, expected};
  std::vector<Failure> failures(servers_.size());
  std::vector<Clock::time_point> due(servers_.size(), Clock::now());
  std::vector<int> tries(servers_.size());
  std::vector<Duration> pauses(servers_.size(), first_pause);
  while (Clock::now() < request.deadline) {
    const auto next = static_cast<std::size_t>(std::ranges::min_element(due) - due.begin());
    if (due[next] >= request.deadline) break;
    if (due[next] - Clock::now() > 500ms) {
      tell(fmt::format("{} {}; waiting to try again", servers_[next].origin, failures[next].what));
    }
    std::this_thread::sleep_until(due[next]);
    stop_if_cancelled();
    Failure failure = ask(servers_[next], request);
    if (failure.what.empty()) {
      std::swap(servers_.front(), servers_[next]);
      return std::nullopt;
    }
    due[next] = ++tries[next] >= failure.tries
                    ? Clock::time_point::max()
                    : Clock::now() + std::max(pauses[next], failure.retry_after);
    pauses[next] = std::min(3 * pauses[next], longest_pause);
    failures[next] = std::move(failure);
  }
  const auto refused = std::ranges::find_if(
      failures, [](const Failure& failure) { return failure.declined.has_value(); });
  if (refused == failures.end()) throw failure_of_all(failures);
  Declined declined{refused->declined.value(), refused->what};
  if (std::ranges::any_of(failures, [](const Failure& failure) { return !failure.declined; }))
    declined.other_failure = failure_of_all(failures);
  return declined;
}

RpcFailure Connection::failure_of_all(const std::vector<Failure>& failures) const {
  std::vector<std::string> causes;
  for (std::size_t i = 0; i < servers_.size(); ++i) {
    if (failures[i].what.empty()) continue;
    const auto wait = std::chrono::ceil<std::chrono::seconds>(failures[i].retry_after).count();
    causes.push_back(
        fmt::format("{} {}{}", servers_[i].origin, failures[i].what,
                    wait > 0 ? fmt::format(", and asks for a wait of {} s", wait) : ""));
  }
  RpcFailure failure("the RPC server " + joined(causes, "; "), failures.front().remedy);
  failure.retry_after = std::ranges::min(mapped(failures, &Failure::retry_after));
  failure.is_stale = std::ranges::any_of(failures, &Failure::is_stale);
  return failure;
}

// A request with no method only checks the network.
Connection::Failure Connection::ask(Server& server, const Request& request) {
  if (!server.checked) {
    if (Failure failure = check_network(server, request); !failure.what.empty()) return failure;
  }
  return request.method.empty() ? Failure{} : exchange(server, request);
}

Connection::Failure Connection::check_network(Server& server, const Request& request) {
  std::string theirs;
  const auto read = [&](const Json& result) { theirs = string_of(field(result, "passphrase")); };
  Failure failure = exchange(server, {"getNetwork", Json::object(), read, request.deadline});
  if (!failure.what.empty()) return failure;
  if (network_.passphrase.empty()) network_.passphrase = theirs;
  if (theirs != network_.passphrase) {
    throw Error(fmt::format("the RPC server {} is on the network '{}', not on '{}'", server.origin,
                            without_secrets(theirs), network_.passphrase),
                "Give a server of that network, or correct --network or --network-passphrase.");
  }
  server.checked = true;
  return {};
}

Connection::Failure Connection::exchange(Server& server, const Request& request) {
  Json message{{"jsonrpc", "2.0"}, {"id", 1}, {"method", request.method}};
  if (!request.params.empty()) message["params"] = request.params;
  // A silent server must leave time for another try, and for every other server.
  const Duration patience = timeout_ / std::max<std::size_t>(3, servers_.size() + 1);
  const HttpReply reply = server.client.post(
      to_text(message), std::chrono::ceil<Duration>(request.deadline - Clock::now()), patience);
  meter_->add(reply.bytes);
  if (reply.fault != Fault::none) return Failure::of_transfer(reply);
  if (reply.status != 200)
    return Failure::of_status(reply, without_secrets(std::string(trimmed(reply.body))));
  if (trimmed(reply.body).starts_with('<')) return {"sent an HTML page, not JSON", check_url, 2};
  if (!Json::accept(reply.body)) return {"sent a reply that is cut short, or is not JSON"};
  const auto unusable = [&](const std::string& reason) {
    return fmt::format("sent an answer to {} that cannot be used: {}", request.method,
                       without_secrets(reason));
  };
  try {
    return decoding(
        [&]() -> Failure {
          const Json answer = parse_json(reply.body);
          if (const Json& error = optional_field(answer, "error"); !error.is_null())
            return failure_of_error(error, request);
          try {
            request.read(field(answer, "result"));
          } catch (const StaleAnswer& reason) {
            return {.what = unusable(reason.what()), .is_stale = true};
          }
          return {};
        },
        [](const std::string& reason) { return Malformed(reason); });
  } catch (const Malformed& reason) {
    return {unusable(reason.what())};
  }
}

Connection::Failure Connection::failure_of_error(const Json& error, const Request& request) const {
  using Reason = Declined::Reason;
  const std::int64_t code = to_signed(field(error, "code"));
  const std::string words = string_of(field(error, "message"));
  Failure failure{fmt::format("refused {}: {} ({})", request.method, without_secrets(words), code)};
  const auto expect = [&](Reason reason, int tries) {
    if (std::ranges::count(request.expected, reason) == 0) return;
    failure.declined = reason;
    failure.tries = tries;
  };
  // With these codes, it is the request that the server objects to.
  if (code <= out_of_range_code && code >= bad_parameters_code) {
    failure.remedy = check_url;
    failure.tries = 1;
  }
  if (code == out_of_range_code) expect(Reason::out_of_range, 1);
  if (code == too_slow_code) expect(Reason::too_slow, 1);
  // stellar-rpc has the same words for a ledger that its archive lacks and for an archive that is
  // down (methods/get_ledgers.go), so it is asked more than once.
  if (words.find("from datastore") != std::string::npos) expect(Reason::not_in_archive, 3);
  return failure;
}

std::string Connection::without_secrets(std::string text) const {
  for (const std::string& secret : secrets_) text = replaced(text, secret, "[hidden]");
  return clipped(printable(text), 300);
}

}  // namespace soroprof
