// HTTP POST, from libcurl.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace soroprof {

using Duration = std::chrono::milliseconds;

struct UrlParts {
  std::string origin;                // Scheme, host and port: all of it that is safe to show.
  std::vector<std::string> secrets;  // The pieces in which providers put tokens.
  bool is_loopback = false;
};

// Empty unless it is an http or https URL.
std::optional<UrlParts> split_url(const std::string& url);

struct HttpReply {
  enum class Fault : std::uint8_t { none, unreachable, untrusted, silent, cut, too_large };

  Fault fault = Fault::none;
  std::string detail;  // Of the fault.
  long status = 0;
  std::string body;
  Duration retry_after{};
};

// Keeps its connection open between requests. It follows no redirect, which would pass tokens on.
class HttpPoster {
 public:
  HttpPoster(const std::string& url, const std::vector<std::string>& headers);

  // Gives up after `limit`, or once the server has sent nothing for `patience`.
  HttpReply post(const std::string& json, Duration limit, Duration patience);

 private:
  std::shared_ptr<void> headers_;
  std::shared_ptr<void> handle_;
};

}  // namespace soroprof
