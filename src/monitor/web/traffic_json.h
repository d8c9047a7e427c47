// The API's answers about many calls. docs/json.md describes them; their fields are a promise.
#pragma once

#include "base/json_fwd.h"
#include "monitor/store/store_reader.h"

namespace soroprof {

// All must be called within `reader.read`.
Json store_json(StoreReader& reader);
Json transactions_json(StoreReader& reader, const Traffic& traffic, std::size_t limit);
Json percentiles_json(const Traffic& traffic);
Json functions_json(StoreReader& reader, const Traffic& traffic, std::size_t limit);
Json trends_json(StoreReader& reader, const Traffic& traffic, std::size_t limit);
Json comparison_json(StoreReader& reader, const Traffic& base, const Traffic& head,
                     std::size_t limit);

}  // namespace soroprof
