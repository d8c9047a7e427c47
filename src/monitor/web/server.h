// The web app and its API over HTTP. It only reads.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace soroprof {

struct ServeOptions {
  std::string host = "127.0.0.1";
  std::optional<std::uint16_t> port;  // 0 is any that is free. By default 8080, if that is.
  std::string token;                  // Needed on any address but loopback.
};

// Throws an Error for options that would leave the store open to others.
void check_serve_options(const ServeOptions& options);

// Prints its URL, and returns on SIGINT or SIGTERM.
void serve_until_stopped(const std::string& store, const ServeOptions& options);

}  // namespace soroprof
