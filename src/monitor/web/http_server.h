// HTTP, by libevent. One thread does all the reading and writing, and others work out the answers.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

namespace soroprof {

using HttpFields = std::multimap<std::string, std::string>;

struct HttpRequest {
  bool only_reads = false;  // It is a GET or a HEAD.
  std::string target;       // As it was sent.
  std::string path;
  HttpFields parameters;
  HttpFields headers;  // Their names are in lower case.

  // Empty when there is none.
  [[nodiscard]] std::string header(const std::string& name) const;
};

struct HttpResponse {
  int status = 200;
  HttpFields headers;
  std::string body;
};

inline HttpResponse content(std::string_view body, const char* type, HttpFields headers = {}) {
  headers.emplace("Content-Type", type);
  return {.headers = std::move(headers), .body = std::string(body)};
}

class HttpServer {
 public:
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  // `handler` runs on several threads at once. Requests that may be slow have threads of their own,
  // so that they never hold up the rest.
  HttpServer(Handler handler, std::function<bool(const HttpRequest&)> may_be_slow);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  // Returns the port, which for 0 is any free one, or nothing if it cannot be had.
  std::optional<std::uint16_t> bind(const std::string& host, std::uint16_t port);
  // Until SIGINT or SIGTERM, either of which may have come since the server was made.
  void run_until_signal();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace soroprof
