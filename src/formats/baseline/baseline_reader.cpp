#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/text.h"
#include "formats/baseline/baseline.h"
#include "formats/baseline/baseline_fields.h"
#include "formats/baseline/cost_difference.h"
#include "formats/baseline/packed_calls.h"
#include "query/metric.h"

namespace soroprof {
namespace {

using Fields = std::vector<std::string>;

std::uint64_t number_in(const std::string& text, std::uint64_t most = largest_figure) {
  const auto number = parse_unsigned(text);
  if (!number || *number > most)
    throw Malformed(fmt::format("'{}' is not a figure", clipped(text, 40)));
  return *number;
}

std::int64_t signed_number_in(const std::string& text) {
  const bool is_negative = text.starts_with('-');
  const auto size = static_cast<std::int64_t>(
      number_in(text.substr(is_negative || text.starts_with('+') ? 1 : 0)));
  return is_negative ? -size : size;
}

std::uint64_t figure_in(const std::string& text, bool is_difference) {
  return is_difference ? static_cast<std::uint64_t>(signed_number_in(text)) : number_in(text);
}

Bytes bytes_in(const std::string& hex) {
  if (const auto bytes = from_hex(hex)) return *bytes;
  throw Malformed(fmt::format("'{}' is not a hash", clipped(hex, 40)));
}

CostRow row_in(const Fields& fields, bool is_difference) {
  return as_read(fields[0], {.contract = {fields[1], fields.size() > 9 ? fields[9] : ""},
                             .file = fields[2],
                             .name = fields[3],
                             .offset = fields[4].empty() ? 0 : signed_number_in(fields[4]),
                             .callees = fields[5],
                             .cost = {.cpu = figure_in(fields[6], is_difference),
                                      .memory = figure_in(fields[7], is_difference),
                                      .fee = figure_in(fields[8], is_difference)}});
}

bool is_row_tag(const std::string& field) {
  return std::ranges::count(baseline_sections, field, &BaselineSection::tag) > 0;
}

// The records that share a line. A row's last field is there only for contracts that share a name.
std::vector<Fields> records_in(const Fields& totals) {
  std::vector<Fields> records;
  for (const std::string& field : std::span(totals).subspan(1)) {
    const bool is_whole =
        records.empty() || records.back().size() >= (records.back()[0] == "used" ? 3U : 9U);
    if (records.empty() || (is_whole && (field == "used" || is_row_tag(field))))
      records.emplace_back();
    records.back().push_back(field);
  }
  return records;
}

void add_fields(CostSummary& summary, const Fields& fields, bool is_difference) {
  const auto is = [&](std::string_view tag, std::size_t count) {
    return fields[0] == tag && fields.size() == count;
  };
  for (const BaselineSection& section : baseline_sections) {
    if (is(section.tag, 9) || is(section.tag, 10))
      return (summary.*section.rows).push_back(row_in(fields, is_difference));
  }
  if (is("auth", 2)) return void(summary.auth = fields[1]);
  if (is("doubt", 2)) return summary.doubts.push_back(fields[1]);
  if (is("used", 3) &&
      summary.resources.emplace(resource_named(fields[1]), figure_in(fields[2], is_difference))
          .second)
    return;
  const auto* status = std::ranges::find(status_names, fields.back());
  if (!is("outcome", 3) || status == status_names.end())
    throw Malformed("it is no line of a baseline");
  summary.result = fields[1];
  summary.status = static_cast<Status>(status - status_names.begin());
}

// The rows, the phases and the `used` records each give the total, so comparing them reveals a lost
// line or a bad merge.
void check_sums(const std::string& name, const CostSummary& summary) {
  Cost parts;
  for (const CostRow& row : summary.functions) parts += row.cost;
  for (const CostRow& row : summary.host) parts += row.cost;
  const auto is_stated = [&](const Metric& metric) {
    const auto used = summary.resources.find(metric.resource);
    return (used == summary.resources.end() ? 0 : used->second) == parts.*metric.of;
  };
  const auto has_wrapped = [&](const BaselineSection& section) {
    return std::ranges::any_of(summary.*section.rows, [](const CostRow& row) {
      return std::max({row.cost.cpu, row.cost.memory, row.cost.fee}) > largest_figure;
    });
  };
  if (summary.phases.size() != phase_count || std::ranges::any_of(baseline_sections, has_wrapped) ||
      parts != summary.total() || !std::ranges::all_of(cost_metrics, is_stated))
    throw Malformed(fmt::format("the parts of the call '{}' do not sum to its total", name));
}

class Parser {
 public:
  void add(const Fields& fields) {
    if (ended_) throw Malformed("it comes after the end");
    if (!std::exchange(begun_, true)) {
      if (fields[0] != baseline_heading || fields.size() != 2)
        throw Malformed("it is not a baseline's first line");
      if (std::ranges::count(baseline_versions, fields[1]) == 0)
        throw LaterBaseline(
            fmt::format("it is of version {}, and this soroprof reads up to version {}",
                        clipped(fields[1], 20), baseline_versions.back()));
    } else if (fields == Fields{"end"}) {
      close_call();
      ended_ = true;
    } else if (fields[0] == "code" && fields.size() == 4) {
      baseline_.code[fields[1]] = {number_in(fields[2]), number_in(fields[3])};
    } else if (fields[0] == "wasm" && fields.size() == 3) {
      baseline_.wasm[bytes_in(fields[2])] = fields[1];
    } else if (fields[0] == "packed" && fields.size() == 2) {
      if (open_ || !baseline_.calls.empty()) throw Malformed("its calls are there twice");
      unpack_calls(from_base64(fields[1]).value_or(""), baseline_);
    } else if (fields[0] == "call" && fields.size() >= 4 && fields.size() <= 6) {
      close_call();
      open_call(fields);
    } else {
      add_to_call(fields);
    }
  }

