#include "monitor/web/server.h"

#include <fmt/format.h>

#include "base/files.h"
#include "base/task.h"
#include "embedded/app_page.h"
#include "embedded/app_script.h"
#include "embedded/app_style.h"
#include "monitor/store/progress.h"
#include "monitor/web/access.h"
#include "monitor/web/metrics.h"
#include "monitor/web/reader_pool.h"
#include "monitor/web/routes.h"

namespace soroprof {
namespace {

constexpr std::uint16_t usual_port = 8080;
constexpr std::size_t shortest_token = 16;

bool is_loopback(const std::string& host) {
  return host == "127.0.0.1" || host == "localhost" || host == "::1";
}

class Site {
 public:
  Site(const std::string& store, std::string token) : readers_(store), access_(std::move(token)) {}

  HttpResponse answer(const HttpRequest& request) {
    auto stopped = access_.check(request);
    HttpResponse response = stopped ? std::move(*stopped) : route(request);
    response.headers.insert(
        {{"Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
          "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'self'; "
          "frame-ancestors 'none'"},
         {"X-Content-Type-Options", "nosniff"},
         {"Referrer-Policy", "no-referrer"},
         {"Cache-Control", "no-store"}});
    return response;
  }

 private:
  HttpResponse route(const HttpRequest& request) {
    if (request.path.starts_with("/api/") || request.path == "/metrics" ||
        request.path == "/health")
      return answer_from_store(request);
    if (request.path == "/") return content(embedded::app_page(), "text/html; charset=utf-8");
    if (request.path == "/app.js")
      return content(embedded::app_script(), "text/javascript; charset=utf-8");
    if (request.path == "/app.css")
      return content(embedded::app_style(), "text/css; charset=utf-8");
    return refusal(404, "there is no such page", "The app is at /, and its API under /api/.");
  }

  static HttpResponse ask_store(StoreReader& reader, const HttpRequest& request) {
    if (request.path == "/metrics")
      return content(prometheus_metrics(reader), "text/plain; version=0.0.4; charset=utf-8");
    if (request.path == "/health") {
      bool has_reset = false;
      reader.read([&] { has_reset = networks_reset(reader.database()) > 0; });
      if (has_reset) {
        return refusal(503, "ingest has stopped, because a network was reset",
                       "Its last message says how to go on.");
      }
      return content(R"({"status":"ok"})", "application/json");
    }
    return answer_api(reader, request.path.substr(5), ApiQuery(request.parameters));
  }

  HttpResponse answer_from_store(const HttpRequest& request) {
    // Anyone may ask for the health, so its answer does not name the database.
    const auto failure = [&](int status, const char* cause, const std::string& remedy) {
      return request.path == "/health"
                 ? refusal(503, "the store cannot be read", "Any page of the app says why.")
                 : refusal(status, cause, remedy);
    };
    try {
      return readers_.lend([&](StoreReader& reader) { return ask_store(reader, request); });
    } catch (const NotFound& error) {
      return refusal(404, error.what(), error.remedy);
    } catch (const BadRequest& error) {
      return refusal(400, error.what(), error.remedy);
    } catch (const SystemError& error) {
      return failure(503, error.what(), error.remedy);
    } catch (const Error& error) {
      return failure(500, error.what(), error.remedy);
    } catch (const std::exception& error) {
      return failure(500, error.what(),
                     "The store is damaged, or this is a fault in soroprof. Please report it.");
    }
  }

  ReaderPool readers_;
  Access access_;
};

// These routes may be slow, because they may read a tree for every call.
bool may_be_slow(const HttpRequest& request) {
  constexpr std::array routes = {"viewer",    "pprof",  "folded", "trace",
                                 "functions", "trends", "alerts", "compare"};
  return std::ranges::count(routes, request.path.substr(request.path.rfind('/') + 1)) > 0;
}

}  // namespace

void check_serve_options(const ServeOptions& options) {
  const char* remedy = "Set SOROPROF_TOKEN or --token, to what `openssl rand -hex 16` prints, say.";
  if (options.token.empty() && !is_loopback(options.host))
    throw Error("anyone who can reach " + options.host + " could read the store", remedy);
  if (!options.token.empty() && options.token.size() < shortest_token)
    throw Error(fmt::format("the token has fewer than {} characters", shortest_token), remedy);
}

void serve_until_stopped(const std::string& store, const ServeOptions& options) {
  check_serve_options(options);
  Site site(store, options.token);
  HttpServer server([&](const HttpRequest& request) { return site.answer(request); }, may_be_slow);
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
  const std::string host = is_ipv6 ? "[" + options.host + "]" : options.host;
  write_file("-", fmt::format("Serving on http://{}:{}/\n", host, *port));
  if (!options.token.empty()) tell("A browser will ask for the token, once.");
  tell("Press Ctrl-C to stop.");
  server.run_until_signal();
}

}  // namespace soroprof
