#include "ledger/history/framing.h"

#include "ledger/history/ledger.h"
#include "target.h"

void soroprof::fuzz(ByteView input) {
  const Bytes bytes = unpacked(Bytes(input));
  if (!looks_like_ledgers(bytes)) return;
  for_each_ledger(bytes, [](std::size_t, ByteView record) {
    return decode_ledger(record, Bytes(32, '\0')).size;
  });
}
