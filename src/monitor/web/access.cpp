#include "monitor/web/access.h"

#include <fmt/format.h>

#include "base/crypto.h"
#include "base/json.h"
#include "base/text.h"
#include "embedded/sign_in_page.h"

namespace soroprof {
namespace {

constexpr std::size_t longest_line = 8192;

// This stops DNS rebinding. Another site can point its own name at 127.0.0.1, but its requests
// still carry that name.
bool names_loopback(const HttpRequest& request) {
  std::string host = lowercase(request.header("host"));
  const std::size_t colon = host.rfind(':');
  if (colon != std::string::npos && parse_unsigned(host.substr(colon + 1))) host.erase(colon);
  return request.headers.count("host") == 1 &&
         (host == "127.0.0.1" || host == "localhost" || host == "[::1]");
}

}  // namespace

HttpResponse refusal(int status, const std::string& cause, const std::string& remedy,
                     HttpFields headers) {
  headers.emplace("Content-Type", "application/json");
  return {status, std::move(headers), to_text({{"error", cause}, {"remedy", remedy}})};
}

// A browser sends a host's cookies to all of its ports. The cookie's name depends on the token, so
// that two servers on one host do not overwrite each other's.
Access::Access(std::string token)
    : token_(std::move(token)),
      cookie_(fmt::format("soroprof_{}={}", to_hex(sha256("name " + token_)).substr(0, 8),
                          to_hex(sha256("cookie " + token_)))) {}

std::optional<HttpResponse> Access::check(const HttpRequest& request) const {
  const char* shorter = "Send a GET whose address and headers are each under 8 KB.";
  if (request.target.size() > longest_line) return refusal(414, "the address is too long", shorter);
  for (const auto& [name, value] : request.headers) {
    if (name.size() + value.size() > longest_line)
      return refusal(400, "a header is too long", shorter);
  }
  // An orchestrator asks for this by the machine's address, with no token, and it shows no data.
  const bool is_open = request.path == "/health";
  if (token_.empty() && !is_open && !names_loopback(request)) {
    return refusal(
        403, "the Host header does not name this machine",
        "Use http://127.0.0.1 or http://localhost. Any other name needs `serve --token`.");
  }
  if (!request.only_reads)
    return refusal(405, "this server only reads", "Use GET.", {{"Allow", "GET, HEAD"}});
  if (request.headers.contains("transfer-encoding") ||
      parse_unsigned(request.header("content-length")).value_or(0) > 0)
    return refusal(413, "a request here has no body", "Put the parameters in the address.");
  if (token_.empty() || is_open) return std::nullopt;
  if (request.path == "/" && (request.parameters.contains("token") || !has_token(request)))
    return sign_in(request);
  if (has_token(request)) return std::nullopt;
  return refusal(401, "the token is missing or wrong",
                 "Reload the page to sign in, or send 'Authorization: Bearer TOKEN'.",
                 {{"WWW-Authenticate", "Bearer"}});
}

bool Access::has_token(const HttpRequest& request) const {
  for (const std::string& cookie : split(request.header("cookie"), ';')) {
    if (same_secret(trimmed(cookie), cookie_)) return true;
  }
  return same_secret(request.header("authorization"), "Bearer " + token_);
}

// The form and the redirect both keep the address's fragment, so a shared link opens where it
// points.
HttpResponse Access::sign_in(const HttpRequest& request) const {
  const auto given = request.parameters.find("token");
  const bool has_tried = given != request.parameters.end();
  // In an address, a + that was pasted as it is reads as a space.
  if (has_tried &&
      same_secret(replaced(trimmed(given->second), " ", "+"), replaced(token_, " ", "+")))
    return {303,
            {{"Location", "./"}, {"Set-Cookie", cookie_ + "; HttpOnly; SameSite=Lax; Path=/"}}};
  HttpResponse page = content(
      replaced(embedded::sign_in_page(), "{problem}", has_tried ? "That token is wrong." : ""),
      "text/html; charset=utf-8");
  page.status = 401;
  page.headers.emplace("WWW-Authenticate", "Bearer");
  return page;
}

}  // namespace soroprof
