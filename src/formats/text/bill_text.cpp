#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "formats/text/summary.h"
#include "query/lines.h"
#include "query/storage.h"

namespace soroprof {
namespace {

template <typename Figure>
std::string or_dash(const std::optional<Figure>& figure) {
  return figure ? grouped(*figure) : "-";
}

std::string size_change(const KeyRecord& key, bool succeeded) {
  if (!succeeded || key.size_before == key.size_after) return or_dash(key.size_before);
  return fmt::format("{} → {}", or_dash(key.size_before), or_dash(key.size_after));
}

std::string ttl_change(const KeyRecord& key, std::uint32_t ledger) {
  const std::int64_t added =
      std::int64_t{key.live_until_after.value_or(0)} -
      (key.live_until_before ? std::int64_t{*key.live_until_before} : std::int64_t{ledger} - 1);
  return key.live_until_after && added > 0 ? signed_grouped(added) : "-";
}

}  // namespace

std::string fee_sentence(const ResourceFee& fee) {
  const bool is_doubtful = fee.range && fee.range->least != fee.range->most;
  const std::string basis =
      name_of(fee.basis) + std::string(is_doubtful ? " with assumed TTLs" : "");
  return fmt::format("{}, {}: {} non-refundable and {} refundable, of which {} is rent",
                     stroops_text(fee.total()), basis, grouped(fee.non_refundable),
                     grouped(fee.refundable), grouped(fee.rent));
}

Table limits_table(const Profile& profile, bool in_full) {
  Table table{"Limits:", "lrrrrll", {"", "Used", "Declared", "Allowed", "%"}};
  for (const Limit& limit : profile.bill.limits) {
    if (!in_full && limit.used == 0 && limit.declared.value_or(0) == 0) continue;
    table.add({label_of(limit.resource), grouped(limit.used), or_dash(limit.declared),
               or_dash(limit.allowed), limit.allowed ? percent(limit.used, *limit.allowed) : "",
               name_of(limit.basis), limit.is_broken() ? "OVER" : ""});
  }
  return table;
}

std::string fee_text(const Profile& profile) {
  if (!profile.bill.fee) return "";
  std::vector<FeePart> parts = profile.bill.fee->parts;
  std::ranges::stable_sort(parts, std::greater(), &FeePart::stroops);
  std::vector<std::string> phrases;
  for (const FeePart& part : parts) {
    if (part.stroops > 0) phrases.push_back(grouped(part.stroops) + " " + part.name);
  }
  return joined(phrases, ", ");
}

Document storage_report(const Profile& profile, std::size_t rows) {
  std::vector<KeyUse> uses = storage_uses(profile);
  std::ranges::stable_sort(uses, std::greater(), [&](const KeyUse& use) {
    const KeyRecord& key = profile.bill.keys[use.index];
    return std::tuple(key.unused, key.fee() + profile.bill.stroops_for(use.decode_cpu.value_or(0)),
                      use.decode_cpu);
  });
  const std::vector<NodeId> charged = charged_lines(profile.tree);
  const bool runs_no_host = profile.is_ttl_operation();
  // With no host there are no reads, writes, decoding or lines, and an empty column is not printed.
  const auto columns = [&](Cells cells) {
    if (runs_no_host) cells[0] = cells[1] = cells[6] = cells[8] = "";
    return cells;
  };
  Table table{
      fmt::format("Storage, with fees in stroops{}:",
                  runs_no_host ? "" : " and decoding in instructions"),
      "rrrrrrrll",
      columns({"Reads", "Writes", "Bytes", "TTL", "Rent", "Fee", "Decoding", "Key", "Lines"})};
  for (const KeyUse& use : top_of(uses, rows)) {
    const KeyRecord& key = profile.bill.keys[use.index];
    table.add(
        columns({or_dash(use.reads), or_dash(use.writes),
                 size_change(key, profile.run.status == Status::success),
                 ttl_change(key, profile.run.ledger), grouped(key.rent), grouped(key.fee()),
                 or_dash(use.decode_cpu), clipped(profile.labels.title(key.key), 56),
                 key.unused ? "never used" : listed(lines_of(profile, charged, use.nodes), 2)}));
  }
  Document report;
  report.add(table);
  if (const std::size_t more = uses.size() - table.rows.size(); more > 0)
    report.footnote(
        fmt::format("  … and {}. --explain shows all.", counted(more, "more key", "more keys")));
  return report;
}

}  // namespace soroprof
