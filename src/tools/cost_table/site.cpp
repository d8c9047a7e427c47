#include "tools/cost_table/site.h"

#include "base/crypto.h"
#include "base/file_names.h"
#include "base/json.h"
#include "base/task.h"
#include "embedded/suite_script.h"
#include "embedded/suite_style.h"
#include "engine/profiler/listings.h"
#include "engine/profiler/naming.h"
#include "engine/symbols/source_text.h"
#include "formats/flamegraph/formats.h"
#include "formats/flamegraph/page_file.h"
#include "query/lines.h"
#include "tools/cost_table/table_report.h"

namespace soroprof {
namespace {

// The author's source, with what each line cost over all the calls. A crate that several contracts
// share is there once.
class SourceCosts {
 public:
  explicit SourceCosts(const Symbols& symbols) : symbols_(symbols) {}

  void add(const Profile& sum) {
    for (const Metric& metric : cost_metrics) {
      for (const LineCost& line : line_costs(sum, metric)) {
        const SourceFile& file = sum.tree[line.at.file];
        const auto table = symbols_.find(file.wasm);
        if (table != symbols_.end())
          costs_[{table->second.workspace, file.path}][line.at.line].*metric.of += line.own();
      }
    }
  }

  [[nodiscard]] Json json() {
    std::map<File, Json> files;
    for (const auto& [hash, table] : symbols_) {
      for (const std::string& path : table.files) {
        const File file(table.workspace, path);
        const auto text = files.contains(file) ? std::nullopt : author_source(table, path);
        if (!text) continue;
        const Json costs = mapped(costs_[file], [](const auto& line) {
          return Json::array({line.first, line.second.cpu, line.second.memory, line.second.fee});
        });
        files[file] = {{"path", path}, {"lines", printable_lines(*text)}, {"costs", costs}};
      }
    }
    return mapped(files, [](const auto& file) { return file.second; });
  }

 private:
  using File = std::pair<std::string, std::string>;  // Its workspace, and its path there.

  const Symbols& symbols_;
  std::map<File, std::map<std::uint32_t, Cost>> costs_;
};

// What an earlier run left there would be mistaken for a part of this one.
void remove_old_pages(const Path& folder) {
  if (!is_folder(folder)) return;
  for (const Path& file : files_under(folder)) {
    const std::string name = replaced(file.filename().string(), ".html.version.js", ".html");
    if (name.ends_with(".sum.html") || name.ends_with(".costliest.html"))
      std::filesystem::remove(file);
  }
}

}  // namespace

Visit SuiteSite::visit() {
  return [this](const std::shared_ptr<CallResult>& result) -> Take {
    const std::shared_ptr<const Profile> profile =
        view_.library_frames == LibraryFrames::folded
            ? std::shared_ptr<const Profile>(result, &result->profile())
            : std::make_shared<Profile>(profile_of(result->call, view_.library_frames));
    return [this, result, profile](const WorkloadCall& call) {
      sums_[tests_.origin_of(call).function()].add(*profile);
      symbols_.insert(result->call.symbols().begin(), result->call.symbols().end());
    };
  };
}

void SuiteSite::write(const CostTable& table) {
  // A contract's source is shown even if no call ran it.
  for (const WorkloadContract& contract : tests_.contracts)
    symbols_.try_emplace(to_hex(sha256(contract.wasm)),
                         symbols_of(contract.wasm, table.protocol, tests_.symbols));
  const Path folder = Path(index_).replace_extension(".pages");
  remove_old_pages(folder);
  std::filesystem::create_directories(folder);
  SourceCosts sources(symbols_);
  Json data = cost_table_json(table);
  FileNames names;
  std::map<std::size_t, Path> costliest_pages;  // By call.
  for (std::size_t i = 0; i < table.functions.size(); ++i) {
    stop_if_cancelled();
    const FunctionRow& row = table.functions[i];
    const std::string function = tests_.origin_of(row.costliest).function();
    const std::string name = names.unused(row.contract.name + "-" + row.function);
    const Profile sum = sums_.at(function).finish(function);
    sources.add(sum);
    const Listings listings{view_.with_source ? source_listings(sum, symbols_, SourceFor::page)
                                              : std::vector<SourceListing>()};
    write_page(folder / (name + ".sum.html"), to_page(sum, *view_.metric, listings),
               view_.page_refreshes);
    costliest_pages[row.costliest.index] = folder / (name + ".costliest.html");
    data["functions"][i].update({{"page", name}, {"notes", note_letters(row)}});
  }
  tests_.run(
      {.depth = Depth::evidence,
       .wants = [&](const WorkloadCall& call) { return costliest_pages.contains(call.index); }},
      in_order([&](const WorkloadCall& call, const CallResult& result) {
        write_page(costliest_pages.at(call.index),
                   render_call(result.call, view_, format_named("html")), view_.page_refreshes);
      }));
  data.update({{"headline", headline_of(table)},
               {"notes", table_notes(table)},
               {"isPartial", table.is_partial},
               {"folder", folder.filename().string()},
               {"sources", view_.with_source ? sources.json() : Json::array()}});
  write_page(index_,
             standalone_page("Costs in the tests", embedded::suite_script(),
                             embedded::suite_style(), data),
             view_.page_refreshes);
}

}  // namespace soroprof
