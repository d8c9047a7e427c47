#include "lsp/costs/source_costs.h"

#include <fmt/format.h>

#include "base/json.h"
#include "base/process.h"

namespace soroprof {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cost, cpu, memory, fee)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HostCalls, function, calls, cost)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineInCall, call, calls, guest, host, total, whole, host_calls,
                                   keys)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineFigures, calls, sum, costliest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FunctionFigures, call, calls, is_nested, failed, cost, tightest,
                                   used, allowed, is_compared, change)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, line, severity, kind, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileCosts, text, is_of_other_build, lines, functions, findings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CallPage, file, sources)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceFiles, roots, read, possibly_read)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceCosts, against, files, pages, sources, digest, latest,
                                   previous)

namespace {

// It is read once, since the program may be replaced while it runs.
const std::string& program_stamp() {
  static const std::string stamp = fmt::format(
      "{}\n",
      static_cast<std::int64_t>(last_write_time(this_program()).time_since_epoch().count()));
  return stamp;
}

}  // namespace

std::vector<const LineInCall*> LineFigures::ranked(const Metric& metric) const {
  auto order = mapped(costliest, [](const LineInCall& each) { return &each; });
  std::ranges::stable_sort(order, std::greater(), [&](const LineInCall* each) {
    return std::pair(each->own(metric) / each->calls, each->total.*metric.of / each->calls);
  });
  return order;
}

void save_source_costs(const Path& file, const SourceCosts& costs) {
  std::string bytes;
  nlohmann::json::to_cbor(costs, bytes);
  write_file(file, program_stamp() + bytes);
}

std::optional<SourceCosts> load_source_costs(const Path& file) {
  const Bytes bytes = is_file(file) ? read_file(file) : "";
  if (!bytes.starts_with(program_stamp())) return std::nullopt;
  try {
    return nlohmann::json::from_cbor(bytes.substr(program_stamp().size())).get<SourceCosts>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace soroprof
