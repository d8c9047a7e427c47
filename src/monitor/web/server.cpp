#include "monitor/web/server.h"

#include <fmt/format.h>

#include "base/crypto.h"
#include "base/json.h"
#include "base/text.h"
#include "embedded/app_page.h"
#include "embedded/app_script.h"
#include "embedded/app_style.h"
#include "monitor/web/http_server.h"
#include "monitor/web/routes.h"

namespace soroprof {
namespace {

constexpr std::uint16_t usual_port = 8080;
constexpr std::size_t shortest_token = 16;
constexpr std::size_t longest_line = 8192;
constexpr std::string_view cookie_name = "soroprof_token=";

bool is_loopback(const std::string& host) {
  return host == "127.0.0.1" || host == "localhost" || host == "::1";
}

// A page elsewhere can point its own name at 127.0.0.1, but its requests still carry that name.
bool names_loopback(const HttpRequest& request) {
  std::string host = lowercase(request.header("host"));
  const std::size_t colon = host.rfind(':');
  if (colon != std::string::npos && parse_unsigned(host.substr(colon + 1))) host.erase(colon);
  return request.headers.count("host") == 1 &&
         (host == "127.0.0.1" || host == "localhost" || host == "[::1]");
}

HttpResponse content(std::string_view body, const std::string& type) {
  return {.headers = {{"Content-Type", type}}, .body = std::string(body)};
}

HttpResponse refusal(int status, const std::string& cause, const std::string& remedy,
                     HttpFields headers = {}) {
  headers.emplace("Content-Type", "application/json");
  return {status, std::move(headers), to_text({{"error", cause}, {"remedy", remedy}})};
}

class Site {
 public:
  Site(Database& database, std::string token)
      : reader_(database), token_(std::move(token)), cookie_(to_hex(sha256("cookie " + token_))) {}

  HttpResponse answer(const HttpRequest& request) {
    auto stopped = check_access(request);
    HttpResponse response = stopped ? std::move(*stopped) : route(request);
    response.headers.insert(
        {{"Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
          "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
          "frame-ancestors 'none'"},
         {"X-Content-Type-Options", "nosniff"},
         {"Referrer-Policy", "no-referrer"},
         {"Cache-Control", "no-store"}});
    return response;
  }

 private:
  // Empty for a request that may go on to its route.
  [[nodiscard]] std::optional<HttpResponse> check_access(const HttpRequest& request) const {
    const char* shorter = "Send a GET whose address and headers are each under 8 KB.";
    if (request.target.size() > longest_line)
      return refusal(414, "the address is too long", shorter);
    for (const auto& [name, value] : request.headers) {
      if (name.size() + value.size() > longest_line)
        return refusal(400, "a header is too long", shorter);
    }
    if (token_.empty() && !names_loopback(request)) {
      return refusal(
          403, "the Host header does not name this machine",
          "Use http://127.0.0.1 or http://localhost. Any other name needs `serve --token`.");
    }
    if (!request.only_reads)
      return refusal(405, "this server only reads", "Use GET.", {{"Allow", "GET, HEAD"}});
    if (request.headers.contains("transfer-encoding") ||
        parse_unsigned(request.header("content-length")).value_or(0) > 0)
      return refusal(413, "a request here has no body", "Put the parameters in the address.");
    if (token_.empty()) return std::nullopt;
    if (const auto given = request.parameters.find("token"); request.path == "/" &&
                                                             given != request.parameters.end() &&
                                                             same_secret(given->second, token_)) {
      return HttpResponse{303,
                          {{"Location", "./"},
                           {"Set-Cookie", fmt::format("{}{}; HttpOnly; SameSite=Lax; Path=/",
                                                      cookie_name, cookie_)}}};
    }
    if (has_token(request)) return std::nullopt;
    return refusal(401, "the token is missing or wrong",
                   "Open /?token=TOKEN once in a browser, or send 'Authorization: Bearer TOKEN'.",
                   {{"WWW-Authenticate", "Bearer"}});
  }

  [[nodiscard]] bool has_token(const HttpRequest& request) const {
    for (const std::string& cookie : split(request.header("cookie"), ';')) {
      if (same_secret(trimmed(cookie), std::string(cookie_name) + cookie_)) return true;
    }
    return same_secret(request.header("authorization"), "Bearer " + token_);
  }

  HttpResponse route(const HttpRequest& request) {
    if (request.path.starts_with("/api/")) return answer_with_data(request);
    if (request.path == "/") return content(embedded::app_page(), "text/html; charset=utf-8");
    if (request.path == "/app.js")
      return content(embedded::app_script(), "text/javascript; charset=utf-8");
    if (request.path == "/app.css")
      return content(embedded::app_style(), "text/css; charset=utf-8");
    return refusal(404, "there is no such page", "The app is at /, and its API under /api/.");
  }

  HttpResponse answer_with_data(const HttpRequest& request) {
    try {
      const ApiReply reply =
          answer_api(reader_, request.path.substr(5), ApiQuery(request.parameters));
      HttpResponse response = content(reply.body, reply.content_type);
      if (!reply.file_name.empty())
        response.headers.emplace("Content-Disposition", "attachment; filename=" + reply.file_name);
      return response;
    } catch (const NotFound& error) {
      return refusal(404, error.what(), error.remedy);
    } catch (const SystemError& error) {
      return refusal(503, error.what(), error.remedy);
    } catch (const Error& error) {
      return refusal(400, error.what(), error.remedy);
    } catch (const std::exception& error) {
      return refusal(500, error.what(),
                     "The store is damaged, or this is a fault in soroprof. Please report it.");
    }
  }

  StoreReader reader_;
  std::string token_;
  std::string cookie_;
};

}  // namespace

void check_serve_options(const ServeOptions& options) {
  const char* remedy = "Set SOROPROF_TOKEN or --token, to what `openssl rand -hex 16` prints, say.";
  if (options.token.empty() && !is_loopback(options.host))
    throw Error("anyone who can reach " + options.host + " could read the store", remedy);
  if (!options.token.empty() && options.token.size() < shortest_token)
    throw Error(fmt::format("the token has fewer than {} characters", shortest_token), remedy);
}

void serve_store(Database& database, const ServeOptions& options,
                 const std::function<void(const std::string&)>& listening) {
  check_serve_options(options);
  Site site(database, options.token);
  HttpServer server([&](const HttpRequest& request) { return site.answer(request); });
  const std::uint16_t wanted = options.port.value_or(usual_port);
  auto port = server.bind(options.host, wanted);
  if (!port && !options.port) port = server.bind(options.host, 0);
  if (!port) {
    throw SystemError(
        fmt::format("cannot listen on {}, port {}", options.host, wanted),
        "Check that the address is this machine's. If the port is taken, give another "
        "with --port.");
  }
  const bool is_ipv6 = options.host.find(':') != std::string::npos;
  listening(fmt::format("http://{}:{}/", is_ipv6 ? "[" + options.host + "]" : options.host, *port));
  server.run_until_signal();
}

}  // namespace soroprof
