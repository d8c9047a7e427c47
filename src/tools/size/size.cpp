#include "tools/size/size.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "engine/billing/limits.h"
#include "engine/billing/rent.h"
#include "engine/billing/usage.h"
#include "engine/profiler/naming.h"
#include "engine/wasm/edit.h"
#include "engine/wasm/instruction.h"

namespace soroprof {
namespace {

constexpr std::size_t padding_bytes = 32'768;

std::string name_of(const wasm::Section& section) {
  constexpr std::array names = {"custom", "types",   "imports",   "function types", "table",
                                "memory", "globals", "exports",   "start",          "elements",
                                "code",   "data",    "data count"};
  return section.id == wasm::SectionId::custom ? printable(section.name)
                                               : names.at(index_of(section.id));
}

// Only the part of a price that grows with its input belongs to a part of the module.
class Pricer {
 public:
  explicit Pricer(const LedgerView& view)
      : call_{.ledger = view.ledger, .settings = view.settings} {}

  // The host copies, hashes and encodes a module's bytes in many places, so their price is
  // measured: `added` is what `padding` was seen to cost.
  void calibrate(const CodePart& padding, const SizeRow& added) {
    const SizeRow counted = row("", padding);
    // Each total was rounded up a few times.
    constexpr std::uint64_t rounding = 4;
    per_padding_ = {
        .bytes = padding.bytes,
        .upload = added.upload - std::min(added.upload, counted.upload + rounding),
        .call_cpu = added.call_cpu - std::min(added.call_cpu, counted.call_cpu + rounding)};
  }

  [[nodiscard]] SizeRow row(std::string name, const CodePart& part) const {
    const Settings& settings = call_.settings;
    const auto cpu_of = [&](const std::string& cost_type, std::uint64_t input) {
      return slope_of(settings.cpu_prices, call_.ledger.protocol, cost_type, input);
    };
    const std::uint64_t memory_cpu = cpu_of("MemAlloc", part.memory_bytes);
    std::uint64_t call_cpu = memory_cpu;
    for (const auto& [what, count] : part.counts) {
      if (what != "Instructions" && what != "Types")
        call_cpu += cpu_of("InstantiateWasm" + what, count);
    }
    // An upload is parsed and instantiated at a price for each byte, whatever the bytes hold.
    const std::uint64_t upload =
        memory_cpu * static_cast<std::uint64_t>(settings.fee_per_10k_instructions) / 10'000;
    return {std::move(name), part.bytes,
            upload + part.bytes * per_padding_.upload / per_padding_.bytes,
            rent_for(call_, part, non_negative(settings.min_persistent_ttl)),
            call_cpu + part.bytes * per_padding_.call_cpu / per_padding_.bytes};
  }

 private:
  Invocation call_;
  SizeRow per_padding_{.bytes = 1};
};

// `soroban-sdk-27.0.6/src/vec.rs` and `library/core/src/num/mod.rs` name their crates.
std::string crate_of(const SymbolTable& symbols, std::uint32_t function, std::uint32_t offset) {
  const SourceStack& stack = symbols.stack_at(offset);
  if (stack.empty()) {
    const auto name = symbols.names.find(function);
    const std::size_t end =
        name == symbols.names.end() ? std::string::npos : name->second.find("::");
    return end == std::string::npos ? "(unknown)" : name->second.substr(0, end);
  }
  const SourceFunction& source = symbols.functions[stack.back().function];
  const std::vector<std::string> path = split(symbols.files[source.file], '/');
  if (source.file == 0) return "(unknown)";
  if (!source.library) {
    const auto src = std::ranges::find(path, "src");
    return src == path.begin() || src == path.end()
               ? (symbols.crate.empty() ? "(yours)" : symbols.crate)
               : *(src - 1);
  }
  return path[0] == "library" && path.size() > 1
             ? path[1]
             : path[0].substr(0, path[0].rfind('-', path[0].find('.')));
}

void add_functions(CodeSize& size, const wasm::Module& module, const SymbolTable& symbols,
                   const Pricer& pricer) {
  std::map<std::string, CodePart> crates;
  for (const std::uint32_t function : module.own_functions()) {
    const wasm::Body& body = module.body_of(function);
    const std::vector<wasm::Instruction> instructions =
        wasm::read_body(module, function).instructions;
    CodePart whole{body.end - body.start};
    for (std::size_t i = 0; i < instructions.size(); ++i) {
      CodePart& crate = crates[crate_of(symbols, function, instructions[i].offset)];
      crate.bytes += (i + 1 < instructions.size() ? instructions[i + 1].offset : body.end) -
                     (i == 0 ? body.start : instructions[i].offset);
      crate.counts["Instructions"] += weight_of(instructions[i]);
      whole.counts["Instructions"] += weight_of(instructions[i]);
    }
    const auto name = symbols.names.find(function);
    const auto wraps = symbols.wraps.find(function);
    const std::string numbered =
        fmt::format("wasm_func[{}]{}", function,
                    wraps == symbols.wraps.end() ? "" : " (" + wraps->second + ")");
    size.functions.push_back(
        pricer.row(name == symbols.names.end() ? numbered : name->second, whole));
  }
  for (const auto& [name, part] : crates) size.crates.push_back(pricer.row(name, part));
}

}  // namespace

CodeSize measure_size(const Bytes& wasm, const std::string& name, const LedgerView& view,
                      SymbolFinder& finder) {
  const wasm::Module module = decode_contract(wasm, name);
  CodeSize size{measure_total(wasm, name, view), view.ledger.protocol,
                static_cast<std::uint64_t>(view.settings.min_persistent_ttl),
                max_wasm_bytes(view.settings), view.default_settings};
  const wasm::Module padded =
      wasm::decode(wasm + wasm::custom_section("padding", Bytes(padding_bytes, '\0')));
  const SizeRow with_padding = measure_total(padded.bytes, name, view);
  Pricer pricer(view);
  pricer.calibrate(part_of(padded, padded.sections.back(), size.protocol),
                   {.upload = with_padding.upload - size.total.upload,
                    .call_cpu = with_padding.call_cpu - size.total.call_cpu});
  SizeRow rest = size.total;
  rest.name = "fixed costs and header";
  for (const wasm::Section& section : module.sections) {
    const SizeRow& row = size.sections.emplace_back(
        pricer.row(name_of(section), part_of(module, section, size.protocol)));
    for (const auto figure :
         {&SizeRow::bytes, &SizeRow::upload, &SizeRow::rent, &SizeRow::call_cpu}) {
      if (row.*figure > rest.*figure) {
        throw Error(
            name + " is too costly to upload or to instantiate, so its parts cannot be priced",
            "Give a release build.");
      }
      rest.*figure -= row.*figure;
    }
  }
  const SymbolTable& symbols = symbols_of(wasm, size.protocol, finder);
  finder.conclude(symbols.has_lines());
  add_functions(size, module, symbols, pricer);
  size.dead_code = dead_code_in(module, symbols, view);
  for (auto* rows : {&size.sections, &size.functions, &size.crates})
    std::ranges::stable_sort(*rows, std::greater(), &SizeRow::bytes);
  size.sections.push_back(std::move(rest));
  return size;
}

}  // namespace soroprof