  Baseline finish() {
    if (!ended_) throw Malformed("it stops before its end");
    if (baseline_.calls.empty()) throw Malformed("it holds no call");
    return std::move(baseline_);
  }

 private:
  struct OpenCall {
    std::string name;
    CostSummary summary;
    std::optional<CostSummary> like;  // If it is written as a difference.
    BaselineCall stored;
  };

  void open_call(const Fields& fields) {
    if (baseline_.calls.contains(fields[1])) throw Malformed("that call is there twice");
    OpenCall& call = open_.emplace(OpenCall{fields[1]});
    if (fields.size() == 4) {
      if (fields[3] != "like" || !baseline_.calls.contains(fields[2]))
        throw Malformed("the call that it is like is missing");
      call.like = baseline_.summary_of(fields[2]);
      return;
    }
    const auto protocol = static_cast<std::uint32_t>(number_in(fields[3], UINT32_MAX));
    call.summary = {fields[2], fields[2], protocol, fields[4]};
    if (fields.size() == 6)
      call.summary.fee_per_10k_instructions = number_in(fields[5], UINT32_MAX);
    // The first release kept the hash of an upload's or a deployment's code.
    for (const CallTarget& target : {CallTarget{HostFunctionKind::upload_wasm},
                                     CallTarget{HostFunctionKind::create_contract}}) {
      if (fields[2].starts_with(target.text("") + " ")) call.summary.entry_point = target.text("");
    }
  }

  void add_to_call(const Fields& fields) {
    if (!open_) throw Malformed("it belongs to no call");
    const bool is_earlier = fields.size() == 3 && fields[2] == earlier_wasm_mark;
    if (fields[0] == "inputs" && (fields.size() == 2 || is_earlier)) {
      open_->stored = {.inputs = bytes_in(fields[1]), .is_of_earlier_wasm = is_earlier};
      return;
    }
    for (const Fields& record :
         fields[0] == "totals" ? records_in(fields) : std::vector<Fields>{fields})
      add_fields(open_->summary, record, open_->like.has_value());
  }

  void close_call() {
    if (!open_) return;
    auto [name, summary, like, stored] = *std::exchange(open_, std::nullopt);
    if (like) summary = with_difference(*like, summary);
    sort_rows(summary);
    check_sums(name, summary);
    stored.costs = baseline_.store.add(summary);
    baseline_.calls[name] = std::move(stored);
  }

  Baseline baseline_;
  std::optional<OpenCall> open_;
  bool begun_ = false;
  bool ended_ = false;
};

}  // namespace

Baseline parse_baseline(const std::string& text) {
  Parser parser;
  std::size_t number = 0;
  // An earlier release's file can have a million lines, so they are not all copied at once.
  for (std::string_view rest = text; !rest.empty();) {
    ++number;
    const std::size_t end = std::min(rest.find('\n'), rest.size() - 1) + 1;
    const std::string_view line = trimmed(rest.substr(0, end));
    rest.remove_prefix(end);
    if (line.empty() || line.starts_with('#')) continue;
    Fields fields = split(line, '\t');
    for (std::string& each : fields) each = printable(each);
    try {
      parser.add(fields);
    } catch (const LaterBaseline&) {
      throw;
    } catch (const Malformed& failure) {
      throw Malformed(fmt::format("at line {}, {}", number, failure.what()));
    }
  }
  return parser.finish();
}

}  // namespace soroprof
