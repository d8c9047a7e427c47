#include "web/server.h"

#include <fmt/format.h>
#include <httplib.h>
#include <sodium.h>

#include <atomic>
#include <csignal>
#include <mutex>
#include <thread>

#include "base/crypto.h"
#include "base/json.h"
#include "base/text.h"
#include "web/api.h"

namespace soroprof {
namespace embedded {

std::string_view app_page();
std::string_view app_script();
std::string_view app_style();

}  // namespace embedded
namespace {

using httplib::Request;
using httplib::Response;

constexpr std::uint16_t usual_port = 8080;
constexpr std::size_t shortest_token = 16;
// A browser holds several connections open, and each takes a thread.
constexpr std::size_t threads = 32;
constexpr std::string_view cookie_name = "soroprof_token=";

bool is_loopback(const std::string& host) {
  return host == "127.0.0.1" || host == "localhost" || host == "::1";
}

// A page elsewhere can point its own name at 127.0.0.1, but its requests still carry that name.
bool names_loopback(const Request& request) {
  std::string host = lowercase(request.get_header_value("Host"));
  const std::size_t colon = host.rfind(':');
  if (colon != std::string::npos && parse_unsigned(host.substr(colon + 1))) host.erase(colon);
  return request.get_header_value_count("Host") == 1 &&
         (host == "127.0.0.1" || host == "localhost" || host == "[::1]");
}

bool same_secret(std::string_view given, std::string_view secret) {
  return sodium_memcmp(sha256(given).data(), sha256(secret).data(), hash_size) == 0;
}

void refuse(Response& response, int status, const std::string& cause, const std::string& remedy) {
  response.status = status;
  response.set_content(to_text({{"error", cause}, {"remedy", remedy}}), "application/json");
}

class Site {
 public:
  Site(Database& database, std::string token)
      : reader_(database), token_(std::move(token)), cookie_(to_hex(sha256("cookie " + token_))) {}

  void answer(const Request& request, Response& response) {
    if (!admit(request, response)) return;
    if (request.path.starts_with("/api/")) return answer_with_data(request, response);
    const auto send = [&](std::string_view body, const char* type) {
      response.set_content(body.data(), body.size(), type);
    };
    if (request.path == "/") return send(embedded::app_page(), "text/html; charset=utf-8");
    if (request.path == "/app.js")
      return send(embedded::app_script(), "text/javascript; charset=utf-8");
    if (request.path == "/app.css") return send(embedded::app_style(), "text/css; charset=utf-8");
    refuse(response, 404, "there is no such page", "The app is at /, and its API under /api/.");
  }

 private:
  bool admit(const Request& request, Response& response) const {
    if (token_.empty() && !names_loopback(request)) {
      refuse(response, 403, "the Host header does not name this machine",
             "Use http://127.0.0.1 or http://localhost. Any other name needs `serve --token`.");
    } else if (request.method != "GET" && request.method != "HEAD") {
      response.set_header("Allow", "GET, HEAD");
      refuse(response, 405, "this server only reads", "Use GET.");
    } else if (request.has_header("Transfer-Encoding") ||
               parse_unsigned(request.get_header_value("Content-Length")).value_or(0) > 0) {
      refuse(response, 413, "a request here has no body", "Put the parameters in the address.");
    } else if (!token_.empty() && request.path == "/" &&
               same_secret(request.get_param_value("token"), token_)) {
      response.set_header(
          "Set-Cookie", fmt::format("{}{}; HttpOnly; SameSite=Lax; Path=/", cookie_name, cookie_));
      response.set_redirect("./", 303);
    } else if (token_.empty() || has_token(request)) {
      return true;
    } else {
      response.set_header("WWW-Authenticate", "Bearer");
      refuse(response, 401, "the token is missing or wrong",
             "Open /?token=TOKEN once in a browser, or send 'Authorization: Bearer TOKEN'.");
    }
    // Its body has not been read, and must not pass for the next request.
    response.set_header("Connection", "close");
    return false;
  }

