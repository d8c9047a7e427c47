// One transaction as people hand it over: a saved reply, a fixture of Erst's, or an envelope.
#include "base/json.h"
#include "ledger/history/envelope_input.h"
#include "ledger/history/saved_transaction.h"
#include "target.h"

void soroprof::fuzz(ByteView input) {
  if (!input.starts_with('{')) {
    read_envelope(as_file(input));
  } else if (const Json file = parse_json(input); is_saved_transaction(file)) {
    read_saved_transaction(file, "fuzz.json", {"Test SDF Network ; September 2015"});
  }
}
