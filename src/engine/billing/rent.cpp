#include "engine/billing/rent.h"

#include "base/crypto.h"
#include "engine/billing/usage.h"
#include "engine/host/host_info.h"
#include "engine/wasm/edit.h"
#include "stellar/contract_spec.h"

namespace soroprof {
namespace {

constexpr std::uint32_t first_protocol_billing_custom_sections = 29;

}  // namespace

std::uint64_t rent_for(const Invocation& prices, const Bytes& key, std::uint64_t size,
                       std::uint64_t ledgers) {
  Invocation rent_alone{.ledger = prices.ledger, .settings = prices.settings};
  rent_alone.settings.fee_per_write_entry = rent_alone.settings.fee_per_write_kb = 0;
  // Rent depends on the number of ledgers alone, and a late start could pass 32 bits.
  rent_alone.ledger.sequence = 1;
  const auto bytes = static_cast<std::uint32_t>(size);
  const EntryChange change{
      key, false, "", bytes, bytes, 1, static_cast<std::uint32_t>(1 + ledgers)};
  return non_negative(fee_for(rent_alone, {.changes = {change}}).rent);
}

std::uint32_t rent_size_of_code(const Invocation& prices, const Bytes& wasm) {
  return rent_size_of(prices, make_code_entry(prices.ledger.protocol, wasm));
}

std::uint64_t weight_of(const wasm::Module& module, std::uint32_t function) {
  std::uint64_t weight = 0;
  for (const wasm::Instruction& instruction : wasm::read_body(module, function).instructions)
    weight += weight_of(instruction);
  return weight;
}

CodePart part_of(const wasm::Module& module, const wasm::Section& section, std::uint32_t protocol) {
  using wasm::SectionId;
  CodePart part{section.end - section.start};
  const auto count = [&](const char* what) {
    part.counts[what] = ByteReader(module.payload(section)).leb128();
  };
  switch (section.id) {
    case SectionId::type: count("Types"); break;
    case SectionId::import: count("Imports"); break;
    case SectionId::function: count("Functions"); break;
    case SectionId::global: count("Globals"); break;
    case SectionId::exports: count("Exports"); break;
    case SectionId::element: count("ElemSegments"); break;
    case SectionId::table: part.counts["TableEntries"] = module.table_size; break;
    case SectionId::memory: part.memory_bytes = module.initial_pages * wasm::page_size; break;
    case SectionId::data:
      count("DataSegments");
      for (const auto& segment : module.data)
        part.counts["DataSegmentBytes"] += segment.contents.size();
      break;
    case SectionId::code:
      for (const std::uint32_t function : module.own_functions())
        part.counts["Instructions"] += weight_of(module, function);
      break;
    case SectionId::custom:
      if (protocol >= first_protocol_billing_custom_sections)
        part.counts = {{"DataSegments", 1},
                       {"DataSegmentBytes", section.name.size() + module.payload(section).size()}};
      break;
    default: break;
  }
  return part;
}

std::uint64_t slope_of(const std::vector<Price>& prices, std::uint32_t protocol,
                       const std::string& cost_type, std::uint64_t input) {
  const std::vector<std::string>& types = host_info(protocol).cost_types;
  const Price& price =
      prices.at(static_cast<std::size_t>(std::ranges::find(types, cost_type) - types.begin()));
  return price.of(input) - price.of(0);
}

std::uint64_t rent_for(const Invocation& prices, const CodePart& part, std::uint64_t ledgers) {
  std::uint64_t size = part.bytes;
  for (const auto& [what, count] : part.counts)
    size +=
        slope_of(prices.settings.memory_prices, prices.ledger.protocol, "ParseWasm" + what, count);
  return excess(rent_for(prices, xdr::code_key(Bytes(hash_size, '\0')), size, ledgers), 1);
}

Bytes without_docs_and_names(const wasm::Module& module) {
  Bytes spec = module.custom("contractspecv0");
  spec.resize(spec.size() - spec_doc_bytes(spec));
  return wasm::with_section(wasm::decode(wasm::stripped(module)), "contractspecv0", spec);
}

}  // namespace soroprof
