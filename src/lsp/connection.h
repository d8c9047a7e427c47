// JSON-RPC on standard input and output, framed as the Language Server Protocol has it.
#pragma once

#include <atomic>
#include <mutex>

#include "base/json.h"

namespace soroprof::lsp {

inline constexpr std::size_t max_message_size = std::size_t{64} << 20;

enum class ErrorCode : std::int32_t {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  not_initialized = -32002,
  request_failed = -32803,
};

// The protocol's MessageType.
enum class Shown : std::uint8_t { error = 1, warning, info, log };

// Any thread may send.
class Connection {
 public:
  // It takes standard output for itself. What anything else writes there goes to standard error.
  Connection();

  // Returns the next message, or nothing once the input has ended. Input that is not a valid
  // message is answered with an error and skipped.
  std::optional<Json> read();

  void respond(const Json& id, Json result);
  void fail(const Json& id, ErrorCode code, const std::string& message);
  void notify(const char* method, Json params);
  // Shows untrusted text to the user, or with Shown::log only in the log.
  void show(Shown kind, std::string_view message);
  // Sends a request. The client's response is ignored, since the server never needs it.
  void request(const char* method, Json params = {});

 private:
  void send(Json message);

  int output_;
  std::mutex sending_;
  std::atomic<std::int32_t> requests_ = 0;
};

}  // namespace soroprof::lsp
