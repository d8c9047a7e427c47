// JSON-RPC to one network, through failures: it retries, waits, and falls back on other servers.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/json_fwd.h"
#include "ledger/rpc/download_meter.h"
#include "ledger/rpc/http.h"
#include "ledger/rpc/network.h"
#include "model/profile.h"

namespace soroprof {

// One address can stand for several servers, and this answer is from one that is behind the others.
struct StaleAnswer : Malformed {
  using Malformed::Malformed;
};

// No server gave an answer that could be used.
struct RpcFailure : SystemError {
  using SystemError::SystemError;
  Duration retry_after{};  // The wait after which some server may be asked again.
  bool is_stale = false;   // A server did answer, with a StaleAnswer.
};

// A server is up, but will not answer the request as it stands.
struct Declined {
  enum class Reason : std::uint8_t { out_of_range, not_in_archive, too_slow };

  Reason reason = Reason::out_of_range;
  std::string words;
  // Set if another server could not be asked, and so may have what was wanted.
  std::optional<RpcFailure> other_failure;
};

class Connection {
 public:
  // `timeout` is for one call, with all its retries. Throws Error for a bad URL or header.
  Connection(Network network, Duration timeout, std::shared_ptr<DownloadMeter> meter);

  // Passes the result to `read`, which throws Malformed to have it asked for again. If no server
  // answers, it returns the refusal of one that gave an `expected` reason, or throws RpcFailure.
  std::optional<Declined> call(const std::string& method, const Json& params,
                               const std::function<void(const Json&)>& read,
                               const std::vector<Declined::Reason>& expected = {});

  // As the server confirms it. Throws Error if the server is on another network.
  const std::string& passphrase();
  // Its name, else the address of its first server.
  [[nodiscard]] std::string label() const;

 private:
  struct Server {
    HttpClient client;
    std::string origin;
    bool checked = false;
  };
  struct Request;
  struct Failure;

  Failure ask(Server& server, const Request& request);
  Failure exchange(Server& server, const Request& request);
  Failure check_network(Server& server, const Request& request);
  [[nodiscard]] Failure failure_of_error(const Json& error, const Request& request) const;
  [[nodiscard]] RpcFailure failure_of_all(const std::vector<Failure>& failures) const;
  [[nodiscard]] std::string without_secrets(std::string text) const;

  Network network_;
  Duration timeout_;
  std::shared_ptr<DownloadMeter> meter_;

  std::vector<Server> servers_;  // The one that last answered comes first.
  std::vector<std::string> secrets_;
};

}  // namespace soroprof
