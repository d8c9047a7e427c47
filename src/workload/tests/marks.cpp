#include "workload/tests/marks.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"
#include "ledger/view/snapshot.h"
#include "project/syntax/outline.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

// It may be called by its path, or imported under any name.
bool names_capture(const Syntax& node) {
  if (node.name() != "capture") return false;
  const Syntax& above = *node.parent;
  if (node.kind == SyntaxKind::use) return above.text == "soroprof";
  const bool is_called = above.kind == SyntaxKind::call && &node == above.inside.data();
  return node.kind == SyntaxKind::path &&
         (is_called || above.kind == SyntaxKind::tokens || node.text == "soroprof::capture");
}

bool mentions_capture(const Path& folder) {
  return is_folder(folder) && std::ranges::any_of(files_under(folder), [](const Path& file) {
           const std::string text = file.extension() == ".rs" ? read_text(file) : "";
           return text.find("capture") != std::string::npos &&
                  std::ranges::any_of(Outline(text).file().inside, names_capture);
         });
}

struct FirstCapture {
  std::map<std::string, std::string> lines;  // By their first word.
  std::map<std::string, std::string> built_from;
  Json first_event;  // Its topics and its data.
  Snapshot before;
};

FirstCapture read_first_capture(const Path& file) {
  FirstCapture capture{.before = read_snapshot(Path(file).replace_extension(".json"))};
  for (const std::string& line : split(read_text(file), '\n')) {
    const std::string key = line.substr(0, line.find(' '));
    const std::string rest = line.substr(std::min(line.size(), key.size() + 1));
    capture.lines.emplace(key, rest);
    if (key != "contract") continue;
    const std::string address = rest.substr(0, rest.find(' '));
    capture.built_from[address] = rest.substr(std::min(rest.size(), address.size() + 1));
  }
  if (capture.lines["soroprof-capture"] != "1")
    throw Malformed("it is from another version of the crate");
  if (capture.lines.contains("event")) {
    const Json event = xdr::to_json("DiagnosticEvent", base64_bytes(capture.lines["event"]));
    capture.first_event = field(field(field(event, "event"), "body"), "v0");
  }
  return capture;
}

bool is_same_ledger(const Snapshot& snapshot, const TestLedger& ledger) {
  const auto is_same = [&](const Bytes& key) {
    const auto found = snapshot.entries.find(key);
    return ledger.entry_at(key) == (found == snapshot.entries.end() ? "" : *found->second.entry);
  };
  return snapshot.ledger.sequence == ledger.info.sequence &&
         snapshot.ledger.close_time == ledger.info.close_time &&
         std::ranges::all_of(ledger.history->keys(), is_same);
}

// Whether the event is the one that the host logs for that call.
bool began(const FirstCapture& capture, const TestCall& call) {
  const Json& topics = optional_field(capture.first_event, "topics");
  const Json contract{{"bytes", to_hex(xdr::from_json("ScAddress", call.contract).substr(4))}};

  const Json arguments =
      mapped(call.arguments, [](const Bytes& value) { return xdr::to_json("ScVal", value); });
  const Json packed = arguments.size() == 1 ? arguments[0] : Json{{"vec", arguments}};
  return topics.size() == 3 && topics[1] == contract &&
         optional_field(topics[2], "symbol") == call.function &&
         field(capture.first_event, "data") == (arguments.empty() ? Json("void") : packed);
}

void add_first_capture(FirstCapture capture, std::vector<CapturedTest>& tests) {
  Mark mark{printable(capture.lines["name"])};
  // A closure that panicked has no count.
  const std::size_t count =
      capture.lines.contains("calls") ? to_unsigned(capture.lines["calls"]) : 1;
  for (CapturedTest& test : tests) {
    if (test.package != capture.lines["package"] || test.name != capture.lines["test"]) continue;
    for (std::size_t first = 0; count > 0 && first < test.calls.size(); ++first) {
      if (!is_same_ledger(capture.before, test.calls[first].ledger)) continue;
      // The count includes what is no call to us, such as registering a contract.
      for (std::size_t last = std::min(first + count, test.calls.size()); last-- > first;) {
        if (!began(capture, test.calls[last])) continue;
        test.calls[last].built_from = capture.built_from;
        return test.marks.push_back({mark.name, first, last + 1 - first});
      }
    }
  }
  tests.push_back({capture.lines["package"], "", capture.lines["test"], {}, {mark}});
}

}  // namespace

bool has_marks(const CargoWorkspace& workspace) {
  return std::ranges::any_of(workspace.packages, [](const CargoPackage& package) {
    const Path folder = package.manifest.parent_path();
    const auto uses = std::ranges::count(package.dependencies, "soroprof") +
                      std::ranges::count(package.dev_dependencies, "soroprof");
    return uses > 0 && (mentions_capture(folder / "src") || mentions_capture(folder / "tests"));
  });
}

void add_marks_of_version_one(const Path& folder, std::vector<CapturedTest>& tests) {
  for (const Path& file : files_under(folder)) {
    if (file.extension() != ".call") continue;
    decoding([&] { add_first_capture(read_first_capture(file), tests); },
             [](const std::string& reason) {
               return Error("a captured call cannot be read: " + reason,
                            "Use the soroprof crate that came with this soroprof.");
             });
  }
}

void make_mark_names_distinct(std::vector<CapturedTest>& tests) {
  std::map<std::string, std::size_t> uses;
  for (const CapturedTest& test : tests) {
    for (const Mark& mark : test.marks) ++uses[mark.name];
  }
  std::map<std::string, std::size_t> repeats;
  for (CapturedTest& test : tests) {
    for (Mark& mark : test.marks) {
      if (uses[mark.name] == 1) continue;
      mark.name = printable(fmt::format("{} in {}::{}", mark.name, test.package, test.name));
      if (const std::size_t number = ++repeats[mark.name]; number > 1)
        mark.name += fmt::format(" #{}", number);
    }
  }
}

}  // namespace soroprof
