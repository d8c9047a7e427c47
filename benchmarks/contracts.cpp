// Profiles every function of every Wasm in a folder, and counts what goes wrong.
// Usage: soroprof-contracts FOLDER
#include <fmt/format.h>

#include <set>

#include "base/ordered_work.h"
#include "engine/profiler/profiler.h"
#include "generated_calls.h"
#include "tools/size/size.h"

namespace soroprof {
namespace {

struct Tally {
  std::size_t calls = 0;
  std::size_t successes = 0;
  std::size_t diverged = 0;
  std::size_t unattributed = 0;
  std::size_t refused = 0;
  std::set<std::string> host_functions;  // That a guest called.
  std::vector<std::string> problems;

  void count(const RawProfile& profile) {
    ++calls;
    if (profile.run.status == Status::success) ++successes;
    if (!profile.run.divergence.empty()) {
      ++diverged;
      problems.push_back("diverged " + profile.run.divergence);
    }
    const CallTree& tree = profile.tree;
    if (std::ranges::count(tree.frames(), Category::unknown, &Frame::category) > 0) {
      ++unattributed;
      problems.push_back("some cost is unattributed in " + profile.run.call);
    }
    for (const Node& node : tree.nodes()) {
      const Frame& frame = tree[node.frame];
      if (tree.frame_of(node.parent).is_guest_code() &&
          host_info(profile.run.protocol).named(frame.name) != nullptr)
        host_functions.insert(frame.name);
    }
  }

  void add(Tally other) {
    for (const auto figure : {&Tally::calls, &Tally::successes, &Tally::diverged,
                              &Tally::unattributed, &Tally::refused})
      this->*figure += other.*figure;
    host_functions.merge(other.host_functions);
  }
};

Tally try_contract(const LedgerView& view, const Path& file) {
  Tally tally;
  const Profiler profiler({.thorough = false});
  try {
    const Bytes wasm = read_file(file);
    SymbolFinder symbols;
    measure_size(wasm, "the code", view, symbols);
    call_every_function(view, wasm, [&](const Invocation& call) {
      const Recording recording = record(call);
      tally.count(profiler.profile({.invocation = call}, {recording}).profile);
      return recording.outcome;
    });
  } catch (const std::exception& failure) {
    ++tally.refused;
    tally.problems.push_back(std::string("refused: ") + failure.what());
  }
  return tally;
}

int try_all(const Path& folder) {
  const LedgerView view = snapshot_view();
  const std::vector<Path> files =
      files_under(folder, [](std::string_view name) { return name.ends_with(".wasm"); });
  Tally total;
  OrderedWork work(core_count());
  for (const Path& file : files) {
    work.add([&]() -> OrderedWork::Sequel {
      return [&, tally = try_contract(view, file)] {
        for (const std::string& problem : tally.problems)
          fmt::print(stderr, "{}: {}\n", file.filename().string(), problem);
        total.add(tally);
      };
    });
  }
  work.finish();
  fmt::print(
      "{} contracts, of which {} were refused\n{} calls, of which {} succeeded\n"
      "{} diverged, and {} have unattributed cost\n{} of the host's {} functions were reached\n",
      files.size(), total.refused, total.calls, total.successes, total.diverged, total.unattributed,
      total.host_functions.size(), host_info(view.ledger.protocol).functions.size());
  return total.refused + total.diverged + total.unattributed == 0 ? 0 : 1;
}

}  // namespace
}  // namespace soroprof

int main(int argc, char** argv) try {
  if (argc == 2) return soroprof::try_all(argv[1]);
  fmt::print(stderr, "Usage: soroprof-contracts FOLDER\n");
  return 2;
} catch (const std::exception& failure) {
  fmt::print(stderr, "{}\n", failure.what());
  return 3;
}
