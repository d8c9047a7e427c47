#include "analysis/line_coverage.h"

#include "engine/symbols/module_code.h"
#include "engine/symbols/source_text.h"
#include "engine/symbols/table_layout.h"

namespace soroprof {
namespace {

bool is_value_or_condition(const wasm::Instruction& instruction) {
  using enum wasm::Opcode;
  const wasm::Opcode opcode = instruction.opcode;
  return !is_operation(instruction) || (opcode >= i32_const && opcode <= i64_ge_u) ||
         (opcode >= loop && opcode <= br_table) || opcode == select || opcode == drop;
}

// Each stack of each `call` instruction. A merged function has its lines once for each variant, at
// the offsets that VariantSpace gave it.
std::set<const SourceStack*> stacks_of_calls(const wasm::Module& module, const ModuleCode& code,
                                             const SymbolTable& table) {
  std::map<std::uint32_t, std::uint32_t> shifts;  // By the variant's function.
  for (const auto& [offset, variant] : table.variants) shifts[variant.function] = variant.shift;
  for (const auto& [name, variant] : table.entries) shifts[variant.function] = variant.shift;
  std::set<const SourceStack*> stacks;
  const auto add = [&](std::uint32_t function, std::uint32_t shift) {
    for (const wasm::Instruction& each : code[function].instructions) {
      if (each.opcode == wasm::Opcode::call) stacks.insert(&table.stack_at(each.offset + shift));
    }
  };
  std::map<std::uint32_t, std::uint32_t> by_start;
  for (const std::uint32_t function : module.own_functions()) {
    by_start[module.body_of(function).start] = function;
    add(function, 0);
  }
  VariantSpace space{module};
  for (const auto& [variant, shift] : shifts) {
    const auto merged = by_start.find(space.free_offset - shift);
    if (merged != by_start.end()) add(merged->second, space.take(merged->second).shift);
  }
  return stacks;
}

// By node.
std::vector<bool> nodes_in_try_calls(const CallTree& tree) {
  std::vector<bool> is_tried;
  is_tried.reserve(tree.nodes().size());
  for (const Node& node : tree.nodes()) {
    const Frame& frame = tree[node.frame];
    is_tried.push_back((frame.kind == FrameKind::host && frame.name == "try_call") ||
                       (!is_tried.empty() && is_tried[index_of(node.parent)]));
  }
  return is_tried;
}

void add_to(auto& counts, const auto& more) {
  std::ranges::transform(counts, more, counts.begin(), std::plus());
}

}  // namespace

void LineCoverage::add_build(const Bytes& wasm, const SymbolTable& table) {
  Build& build = builds_.emplace_back(Build{BuildFinder(wasm), table.workspace});
  const wasm::Module module = wasm::decode(wasm);
  const ModuleCode code = code_of(module);
  for (const FunctionCode& function : code) {
    for (const wasm::Instruction& each : function.instructions) {
      const Evidence other = is_value_or_condition(each) ? value_or_condition : operation;
      build.instructions[each.offset] = each.opcode == wasm::Opcode::call ? call : other;
    }
  }
  const std::set<const SourceStack*> calls = stacks_of_calls(module, code, table);
  for (const auto& [offset, index] : table.ranges) {
    for (const SourceFrame& frame : table.stacks[index]) {
      if (frame.line == 0 || table.functions[frame.function].library) continue;
      Line& line = build.files[table.files[frame.file]][frame.line];
      if (calls.contains(&table.stacks[index])) line.most = call;
    }
  }
}

void LineCoverage::look_at(const CallInput& input) {
  for (Build& build : builds_) build.finder.look_at(input);
}

void LineCoverage::for_each_line(const CallTree& tree,
                                 const std::function<void(Line&, const Counts&, bool)>& see) {
  const std::vector<bool> is_tried = nodes_in_try_calls(tree);
  for (Build& build : builds_) {
    // Children come after their parents, and a line has run if anything that it calls has.
    std::vector<Counts> seen(tree.nodes().size());
    for (std::size_t i = seen.size(); i-- > 1;) {
      const Node& node = tree.nodes()[i];
      if (!build.finder.hashes().contains(tree[node.frame].wasm)) continue;
      // The host bills a block as it is entered, so some of what is here was then jumped over.
      for (const auto& [offset, fuel] : node.code) {
        if (const auto found = build.instructions.find(offset); found != build.instructions.end())
          seen[i].at(found->second) += fuel.executed;
      }
      add_to(seen[index_of(node.parent)], seen[i]);
      const auto file = build.files.find(tree[node.at.file].path);
      if (file != build.files.end() && file->second.contains(node.at.line))
        see(file->second[node.at.line], seen[i], is_tried[i]);
    }
  }
}

void LineCoverage::add(const Profile& sum) {
  for_each_line(sum.tree, [](Line& line, const Counts& counts, bool is_tried) {
    add_to(line.all, counts);
    if (is_tried) add_to(line.unfinished, counts);
  });
}

void LineCoverage::mark_failed(const Profile& sum) {
  for_each_line(sum.tree, [](Line& line, const Counts& counts, bool is_tried) {
    if (!is_tried) add_to(line.unfinished, counts);
  });
}

LinesWithCode LineCoverage::lines_of(const Path& file, Runs runs) const {
  LinesWithCode lines;
  for (const Build& build : builds_) {
    const auto found = build.files.find(printable(classify_path(file, build.workspace).shown));
    if (found == build.files.end()) continue;
    for (const auto& [number, line] : found->second) {
      LineState& state = lines[number];
      for (const Evidence seen : {value_or_condition, operation, call}) {
        if (line.all.at(seen) > (runs == Runs::all ? 0 : line.unfinished.at(seen)))
          state = std::max(state, seen >= line.most ? LineState::ran : LineState::perhaps);
      }
    }
  }
  return lines;
}

std::string LineCoverage::label_of(const Path& file) const {
  std::string label = file.filename();
  for (const Build& build : builds_) {
    const std::string shown = classify_path(file, build.workspace).shown;
    if (build.files.contains(printable(shown))) label = shown;
  }
  return printable(label);
}

}  // namespace soroprof
