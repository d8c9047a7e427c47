#include "workload/scenario/scenario.h"

#include "target.h"

void soroprof::fuzz(ByteView input) {
  // It would read whichever file the fuzzer happened to name.
  const std::string text = as_utf8(Bytes(input));
  if (text.find("include") == std::string::npos) parse_scenario(text, "fuzz.toml");
}
