// JSON-RPC to one network, through failures: it retries, waits, and falls back on other servers.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/json_fwd.h"
#include "model/profile.h"
#include "state/rpc/download_meter.h"
#include "state/rpc/http.h"
#include "state/rpc/network.h"

namespace soroprof {

class Connection {
 public:
  // `timeout` is for one call, with all its retries. Throws Error for a bad URL or header.
  Connection(Network network, Duration timeout, std::shared_ptr<DownloadMeter> meter);

  // Passes the result to `read`, which throws Malformed to have it asked for again. Returns false
  // if `may_be_out_of_range`, and every server says so. Throws SystemError when none answers.
  bool call(const std::string& method, const Json& params,
            const std::function<void(const Json&)>& read, bool may_be_out_of_range = false);

  // What a server said, when `call` last returned false.
  [[nodiscard]] const std::string& refusal() const { return refusal_; }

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
  [[nodiscard]] std::string without_secrets(std::string text) const;

  Network network_;
  Duration timeout_;
  std::shared_ptr<DownloadMeter> meter_;
  std::string refusal_;

  std::vector<Server> servers_;  // The one that last answered comes first.
  std::vector<std::string> secrets_;
};

}  // namespace soroprof
