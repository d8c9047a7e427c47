// The JSON API, apart from HTTP. docs/api.md describes it.
#pragma once

#include "monitor/store/store_reader.h"
#include "monitor/web/query.h"

namespace soroprof {

struct ApiReply {
  std::string body;
  const char* content_type = "application/json";
  std::string file_name;  // If it is to be saved.
};

struct NotFound : Error {
  using Error::Error;
};

// `path` is what follows /api/. Throws BadRequest or NotFound for a bad request.
ApiReply answer_api(StoreReader& reader, const std::string& path, ApiQuery query);

}  // namespace soroprof
