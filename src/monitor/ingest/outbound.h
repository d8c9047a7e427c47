// Other services that ingest tells of what it has stored. Their URLs may hold tokens, so messages
// show only the origin.
#pragma once

#include "base/error.h"
#include "ledger/rpc/http.h"

namespace soroprof {

// The service answered, with a status that is not one of success.
struct ServiceRefusal : SystemError {
  ServiceRefusal(const SystemError& error, const HttpReply& reply)
      : SystemError(error), status(reply.status), retry_after(reply.retry_after) {}
  long status;
  Duration retry_after;
};

class JsonService {
 public:
  // Throws an Error that names `option` unless `url` is an http or https URL.
  JsonService(const std::string& url, const std::string& option);

  // Throws ServiceRefusal, or SystemError if there is no answer, unless it is accepted.
  void post(const std::string& body);

 private:
  std::string origin_;
  std::vector<std::string> secrets_;
  HttpClient client_;
};

}  // namespace soroprof
