// Reads a baseline. Whatever is accepted must be accepted again once it has been written.
#include "formats/baseline/baseline.h"

#include <stdexcept>

#include "base/json.h"
#include "target.h"

void soroprof::fuzz(ByteView input) {
  const std::string text = baseline_to_text(parse_baseline(as_utf8(Bytes(input))));
  decoding([&] { return parse_baseline(text); },
           [](const std::string& reason) { return std::logic_error(reason); });
}
