#include "engine/symbols/merged_functions.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/text.h"
#include "engine/symbols/authors_code.h"
#include "engine/symbols/table_layout.h"
#include "engine/wasm/instruction.h"
#include "project/syntax/cfg.h"

namespace soroprof {
namespace {

std::string last_name(const std::string& path) { return path.substr(path.rfind(':') + 1); }

bool is_authors(const SourceFunction& function) { return !function.library && !function.generated; }

// A function that the compiler kept, and one that it dropped in its favour.
struct Twins {
  std::string kept;
  std::string meant;
  std::optional<WrittenFunction> kept_source;
  std::optional<WrittenFunction> meant_source;
  std::map<std::uint32_t, std::uint32_t> lines;

  [[nodiscard]] bool are_siblings() const {
    return kept_source && meant_source &&
           kept_source->syntax->parent == meant_source->syntax->parent;
  }

  // The SDK names what it generates for an export `__Contract__export__invoke_raw`, or in older
  // versions `__export::invoke_raw`.
  [[nodiscard]] bool is_wrapper(const std::string& name) const {
    return name.find("__" + kept + "__") != std::string::npos ||
           last_name(name).starts_with("invoke_raw");
  }

  [[nodiscard]] std::string renamed(const std::string& name) const {
    if (is_wrapper(name)) return replaced(name, "__" + kept, "__" + meant);
    if (last_name(name) != kept) return name;
    return (are_siblings() ? name.substr(0, name.size() - kept.size()) : "") + meant;
  }

  [[nodiscard]] SourceFrame moved(SourceFrame frame) const {
    if (!meant_source || frame.line == 0) return {frame.function};
    const auto line = lines.find(frame.line);
    const bool corresponds = line != lines.end() && frame.file == kept_source.value().file;
    return {frame.function, meant_source->file,
            corresponds ? line->second : meant_source->syntax->line};
  }
};

class Separator {
 public:
  Separator(SymbolTable& table, const wasm::Module& module)
      : table_(table), module_(module), code_(table), space_{module} {
    for (const SourceFunction& function : table.functions) {
      if (is_authors(function)) compiled_.insert(last_name(function.name));
    }
  }

  void separate() {
    for (const std::uint32_t function : module_.own_functions())
      unchecked_.emplace_back(function, Variant{function, 0});
    separate_exports();
    while (!unchecked_.empty()) {
      const auto [function, variant] = unchecked_.back();
      unchecked_.pop_back();
      separate_callees(function, variant);
    }
  }

 private:
  // Several exports can be one function. The name section names the one whose DWARF was kept.
  void separate_exports() {
    std::map<std::uint32_t, std::set<std::string>> names;
    for (const wasm::Export& entry : module_.exports) {
      if (table_.sources.contains(entry.function))
        names[entry.function].insert(printable(entry.name));
    }
    for (const auto& [function, exports] : names) {
      if (exports.size() < 2) continue;
      const std::string kept = table_.names.contains(function) ? table_.names[function] : "";
      for (const std::string& name : exports) {
        if (name != kept) table_.entries[name] = variant_of(function, kept, name);
      }
    }
  }

  void separate_callees(std::uint32_t function, Variant variant) {
    for (const wasm::Instruction& call : wasm::read_body(module_, function).instructions) {
      const auto callee = static_cast<std::uint32_t>(call.immediate);
      if (call.opcode != wasm::Opcode::call || !table_.sources.contains(callee)) continue;
      const SourceFunction kept = table_.functions[table_.sources[callee]];
      const std::uint32_t offset = call.offset + variant.shift;
      if (const auto meant = is_authors(kept) ? meant_at(offset, variant, kept) : std::nullopt)
        table_.variants[offset] = variant_of(callee, last_name(kept.name), *meant);
    }
  }

