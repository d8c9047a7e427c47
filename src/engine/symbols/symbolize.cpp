#include "engine/symbols/symbolize.h"

#include <map>
#include <tuple>

#include "model/routine.h"

namespace soroprof {
namespace {

class Symbolizer {
 public:
  Symbolizer(const RawProfile& replayed, const Symbols& symbols, LibraryFrames library_frames,
             CallTree& named)
      : old_(replayed.tree),
        symbols_(symbols),
        cpu_per_fuel_(replayed.cpu_per_fuel),
        fold_(library_frames == LibraryFrames::folded),
        tree_(named) {}

  void add_nodes() {
    tree_[NodeId::root].calls = 0;
    callers_.resize(old_.nodes().size());
    variants_.resize(old_.nodes().size());
    for (const NodeId id : old_.ids()) {
      const Node& node = old_[id];
      if (id != NodeId::root) callers_[index_of(id)] = place({node.parent, node.site});
      if (old_.frame_of(id).kind == FrameKind::wasm) {
        variants_[index_of(id)] = variant_of(id);
        add_function(id);
        continue;
      }
      tree_[place({id})].add_costs(node);
    }
  }

  // The named node for a position in the replayed tree.
  NodeId place(Position position) {
    if (position.node == NodeId::root) return NodeId::root;
    const NodeId caller = callers_[index_of(position.node)];
    const Frame& frame = old_.frame_of(position.node);
    if (frame.kind != FrameKind::wasm) return tree_.enter(caller, frame);
    NodeId node = caller;
    for (const Step& step : steps(position)) node = enter(node, step);
    return node;
  }

 private:
  struct Step {
    FrameId frame;
    SourceLine at;
  };

  NodeId enter(NodeId parent, const Step& step) {
    if (fold_ && tree_[step.frame].library && tree_.frame_of(parent).library &&
        !starts_routine(parent, step))
      return parent;
    return tree_.enter({parent, step.frame, no_offset, step.at});
  }

  bool starts_routine(NodeId parent, const Step& step) {
    while (routines_.size() < tree_.frames().size())
      routines_.push_back(routine_of(tree_.frames()[routines_.size()]));
    return routines_[index_of(step.frame)] != Routine::none &&
           routines_[index_of(tree_[parent].frame)] == Routine::none;
  }

  void add_function(NodeId id) {
    const Node& node = old_[id];
    const NodeId caller = callers_[index_of(id)];
    const NodeId entry =
        enter(caller, steps({id, node.code.empty() ? no_offset : node.code[0].offset})[0]);
    if (entry != caller) tree_[entry].calls += node.calls;
    tree_[entry].heap += node.heap;
    for (const InstructionCost& instruction : node.code) {
      Node& named = tree_[place({id, instruction.offset})];
      named.self.cpu += instruction.fuel.billed * cpu_per_fuel_;
      named.fuel += instruction.fuel;
      named.code.push_back(instruction);
    }
  }

  [[nodiscard]] const SymbolTable& table_of(NodeId id) const {
    static const SymbolTable nothing;
    const auto found = symbols_.find(old_.frame_of(id).wasm);
    return found == symbols_.end() ? nothing : found->second;
  }

  // For the function by which the host enters a contract.
  [[nodiscard]] std::optional<Variant> entry_variant_of(NodeId id) const {
    NodeId above = old_[id].parent;
    for (; old_.frame_of(above).kind != FrameKind::contract; above = old_[above].parent) {
      if (above == NodeId::root || old_.frame_of(above).kind == FrameKind::wasm)
        return std::nullopt;
    }
    const auto& entries = table_of(id).entries;
    const auto found = entries.find(old_.frame_of(above).name);
    return found == entries.end() ? std::nullopt : std::optional(found->second);
  }

  [[nodiscard]] Variant variant_of(NodeId id) const {
    const Node& node = old_[id];
    const Variant itself{old_.frame_of(id).function, 0};
    if (node.site == no_offset) return entry_variant_of(id).value_or(itself);
    const auto& variants = table_of(id).variants;
    const auto found = variants.find(node.site + variants_[index_of(node.parent)].shift);
    return found == variants.end() ? itself : found->second;
  }

  const std::vector<Step>& steps(Position position) {
    const FrameId frame = old_[position.node].frame;
    const SymbolTable& table = table_of(position.node);
    const Variant& variant = variants_[index_of(position.node)];
    const SourceStack& stack = position.offset == no_offset
                                   ? table.stacks[0]
                                   : table.stack_at(position.offset + variant.shift);
    std::vector<Step>& known = steps_[{frame, variant.function, &stack}];
    if (known.empty()) known = make_steps(old_[frame], variant.function, table, stack);
    return known;
  }

