// Other services that ingest tells of what it has stored. Their URLs may hold tokens, so messages
// show only the origin.
#pragma once

#include "monitor/store/store_reader.h"
#include "state/rpc/http.h"

namespace soroprof {

class JsonService {
 public:
  // Throws an Error that names `option` unless `url` is an http or https URL.
  JsonService(const std::string& url, const std::string& option);

  // Throws SystemError unless it is accepted.
  void post(const std::string& body);

 private:
  std::string origin_;
  std::vector<std::string> secrets_;
  HttpClient client_;
};

// Where Pyroscope at that address takes profiles.
std::string pyroscope_push_url(std::string address);
// The sum of the calls' profiles, for each set of labels; empty if none has a tree.
std::string pyroscope_body(StoreReader& reader, const std::vector<const StoredCall*>& calls);

}  // namespace soroprof
