#include "ledger/rpc/http.h"

#include <bridge/library.h>
#include <curl/curl.h>

#include <algorithm>
#include <new>

#include "base/files.h"
#include "base/text.h"

namespace soroprof {
namespace {

using Clock = std::chrono::steady_clock;
using Fault = HttpReply::Fault;

// Some twenty times a page of mainnet's ledgers.
constexpr std::size_t max_reply_size = std::size_t{256} << 20;

struct Transfer {
  Duration patience;
  std::string body;
  Clock::time_point last_heard = Clock::now();
};

std::size_t receive(char* data, std::size_t /*one*/, std::size_t size, void* context) {
  auto& transfer = *static_cast<Transfer*>(context);
  if (transfer.body.size() + size > max_reply_size) return 0;
  transfer.body.append(data, size);
  transfer.last_heard = Clock::now();
  return size;
}

int has_stalled(void* context, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  const auto& transfer = *static_cast<Transfer*>(context);
  return Clock::now() - transfer.last_heard > transfer.patience ? 1 : 0;
}

Fault fault_of(CURLcode code) {
  switch (code) {
    case CURLE_OK: return Fault::none;
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR: return Fault::unreachable;
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE: return Fault::untrusted;
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_ABORTED_BY_CALLBACK: return Fault::silent;
    case CURLE_WRITE_ERROR: return Fault::too_large;
    default: return Fault::cut;
  }
}

}  // namespace

std::optional<UrlParts> split_url(const std::string& url) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK) return std::nullopt;
  const auto part = [&](CURLUPart which) {
    char* found = nullptr;
    curl_url_get(parsed.get(), which, &found, 0);
    std::string text = found == nullptr ? "" : found;
    curl_free(found);
    return text;
  };
  const std::string scheme = part(CURLUPART_SCHEME);
  if (scheme != "http" && scheme != "https") return std::nullopt;
  const std::string host = part(CURLUPART_HOST);
  const std::string port = part(CURLUPART_PORT);
  UrlParts parts{scheme + "://" + host + (port.empty() ? "" : ":" + port),
                 split(part(CURLUPART_PATH), '/'),
                 host == "localhost" || host == "127.0.0.1" || host == "[::1]"};
  for (const std::string& pair : split(part(CURLUPART_QUERY), '&')) {
    parts.secrets.push_back(pair.substr(pair.find('=') + 1));
  }
  parts.secrets.push_back(part(CURLUPART_USER));
  parts.secrets.push_back(part(CURLUPART_PASSWORD));
  return parts;
}

HttpClient::HttpClient(const std::string& url, const std::vector<std::string>& headers)
    : handle_(curl_easy_init(), curl_easy_cleanup) {
  CURL* handle = handle_.get();
  if (handle == nullptr) throw std::bad_alloc();
  curl_slist* list = curl_slist_append(nullptr, "Content-Type: application/json");
  list = curl_slist_append(list, "Expect:");
  for (const std::string& header : headers) list = curl_slist_append(list, header.c_str());
  headers_.reset(list, curl_slist_free_all);
  curl_easy_setopt(handle, CURLOPT_URL, url.c_str());
  curl_easy_setopt(handle, CURLOPT_HTTPHEADER, list);
  curl_easy_setopt(handle, CURLOPT_USERAGENT, "soroprof");
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "");
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, has_stalled);
  curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
  if (split_url(url).value().is_loopback) curl_easy_setopt(handle, CURLOPT_NOPROXY, "*");
  // Our libcurl is linked in, and so knows nothing of the system that it runs on.
  static const bridge::Certificates trusted = bridge::system_certificates();
  const std::string file = environment("SSL_CERT_FILE").value_or(std::string(trusted.file));
  if (!file.empty()) curl_easy_setopt(handle, CURLOPT_CAINFO, file.c_str());
  if (!trusted.folder.empty())
    curl_easy_setopt(handle, CURLOPT_CAPATH, std::string(trusted.folder).c_str());
}

HttpReply HttpClient::post(const std::string& json, Duration limit, Duration patience) {
  curl_easy_setopt(handle_.get(), CURLOPT_POSTFIELDS, json.c_str());
  return perform(limit, patience);
}

HttpReply HttpClient::get(const std::string& url, const std::string& known_etag, Duration limit,
                          Duration patience) {
  CURL* handle = handle_.get();
  curl_easy_setopt(handle, CURLOPT_URL, url.c_str());
  curl_slist* list = known_etag.empty()
                         ? nullptr
                         : curl_slist_append(nullptr, ("If-None-Match: " + known_etag).c_str());
  curl_easy_setopt(handle, CURLOPT_HTTPHEADER, list);
  headers_.reset(list, curl_slist_free_all);
  curl_easy_setopt(handle, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(handle, CURLOPT_REDIR_PROTOCOLS_STR, "http,https");
  return perform(limit, patience);
}

HttpReply HttpClient::perform(Duration limit, Duration patience) {
  CURL* handle = handle_.get();
  Transfer transfer{patience};
  // To libcurl, 0 is no limit.
  curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, std::max<long>(limit.count(), 1));
  curl_easy_setopt(handle, CURLOPT_WRITEDATA, &transfer);
  curl_easy_setopt(handle, CURLOPT_XFERINFODATA, &transfer);
  const CURLcode code = curl_easy_perform(handle);
  HttpReply reply{fault_of(code), curl_easy_strerror(code), 0, std::move(transfer.body)};
  curl_off_t seconds = 0;
  curl_off_t bytes = 0;
  curl_easy_getinfo(handle, CURLINFO_SIZE_DOWNLOAD_T, &bytes);
  reply.bytes = static_cast<std::uint64_t>(bytes);
  if (curl_header* etag = nullptr;
      curl_easy_header(handle, "ETag", 0, CURLH_HEADER, -1, &etag) == CURLHE_OK)
    reply.etag = etag->value;
  curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &reply.status);
  curl_easy_getinfo(handle, CURLINFO_RETRY_AFTER, &seconds);
  reply.retry_after = std::chrono::seconds(std::clamp<curl_off_t>(seconds, 0, INT32_MAX));
  return reply;
}

}  // namespace soroprof
