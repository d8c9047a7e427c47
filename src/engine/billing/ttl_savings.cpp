// Savings on the rent that a call pays for extensions.
#include <algorithm>

#include "base/lists.h"
#include "engine/billing/rent.h"
#include "engine/billing/saving_finder.h"
#include "engine/host/keys.h"

namespace soroprof {
namespace {

// About 30 days, which is what the asset contract extends a balance by.
constexpr std::uint32_t usual_extension = 518'400;

void trim_code(SavingFinder& finder, const UsedEntry& entry) {
  PricedCall& now = finder.now;
  EntryChange& change = now.change_of(entry.ledger_key);
  if (change.new_live_until <= change.old_live_until) return;
  const Bytes code(change.entry.empty() ? now.call.entry_at(entry.ledger_key)
                                        : ByteView(change.entry));
  const wasm::Module module = wasm::decode(xdr::wasm_of(code));
  const Bytes lean = without_docs_and_names(module);
  if (lean.size() + least_spare_bytes > module.bytes.size()) return;
  const std::uint64_t spare = module.bytes.size() - lean.size();
  const std::uint32_t fewer =
      rent_size_of_code(now.call, module.bytes) - rent_size_of_code(now.call, lean);
  finder.price({FeeWaste::code_rent, {entry.key}, {}, spare}, [&] {
    for (std::uint32_t* size : {&change.old_rent_size, &change.new_rent_size})
      *size -= std::min(*size, fewer);
    if (!entry.is_new) return;
    change.entry.resize(change.entry.size() - spare);
    now.shrink_transaction(spare);
  });
}

void shorten_extension(SavingFinder& finder, const UsedEntry& entry) {
  EntryChange& change = finder.now.change_of(entry.ledger_key);
  const Invocation& call = finder.now.call;
  const std::uint32_t sequence = call.ledger.sequence;
  if (change.new_live_until <= sequence + 2 * usual_extension) return;
  finder.price({FeeWaste::long_extension, {entry.key}, {}, change.new_live_until - sequence}, [&] {
    change.new_live_until = std::max(
        sequence + usual_extension, entry.is_new ? call.fresh_live_until() : change.old_live_until);
  });
}

// An allowance lives until a ledger that its owner chose, and a nonce for as long as it could be
// used again. Neither is the author's to shorten.
bool has_given_ttl(const UsedEntry& entry, std::uint32_t live_until) {
  const auto is_the_end = [&](const Value& part) {
    return part == Value::of_u32(live_until) || part == Value::of_u32(live_until - 1);
  };
  return entry.has_word_among({"allow", "approv", "nonce", "seen", "used"}) ||
         any_part(entry.value.value(), is_the_end);
}

}  // namespace

void trim_extensions(SavingFinder& finder) {
  for (const UsedEntry& entry : finder.entries) {
    if (entry.key.kind == KeyKind::code) trim_code(finder, entry);
    if (entry.is_extended && (!entry.is_new || entry.key.kind != KeyKind::temporary))
      shorten_extension(finder, entry);
  }
}

// The saving is that of no extension at all. Advice scales it to how long the entries are needed.
void shorten_temporary_ttls(SavingFinder& finder, const std::vector<UsedEntry>& entries) {
  PricedCall& now = finder.now;
  const std::uint32_t sequence = now.call.ledger.sequence;
  std::map<std::pair<StorageKey, std::uint32_t>, std::vector<UsedEntry>> alike;
  for (const UsedEntry& entry : entries) {
    if (entry.key.kind != KeyKind::temporary || !entry.is_own || !entry.is_new || !entry.value ||
        now.call.find(entry.ledger_key) == nullptr)
      continue;
    const std::uint32_t live_until = now.change_of(entry.ledger_key).new_live_until;
    if (entry.is_extended && !has_given_ttl(entry, live_until))
      alike[{key_pattern(entry.key), live_until - sequence}].push_back(entry);
  }
  for (const auto& item : alike) {
    finder.price(
        {FeeWaste::temporary_ttl, mapped(item.second, &UsedEntry::key), {}, item.first.second},
        [&] {
          for (const UsedEntry& entry : item.second)
            now.change_of(entry.ledger_key).new_live_until =
                sequence + static_cast<std::uint32_t>(now.call.settings.min_temporary_ttl);
        });
  }
}

}  // namespace soroprof
