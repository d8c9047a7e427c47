#include "engine/billing/declaration.h"

#include <algorithm>

#include "engine/billing/usage.h"

namespace soroprof {
namespace {

constexpr std::int64_t instruction_margin_percent = 4;
constexpr std::int64_t least_instruction_margin = 50'000;
constexpr std::int64_t refundable_margin_percent = 15;

std::int64_t share(std::int64_t whole, std::int64_t percent) {
  return whole / 100 * percent + (whole % 100 * percent + 99) / 100;
}

// Up to what the network allows.
std::uint32_t instructions(std::int64_t wanted, const Settings& settings) {
  return static_cast<std::uint32_t>(
      std::min<std::int64_t>({wanted, settings.max_instructions, UINT32_MAX}));
}

std::vector<std::uint64_t> numbers_of(const Declared& declared) {
  return {declared.instructions, declared.disk_read_bytes, declared.write_bytes,
          static_cast<std::uint64_t>(std::max<std::int64_t>(declared.resource_fee, 0))};
}

}  // namespace

std::int64_t size_in_envelope(const Invocation& invocation, bool is_declared) {
  std::int64_t size = std::ssize(invocation.function);
  for (const Bytes& entry : invocation.auth) size += std::ssize(entry);
  if (!is_declared) return size;
  // A SorobanTransactionData: its version, two lengths, three resources and the fee.
  size += 4 + 8 + 12 + 8;
  for (const LedgerEntry& entry : invocation.footprint) size += std::ssize(entry.key);
  const std::int64_t archived = invocation.declared.archived_entries;
  return archived == 0 ? size : size + 4 + 4 * archived;
}

Declared measured_declaration(Invocation invocation, const Outcome& outcome) {
  Declared& declared = invocation.declared;
  declared.instructions = instructions(static_cast<std::int64_t>(outcome.cpu), invocation.settings);
  declared.disk_read_bytes = disk_read_bytes(invocation);
  declared.write_bytes = write_bytes(outcome);
  const Fee fee = fee_for(invocation, outcome);
  declared.resource_fee = fee.non_refundable + fee.refundable;
  return declared;
}

Declared suggested_declaration(Invocation invocation, const Outcome& outcome) {
  Declared& declared = invocation.declared;
  declared = measured_declaration(invocation, outcome);
  const std::int64_t used = declared.instructions;
  const std::int64_t margin =
      std::max(least_instruction_margin, share(used, instruction_margin_percent));
  // What a call that fails has used says nothing of what it needs.
  declared.instructions =
      instructions(outcome.succeeded() ? used + margin : INT64_MAX, invocation.settings);
  const Fee fee = fee_for(invocation, outcome);
  declared.resource_fee =
      fee.non_refundable + fee.refundable + share(fee.refundable, refundable_margin_percent);
  return declared;
}

std::vector<DeclaredResource> resource_rows(const Declared& measured, const Declared* declared,
                                            const Declared& suggested) {
  std::vector<DeclaredResource> rows{
      {"instructions"}, {"disk_read_bytes"}, {"write_bytes"}, {"resource_fee"}};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i].measured = numbers_of(measured)[i];
    if (declared != nullptr) rows[i].declared = numbers_of(*declared)[i];
    rows[i].suggested = numbers_of(suggested)[i];
  }
  return rows;
}

}  // namespace soroprof
