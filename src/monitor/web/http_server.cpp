#include "monitor/web/http_server.h"

#include <event2/buffer.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/keyvalq_struct.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

#include "base/bytes.h"
#include "base/error.h"
#include "base/job_queue.h"
#include "base/text.h"

namespace soroprof {
namespace {

// Past this much, libevent refuses a request itself.
constexpr int largest_request = 64 << 10;
constexpr int idle_seconds = 30;
// Each queue has only a few, because each thread may need a connection to the database.
constexpr std::size_t most_threads = 4;

template <typename Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

template <typename Object>
Owned<Object> own(Object* object, void (*release)(Object*)) {
  if (object == nullptr) throw std::bad_alloc();
  return {object, release};
}

HttpRequest read_request(evhttp_request* raw) {
  const evhttp_cmd_type method = evhttp_request_get_command(raw);
  HttpRequest request{method == EVHTTP_REQ_GET || method == EVHTTP_REQ_HEAD,
                      evhttp_request_get_uri(raw)};
  const evhttp_uri* uri = evhttp_request_get_evhttp_uri(raw);
  if (const char* path = evhttp_uri_get_path(uri)) request.path = from_percent_encoding(path);
  // libevent's own parser would cut a value short at a zero byte.
  const char* query = evhttp_uri_get_query(uri);
  for (const std::string& pair : split(replaced(query != nullptr ? query : "", "+", " "), '&')) {
    if (pair.empty()) continue;
    const std::size_t equals = pair.find('=');
    request.parameters.emplace(
        from_percent_encoding(pair.substr(0, equals)),
        equals == std::string::npos ? "" : from_percent_encoding(pair.substr(equals + 1)));
  }
  for (const evkeyval* header = evhttp_request_get_input_headers(raw)->tqh_first; header != nullptr;
       header = header->next.tqe_next) {
    request.headers.emplace(lowercase(header->key), header->value);
  }
  return request;
}

void send_response(evhttp_request* raw, const HttpResponse& response) {
  evkeyvalq* headers = evhttp_request_get_output_headers(raw);
  for (const auto& [name, value] : response.headers)
    evhttp_add_header(headers, name.c_str(), value.c_str());
  // A connection serves one request, so bytes that it leaves unread are never taken for another.
  evhttp_add_header(headers, "Connection", "close");
  evhttp_add_header(headers, "Content-Length", std::to_string(response.body.size()).c_str());
  if (evhttp_request_get_command(raw) != EVHTTP_REQ_HEAD) {
    evbuffer_add(evhttp_request_get_output_buffer(raw), response.body.data(), response.body.size());
  }
  evhttp_send_reply(raw, response.status, nullptr, nullptr);
}

void on_signal(evutil_socket_t /*signal*/, short /*events*/, void* loop) {
  event_base_loopbreak(static_cast<event_base*>(loop));
}

}  // namespace

std::string HttpRequest::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

struct HttpServer::State {
  // No exception may pass through libevent.
  static void on_request(evhttp_request* raw, void* context) {
    auto& state = *static_cast<State*>(context);
    try {
      HttpRequest request = read_request(raw);
      JobQueue& queue = state.may_be_slow(request) ? state.slow_jobs : state.quick_jobs;
      queue.add([&state, raw, request = std::move(request)] { state.answer(raw, request); });
    } catch (const std::exception&) {
      evhttp_send_error(raw, HTTP_INTERNAL, nullptr);
    }
  }

  // This runs on a worker. Only the loop's thread may call libevent, so it queues the response and
  // wakes that thread.
  void answer(evhttp_request* raw, const HttpRequest& request) {
    HttpResponse response;
    try {
      response = handler(request);
    } catch (const std::exception&) {
      response.status = HTTP_INTERNAL;
    }
    const std::scoped_lock lock(mutex);
    answers.emplace_back(raw, std::move(response));
    if (answers.size() == 1) ::send(alarm[1], "", 1, 0);
  }

  // Sends the responses that are ready. Their requests are still valid, because libevent keeps one
  // until it is answered, even if its client has gone.
  static void on_answers(evutil_socket_t socket, short /*events*/, void* context) {
    auto& state = *static_cast<State*>(context);
    std::unique_lock lock(state.mutex);
    char byte = 0;
    ::recv(socket, &byte, 1, 0);
    const auto ready = std::exchange(state.answers, {});
    lock.unlock();
    for (const auto& [raw, response] : ready) send_response(raw, response);
  }

  Handler handler;
  std::function<bool(const HttpRequest&)> may_be_slow;
  Owned<event_base> loop = own(event_base_new(), event_base_free);
  Owned<evhttp> http = own(evhttp_new(loop.get()), evhttp_free);
  std::vector<Owned<event>> events;
  std::array<int, 2> alarm{};
  std::mutex mutex;
  std::vector<std::pair<evhttp_request*, HttpResponse>> answers;
  JobQueue quick_jobs{most_threads};
  JobQueue slow_jobs{most_threads};
};

HttpServer::HttpServer(Handler handler, std::function<bool(const HttpRequest&)> may_be_slow)
    : state_(new State{std::move(handler), std::move(may_be_slow)}) {
  event_set_log_callback([](int, const char*) {});
  // A browser may hang up before its reply is written.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  evhttp* http = state_->http.get();
  evhttp_set_allowed_methods(http, UINT16_MAX);  // The handler gives the reason for a refusal.
  evhttp_set_max_headers_size(http, largest_request);
  evhttp_set_max_body_size(http, largest_request);
  evhttp_set_timeout(http, idle_seconds);
  evhttp_set_default_content_type(http, nullptr);
  evhttp_set_gencb(http, State::on_request, state_.get());
  event_base* loop = state_->loop.get();
  if (::socketpair(AF_UNIX, SOCK_STREAM, 0, state_->alarm.data()) != 0)
    throw SystemError("the server cannot open a socket", "Raise the limit on open files.");
  for (event* each :
       {evsignal_new(loop, SIGINT, on_signal, loop), evsignal_new(loop, SIGTERM, on_signal, loop),
        event_new(loop, state_->alarm[0], EV_READ | EV_PERSIST, State::on_answers, state_.get())})
    event_add(state_->events.emplace_back(own(each, event_free)).get(), nullptr);
}

HttpServer::~HttpServer() = default;

std::optional<std::uint16_t> HttpServer::bind(const std::string& host, std::uint16_t port) {
  evhttp_bound_socket* bound =
      evhttp_bind_socket_with_handle(state_->http.get(), host.c_str(), port);
  // Both kinds of address have their port in the same place.
  sockaddr_in6 address{};
  socklen_t size = sizeof address;
  if (bound == nullptr || ::getsockname(evhttp_bound_socket_get_fd(bound),
                                        reinterpret_cast<sockaddr*>(&address), &size) != 0) {
    return std::nullopt;
  }
  return ntohs(address.sin6_port);
}

void HttpServer::run_until_signal() {
  if (event_base_dispatch(state_->loop.get()) != 0)
    throw SystemError("the server stopped listening", "Start it again.");
}

}  // namespace soroprof
