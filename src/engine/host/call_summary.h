// What a transaction's HostFunction asks for.
#pragma once

#include "base/bytes.h"
#include "model/profile.h"

namespace soroprof {

struct CallSummary : CallTarget {
  Bytes wasm;       // Of an upload.
  Bytes wasm_hash;  // Of an upload, or of a deployment that names one.
  Bytes tag_key;    // Of a deployment that follows a tag.
};

CallSummary summarize_call(ByteView host_function);

}  // namespace soroprof