  // The function that the source calls there, if that is not the one that the code calls.
  std::optional<std::string> meant_at(std::uint32_t offset, Variant caller,
                                      const SourceFunction& kept) {
    const SourceStack& stack = table_.stack_at(offset);
    const std::string name = last_name(kept.name);
    const auto is_written = [&](const SourceFrame& it) {
      return is_authors(table_.functions[it.function]);
    };
    if (stack.empty()) return std::nullopt;
    if (is_written(stack.back())) return named_on_line(stack.back(), kept);
    // The call is in code that the SDK generated. An export's wrapper only calls that export's
    // function, so if it seems to call another's, the two were merged.
    const auto entry = table_.names.find(caller.function);
    if (entry == table_.names.end() || entry->second == name || !module_.exported(entry->second) ||
        !module_.exported(name) || std::ranges::any_of(stack, is_written))
      return std::nullopt;
    return entry->second;
  }

  // If the calling line does not mention `kept`, the one function that it calls which could have
  // been merged into it: one with a body of the same shape, or failing that, one that has left no
  // trace in the DWARF.
  std::optional<std::string> named_on_line(SourceFrame at, const SourceFunction& kept) {
    const std::string name = last_name(kept.name);
    const auto text = code_.line_text(at.file, at.line);
    if (!text || text->find(name) != std::string::npos) return std::nullopt;
    const std::optional<WrittenFunction> written = code_.find(kept, name);
    if (!written) return std::nullopt;
    // An operator or a macro can call a function with no word of it on the line.
    const Syntax& holder = *written->syntax->parent;
    bool may_be_unnamed = holder.kind == SyntaxKind::impl && !holder.text.empty();
    std::set<std::string> alike;
    std::set<std::string> vanished;
    for (const Syntax& node : code_.syntax_of(at.file).inside) {
      if (node.line != at.line) continue;
      may_be_unnamed = may_be_unnamed || node.kind == SyntaxKind::macro;
      const bool is_called = node.kind == SyntaxKind::path &&
                             node.parent->kind == SyntaxKind::call &&
                             &node == node.parent->inside.data();
      if (!is_called && node.kind != SyntaxKind::method) continue;
      const std::string called(node.name());
      const std::vector<WrittenFunction> found = code_.functions_named(called);
      if (found.size() != 1) continue;
      if (!compiled_.contains(called)) vanished.insert(called);
      if (!has_own_code(called) && !corresponding_lines(*written, found[0]).empty())
        alike.insert(called);
    }
    const std::set<std::string>& candidates = alike.empty() && !may_be_unnamed ? vanished : alike;
    return candidates.size() == 1 ? std::optional(*candidates.begin()) : std::nullopt;
  }

  [[nodiscard]] bool has_own_code(const std::string& name) const {
    return std::ranges::any_of(table_.sources, [&](const auto& source) {
      const SourceFunction& function = table_.functions[source.second];
      return source.first < module_.function_types.size() && is_authors(function) &&
             last_name(function.name) == name;
    });
  }

  // The function of that name. If there are several, it is the one in a `#[contractimpl]`.
  std::optional<WrittenFunction> source_of(const std::string& name) {
    std::vector<WrittenFunction> found = code_.functions_named(name);
    if (found.size() > 1) {
      std::erase_if(found, [](const WrittenFunction& it) {
        return wasm_attribute(*it.syntax->parent, "contractimpl", unknown_features) == nullptr;
      });
    }
    return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
  }

  Twins twins_of(const std::map<std::uint32_t, SourceStack>& stacks, const std::string& kept,
                 const std::string& meant) {
    Twins twins{kept, meant};
    bool has_moved = false;
    for (const auto& [offset, stack] : stacks) {
      for (const SourceFrame& frame : stack) {
        const SourceFunction& function = table_.functions[frame.function];
        if (twins.kept_source || has_moved || !is_authors(function) ||
            last_name(function.name) != kept)
          continue;
        twins.kept_source = code_.find(function, kept);
        has_moved = !twins.kept_source;
      }
    }
    // The file was edited after the build, so its lines would not agree with the DWARF's.
    if (has_moved) return twins;
    if (!twins.kept_source) twins.kept_source = source_of(kept);
    twins.meant_source = source_of(meant);
    if (twins.kept_source && twins.meant_source)
      twins.lines = corresponding_lines(*twins.kept_source, *twins.meant_source);
    return twins;
  }

