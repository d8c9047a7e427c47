// Who may read the store: anyone on this machine, or else anyone with the token.
#pragma once

#include "monitor/web/http_server.h"

namespace soroprof {

HttpResponse refusal(int status, const std::string& cause, const std::string& remedy,
                     HttpFields headers = {});

class Access {
 public:
  explicit Access(std::string token);

  // Empty for a request that may go on to its route.
  [[nodiscard]] std::optional<HttpResponse> check(const HttpRequest& request) const;

 private:
  [[nodiscard]] bool has_token(const HttpRequest& request) const;
  [[nodiscard]] HttpResponse sign_in(const HttpRequest& request) const;

  std::string token_;
  std::string cookie_;  // With its name.
};

}  // namespace soroprof
