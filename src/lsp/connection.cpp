#include "lsp/connection.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "base/files.h"
#include "base/text.h"

namespace soroprof::lsp {
namespace {

// Only the end of a long line is kept. The remains of a broken message may come before the header
// on the same line.
std::optional<std::string> read_header_line() {
  constexpr std::size_t kept = 256;
  std::string line;
  for (int letter = std::getchar(); letter != '\n'; letter = std::getchar()) {
    if (letter == EOF) return std::nullopt;
    if (line.size() == 2 * kept) line.erase(0, kept);
    line += static_cast<char>(letter);
  }
  return lowercase(trimmed(line));
}

// Returns the size of the body that follows.
std::optional<std::uint64_t> read_headers() {
  constexpr std::string_view name = "content-length:";
  std::optional<std::uint64_t> size;
  while (const auto line = read_header_line()) {
    if (line->empty() && size) return size;
    if (const std::size_t at = line->rfind(name); at != std::string::npos)
      size = parse_unsigned(trimmed(std::string_view(*line).substr(at + name.size())));
  }
  return std::nullopt;
}

}  // namespace

Connection::Connection() : output_(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) {
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
}

std::optional<Json> Connection::read() {
  while (const auto size = read_headers()) {
    // The size itself may be wrong, so the body is not skipped by its size. The search for the next
    // header passes over it.
    if (*size > max_message_size) {
      fail({}, ErrorCode::invalid_request,
           fmt::format("a message has {} bytes, and the most is {}", grouped(*size),
                       grouped(max_message_size)));
      continue;
    }
    std::string body(*size, '\0');
    if (std::fread(body.data(), 1, body.size(), stdin) != body.size()) break;
    try {
      if (Json message = parse_json(body); message.is_object()) return message;
      fail({}, ErrorCode::invalid_request, "a message must be an object");
    } catch (const Malformed& failure) {
      fail({}, ErrorCode::parse_error, failure.what());
    }
  }
  return std::nullopt;
}

void Connection::respond(const Json& id, Json result) {
  send({{"id", id}, {"result", std::move(result)}});
}

void Connection::fail(const Json& id, ErrorCode code, const std::string& message) {
  send({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
}

void Connection::notify(const char* method, Json params) {
  send({{"method", method}, {"params", std::move(params)}});
}

void Connection::show(Shown kind, std::string_view message) {
  // VS Code makes a link of [text](address) in a message, and a link can run a command.
  const std::string text = replaced(printable(message), "](", "] (");
  notify(kind == Shown::log ? "window/logMessage" : "window/showMessage",
         {{"type", kind}, {"message", text}});
}

void Connection::request(const char* method, Json params) {
  Json message{{"id", ++requests_}, {"method", method}};
  if (!params.is_null()) message["params"] = std::move(params);
  send(std::move(message));
}

void Connection::send(Json message) {
  message["jsonrpc"] = "2.0";
  const std::string body = to_text(message);
  const std::string framed = fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
  const std::scoped_lock lock(sending_);
  // If this fails the client has gone, and the end of the input will stop the server.
  write_all(output_, framed);
}

}  // namespace soroprof::lsp
