// The JSON API, apart from HTTP. docs/json.md describes it.
#pragma once

#include "monitor/store/store_reader.h"
#include "monitor/web/http_server.h"
#include "monitor/web/query.h"

namespace soroprof {

struct NotFound : Error {
  using Error::Error;
};

// `path` is what follows /api/. Throws BadRequest or NotFound for a bad request.
HttpResponse answer_api(StoreReader& reader, const std::string& path, ApiQuery query);

}  // namespace soroprof