  [[nodiscard]] bool has_token(const Request& request) const {
    for (const std::string& cookie : split(request.get_header_value("Cookie"), ';')) {
      if (same_secret(trimmed(cookie), std::string(cookie_name) + cookie_)) return true;
    }
    return same_secret(request.get_header_value("Authorization"), "Bearer " + token_);
  }

  void answer_with_data(const Request& request, Response& response) {
    try {
      const std::scoped_lock lock(mutex_);
      const ApiReply reply = answer_api(reader_, request.path.substr(5), ApiQuery(request.params));
      response.set_content(reply.body, reply.content_type);
      if (!reply.file_name.empty())
        response.set_header("Content-Disposition", "attachment; filename=" + reply.file_name);
    } catch (const NotFound& error) {
      refuse(response, 404, error.what(), error.remedy);
    } catch (const SystemError& error) {
      refuse(response, 503, error.what(), error.remedy);
    } catch (const Error& error) {
      refuse(response, 400, error.what(), error.remedy);
    } catch (const std::exception& error) {
      refuse(response, 500, error.what(),
             "The store is damaged, or this is a fault in soroprof. Please report it.");
    }
  }

  std::mutex mutex_;  // For the one connection, and all that the reader remembers.
  StoreReader reader_;
  std::string token_;
  std::string cookie_;
};

void set_up(httplib::Server& server, Site& site) {
  server.new_task_queue = [] { return new httplib::ThreadPool(threads); };
  server.set_tcp_nodelay(true);
  // Each request has its connection to itself, so bytes that one leaves unread are never the next.
  server.set_keep_alive_max_count(1);
  server.set_keep_alive_timeout(1);
  // The library's own default would let two servers share a port.
  server.set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
        "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"},
       {"X-Content-Type-Options", "nosniff"},
       {"Referrer-Policy", "no-referrer"},
       {"Cache-Control", "no-store"}});
  server.set_pre_routing_handler([&](const Request& request, Response& response) {
    // The library would use Brotli at its slowest, which takes seconds for a flamegraph. It would
    // also cut a reply to any range, unchecked.
    auto& writable_request = const_cast<Request&>(request);
    writable_request.headers.erase("Accept-Encoding");
    writable_request.ranges.clear();
    site.answer(request, response);
    return httplib::Server::HandlerResponse::Handled;
  });
  server.set_error_handler([](const Request&, Response& response) {
    if (!response.body.empty()) return;
    refuse(response, response.status,
           response.status == 414 ? "the address is too long" : "the request is not valid HTTP",
           "Send a GET whose address and headers are each under 8 KB.");
  });
}

int bind_port(httplib::Server& server, const ServeOptions& options) {
  const int wanted = options.port.value_or(usual_port);
  if (wanted != 0 && server.bind_to_port(options.host, wanted)) return wanted;
  const int port = options.port.value_or(0) == 0 ? server.bind_to_any_port(options.host) : -1;
  if (port >= 0) return port;
  throw SystemError(fmt::format("cannot listen on {}, port {}", options.host, wanted),
                    "Check that the address is this machine's. If the port is taken, give another "
                    "with --port.");
}

std::atomic<bool> told_to_stop = false;

void note_signal(int /*signal*/) { told_to_stop = true; }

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
  httplib::Server server;
  set_up(server, site);
  const int port = bind_port(server, options);
  static_cast<void>(std::signal(SIGINT, note_signal));
  static_cast<void>(std::signal(SIGTERM, note_signal));
  const bool is_ipv6 = options.host.find(':') != std::string::npos;
  listening(fmt::format("http://{}:{}/", is_ipv6 ? "[" + options.host + "]" : options.host, port));

  std::atomic<bool> ended = false;
  std::thread listener([&] {
    server.listen_after_bind();
    ended = true;
  });
  while (!ended && !(told_to_stop && server.is_running()))
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  server.stop();
  listener.join();
  if (!told_to_stop) throw SystemError("the server stopped listening", "Start it again.");
}

}  // namespace soroprof
