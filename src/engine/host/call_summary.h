// What a transaction's HostFunction asks for.
#pragma once

#include <string>

#include "base/bytes.h"

namespace soroprof {

struct CallSummary {
  std::string
      kind;  // invoke_contract, create_contract, create_contract_v2 or upload_contract_wasm.
  std::string contract;
  std::string function;
  Bytes wasm;       // Of an upload.
  Bytes wasm_hash;  // Of an upload, or of a deployment that names one.
  Bytes tag_key;    // Of a deployment that follows a tag.
};

CallSummary summarize_call(ByteView host_function);

}  // namespace soroprof
