#include "analysis/forecast/upkeep.h"

#include "engine/billing/billing.h"
#include "engine/billing/usage.h"
#include "engine/host/ttl_operation.h"

namespace soroprof {

bool Upkeep::covers(const Bytes& key) const {
  if (!own_ || own_->contains(key)) return own_ != nullptr;
  if (!xdr::is_code(key) && !xdr::is_instance(key)) return false;
  const LedgerEntry at_start = start_->find(key);
  return at_start.exists() && !at_start.has_expired(start_->info.sequence);
}

bool Upkeep::keep_alive(Sandbox& sandbox, const Bytes& key, std::uint32_t until) {
  if (!covers(key)) return false;
  LedgerEntry entry = sandbox.ledger().find(key);
  if (!entry.has_expired(until)) return false;
  const Invocation terms{.ledger = sandbox.ledger().info, .settings = sandbox.settings()};
  if (xdr::is_code(key) && !code_sizes_.contains(key))
    code_sizes_[key] = rent_size_of(terms, entry.entry);
  add(key, entry.live_until, until,
      xdr::is_code(key) ? code_sizes_[key] : static_cast<std::uint32_t>(entry.entry.size()));
  entry.live_until = until;
  sandbox.ledger().put(std::move(entry));
  return true;
}

void Upkeep::add(const Bytes& key, std::uint32_t from, std::uint32_t to, std::uint32_t rent_size) {
  if (!own_->contains(key)) return;
  std::vector<Span>& spans = spans_[key];
  if (spans.empty() || spans.back().to != from) spans.push_back({from});
  spans.back().to = to;
  spans.back().byte_ledgers += std::uint64_t{to - from} * rent_size;
}

std::uint64_t fee_to_extend(const Bytes& key, const Upkeep::Span& span, const LedgerInfo& ledger,
                            const Settings& settings) {
  const std::uint32_t length = span.to - span.from;
  const auto size = static_cast<std::uint32_t>((span.byte_ledgers + (length / 2)) / length);
  const auto longest = static_cast<std::uint32_t>(std::max<std::int64_t>(settings.max_ttl - 1, 1));
  std::uint64_t stroops = 0;
  for (std::uint32_t from = span.from; from < span.to;) {
    const std::uint32_t to = from + std::min(longest, span.to - from);
    Invocation extension{.function = extension_operation(to - from),
                         .footprint = {{key}},
                         .ledger = ledger,
                         .settings = settings};
    extension.ledger.sequence = from;
    const Outcome outcome{.changes = {{key, false, "", size, size, from, to}}};
    const Fee fee = fee_for(as_declared({extension}, outcome), outcome);
    stroops += non_negative(fee.total());
    from = to;
  }
  return stroops;
}

}  // namespace soroprof
