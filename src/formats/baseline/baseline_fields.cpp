#include "formats/baseline/baseline_fields.h"

namespace soroprof {
namespace {

// A step of building a VM has the name of its cost type.
Phase phase_of_row(const std::string& name) {
  static const std::map<std::string, Phase> by_name = [] {
    std::map<std::string, Phase> phases;
    for (std::size_t i = 0; i < phase_names.size(); ++i)
      phases.emplace(row_name(static_cast<Phase>(i)), static_cast<Phase>(i));
    return phases;
  }();
  for (const char* start :
       {"InstantiateWasm", "ParseWasm", "VmInstantiation", "VmCachedInstantiation"}) {
    if (name.starts_with(start)) return Phase::vm_step;
  }
  return by_name.contains(name) ? by_name.at(name) : Phase::other;
}

}  // namespace

CostRow as_read(std::string_view tag, CostRow row) {
  row.is_nameless = row.name.starts_with("wasm_func[");
  row.file_label = row.file;
  row.phase = tag == "host" ? phase_of_row(row.name) : Phase::other;
  row.is_code = tag == "key" && row.name == code_row_name;
  return row;
}

}  // namespace soroprof
