// From the XDR of keys to what they are, and from that to how they read. The text is safe to print.
#pragma once

#include <map>
#include <set>

#include "base/bytes.h"
#include "engine/host/call_input.h"
#include "model/storage_key.h"

namespace soroprof {

StorageKey storage_key_of(ByteView ledger_key);

// "persistent Balance(GDQP…4W37)".
std::string describe_key(const StorageKey& key);
// Describes each key. Keys that would read alike get their types, as in `5u32`, or else a short
// hash.
std::map<StorageKey, std::string> label_keys(const std::set<StorageKey>& keys);
// A LedgerKey for a message, with its owner's address or its code's hash whole.
std::string key_label(ByteView ledger_key);

// The key without its arguments, known only by its text: "persistent Balance(…)".
StorageKey key_pattern(const StorageKey& key);

// "account GDQP…4W37 (absent)". A guess from an older trace may have no key.
std::string text_of(const Guess& guess);

}  // namespace soroprof
