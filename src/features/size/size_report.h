// What `soroprof size` prints.
#pragma once

#include "base/json_fwd.h"
#include "features/size/code_size.h"

namespace soroprof {

// At most `rows` functions and crates; 0 means all.
std::string size_text(const CodeSize& size, std::size_t rows);
Json size_json(const CodeSize& size);

}  // namespace soroprof
