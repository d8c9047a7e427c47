// A transaction envelope as people hand it over.
#pragma once

#include <string>

#include "base/bytes.h"

namespace soroprof {

// `given` is base64, or a file that holds base64 or bare XDR; "-" is standard input. Returns the
// XDR, or throws an Error that says what it is if it is no host call.
Bytes read_envelope(const std::string& given);

}  // namespace soroprof
