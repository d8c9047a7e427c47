// HTTP requests, by libcurl.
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
  std::uint64_t bytes = 0;  // That came over the wire.
  std::string etag;         // What the server calls this version of a file.
};

// Keeps its connection open between requests.
class HttpClient {
 public:
  HttpClient(const std::string& url, const std::vector<std::string>& headers);

  // Both give up after `limit`, or once the server has sent nothing for `patience`. A post follows
  // no redirect, which would pass tokens on.
  HttpReply post(const std::string& json, Duration limit, Duration patience);
  // `url` is another on the same server. The status is 304 if the file still has `known_etag`.
  HttpReply get(const std::string& url, const std::string& known_etag, Duration limit,
                Duration patience);

 private:
  HttpReply perform(Duration limit, Duration patience);

  std::shared_ptr<void> headers_;
  std::shared_ptr<void> handle_;
};

}  // namespace soroprof
