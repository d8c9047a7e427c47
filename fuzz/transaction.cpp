// One transaction as people hand it over: an envelope, a saved reply, a link or a log.
#include "base/json.h"
#include "ledger/history/saved_transaction.h"
#include "ledger/past/unrun_transaction.h"
#include "target.h"

void soroprof::fuzz(ByteView input) {
  Json other;
  const auto held = read_held(as_file(input), other);
  if (!held) return;
  if (held->is_whole()) {
    saved_transaction(*held, {"Test SDF Network ; September 2015"});
  } else {
    describe_unrun(*held, nullptr);
  }
}