  Variant variant_of(std::uint32_t function, const std::string& kept, const std::string& meant) {
    const auto [known, added] = variants_.try_emplace({function, meant});
    if (!added) return known->second;
    const wasm::Body& body = module_.body_of(function);
    const Variant variant = known->second = space_.take(function);

    std::map<std::uint32_t, SourceStack> stacks{{body.start, table_.stack_at(body.start)}};
    for (auto range = table_.ranges.upper_bound(body.start);
         range != table_.ranges.end() && range->first < body.end; ++range)
      stacks[range->first] = table_.stacks[range->second];
    const Twins twins = twins_of(stacks, kept, meant);
    for (const auto& [offset, stack] : stacks) {
      table_.ranges[offset + variant.shift] = static_cast<std::uint32_t>(table_.stacks.size());
      table_.stacks.push_back(as_meant(stack, twins));
    }
    const auto name = table_.names.find(function);
    const bool is_named = name != table_.names.end() && last_name(name->second) == kept;
    table_.names[variant.function] = is_named ? twins.renamed(name->second) : meant;
    if (const SourceStack& entry = table_.stack_at(body.start + variant.shift); !entry.empty())
      table_.sources[variant.function] = entry[0].function;
    unchecked_.emplace_back(function, variant);
    return variant;
  }

  // Rewrites a stack of the kept function as one of the dropped function. It is cut at an inlined
  // function of the author's that the dropped one does not mention, since it may have called
  // another.
  SourceStack as_meant(const SourceStack& stack, const Twins& twins) {
    SourceStack made;
    for (auto frame = stack.begin(); frame != stack.end(); ++frame) {
      SourceFunction function = table_.functions[frame->function];
      const std::string name = last_name(function.name);
      SourceFrame meant = *frame;
      if (function.library) {
        made.push_back(meant);
        continue;
      }
      if (twins.is_wrapper(function.name) || (function.generated && name != twins.kept)) {
        // A wrapper has the line of its `impl` block or of the signature, and may need moving.
        // Other generated code has the line of some type, which may be another type here, so it
        // gets none.
        const bool is_in_signature = twins.kept_source && frame->file == twins.kept_source->file &&
                                     twins.kept_source->has_line(frame->line);
        if (!twins.is_wrapper(function.name))
          meant = {frame->function};
        else if (is_in_signature || !twins.are_siblings())
          meant = twins.moved(*frame);
        if (!twins.are_siblings()) function = {function.name, 0, 0, false, true};
      } else if (name == twins.kept || name.starts_with('{')) {
        meant = twins.moved(*frame);
        const SourceFrame start = twins.moved({0, function.file, function.line});
        std::tie(function.file, function.line) = std::tie(start.file, start.line);
      } else {
        if (twins.meant_source && twins.meant_source->mentions(name))
          made.insert(made.end(), frame, stack.end());
        break;
      }
      function.name = twins.renamed(function.name);
      meant.function = id_of(function);
      made.push_back(meant);
    }
    return made;
  }

  std::uint32_t id_of(const SourceFunction& function) {
    const auto [place, added] = ids_.try_emplace(function, table_.functions.size());
    if (added) table_.functions.push_back(function);
    return place->second;
  }

  SymbolTable& table_;
  const wasm::Module& module_;
  AuthorsCode code_;
  VariantSpace space_;
  std::set<std::string> compiled_;  // The author's functions that the DWARF names.
  std::map<std::pair<std::uint32_t, std::string>, Variant> variants_;
  // The functions whose calls are yet to be looked at.
  std::vector<std::pair<std::uint32_t, Variant>> unchecked_;
  std::map<SourceFunction, std::uint32_t> ids_;  // Of the functions added to the table.
};

}  // namespace

void separate_merged_functions(SymbolTable& table, const wasm::Module& module) {
  Separator(table, module).separate();
}

}  // namespace soroprof