  std::vector<Step> make_steps(Frame frame, std::uint32_t function, const SymbolTable& table,
                               const SourceStack& stack) {
    if (const auto name = table.names.find(function); name != table.names.end()) {
      frame.name = name->second;
    }
    if (const auto wraps = table.wraps.find(function); wraps != table.wraps.end()) {
      frame.wraps = wraps->second;
    }
    if (const auto source = table.sources.find(function); source != table.sources.end()) {
      describe(frame, table, table.functions[source->second]);
    } else if (!stack.empty()) {
      // The start of a function may have no line. It is then of the code that it has lines for, or
      // a library's line would pass for the author's.
      describe(frame, table, table.functions[stack.front().function]);
    }
    std::vector<Step> made{{tree_.intern(frame), {}}};
    for (const SourceFrame& source : stack) {
      if (&source != &stack.front()) {
        Frame inlined{.kind = FrameKind::inlined,
                      .category = Category::guest,
                      .contract = frame.contract,
                      .wasm = frame.wasm};
        inlined.name = table.functions[source.function].name;
        describe(inlined, table, table.functions[source.function]);
        made.push_back({tree_.intern(inlined), {}});
      }
      if (source.line != 0)
        made.back().at = {tree_.intern_file(file_of(table, source.file, frame.wasm)), source.line};
    }
    return made;
  }

  SourceFile file_of(const SymbolTable& table, std::uint32_t file, const std::string& wasm) {
    const auto [authors, added] = authors_files_.try_emplace(&table);
    for (std::size_t i = 0; added && i < table.functions.size(); ++i) {
      if (!table.functions[i].library) authors->second.insert(table.functions[i].file);
    }
    return {table.files[file], file != 0 && authors->second.contains(file) ? wasm : ""};
  }

  void describe(Frame& frame, const SymbolTable& table, const SourceFunction& function) {
    frame.file = file_of(table, function.file, frame.wasm);
    frame.line = function.line;
    frame.library = function.library || function.generated;
  }

  const CallTree& old_;
  const Symbols& symbols_;
  std::uint64_t cpu_per_fuel_;
  bool fold_;
  CallTree& tree_;
  std::vector<NodeId> callers_;    // The named node that each replayed one hangs from.
  std::vector<Variant> variants_;  // By replayed node.
  std::vector<Routine> routines_;  // By named frame.
  std::map<std::tuple<FrameId, std::uint32_t, const SourceStack*>, std::vector<Step>> steps_;
  std::map<const SymbolTable*, std::set<std::uint32_t>> authors_files_;
};

// Files with the same path are told apart by their crate or contract, or else by their Wasm's hash.
std::map<SourceFile, std::string> label_files(const Profile& profile, const Symbols& symbols) {
  const CallTree& tree = profile.tree;
  std::set<SourceFile> files(tree.files().begin(), tree.files().end());
  for (const Frame& frame : tree.frames()) files.insert(frame.file);
  std::erase_if(files, [](const SourceFile& file) { return file.wasm.empty(); });
  const auto in_crate = [&](const SourceFile& file) {
    std::string crate = symbols.at(file.wasm).crate;
    for (const Frame& frame : tree.frames()) {
      if (crate.empty() && frame.wasm == file.wasm && profile.names.contains(frame.contract))
        crate = profile.names.at(frame.contract);
    }
    return (crate.empty() ? file.wasm.substr(0, 8) : crate) + "/" + file.path;
  };
  std::map<std::string, std::size_t> by_path;
  std::map<std::string, std::size_t> by_crate;
  for (const SourceFile& file : files) {
    ++by_path[file.path];
    ++by_crate[in_crate(file)];
  }
  std::map<SourceFile, std::string> labels;
  for (const SourceFile& file : files) {
    const bool crate_tells = by_crate[in_crate(file)] == 1;
    if (by_path[file.path] > 1)
      labels[file] = crate_tells ? in_crate(file) : file.wasm.substr(0, 8) + "/" + file.path;
  }
  return labels;
}

}  // namespace

Profile symbolize(const RawProfile& replayed, const Symbols& symbols,
                  LibraryFrames library_frames) {
  Profile named{replayed};
  named.tree = {};
  Symbolizer symbolizer(replayed, symbols, library_frames, named.tree);
  symbolizer.add_nodes();
  named.for_each_position([&](Position& position) { position.node = symbolizer.place(position); });
  named.labels.files = label_files(named, symbols);
  return named;
}

}  // namespace soroprof
