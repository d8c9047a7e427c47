#include "features/cargo/match_build.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/byte_reader.h"
#include "base/text.h"
#include "engine/symbols/symbol_finder.h"
#include "engine/wasm/instruction.h"
#include "features/cargo/cargo.h"

namespace soroprof {
namespace {

// A list of ScMetaEntry: a kind, and two padded strings.
std::map<std::string, std::string> meta_of(const wasm::Module& module) {
  const Bytes section = module.custom("contractmetav0");
  std::map<std::string, std::string> meta;
  try {
    for (ByteReader reader(section); !reader.done() && reader.big_endian32() == 0;) {
      std::array<std::string, 2> texts;
      for (std::string& text : texts) {
        const std::size_t size = reader.big_endian32();
        text = printable(reader.take(size + (-size % 4)).substr(0, size));
      }
      meta[texts[0]] = texts[1].substr(0, texts[1].find('#'));
    }
  } catch (const Malformed&) {
    return meta;
  }
  return meta;
}

// The linker leaves five bytes for each call's target, and wasm-opt shrinks them.
bool was_optimized(const wasm::Module& module) {
  constexpr std::uint32_t unshrunk_call = 6;
  for (const std::uint32_t function : module.own_functions()) {
    const std::vector<wasm::Instruction> code = wasm::read_body(module, function).instructions;
    for (std::size_t i = 0; i + 1 < code.size(); ++i) {
      if (code[i].opcode == wasm::Opcode::call)
        return code[i + 1].offset - code[i].offset < unshrunk_call;
    }
  }
  return true;
}

std::vector<std::string> functions_only_in(const wasm::Module& first, const wasm::Module& second) {
  std::vector<std::string> names;
  for (const wasm::Export& entry : first.exports) {
    if (entry.function != wasm::no_function && entry.name != "_" && !second.exported(entry.name))
      names.push_back(printable(entry.name));
  }
  return names;
}

std::vector<std::string> differences_between(const wasm::Module& deployed,
                                             const wasm::Module& built, bool optimized) {
  std::vector<std::string> found;
  std::map<std::string, std::string> theirs = meta_of(deployed);
  std::map<std::string, std::string> ours = meta_of(built);
  const auto compare = [&](const char* key, const char* what, const std::string& remedy) {
    if (!theirs.contains(key)) {
      found.push_back(
          fmt::format("{}: the deployed code does not say which; here it is {}.", what, ours[key]));
    } else if (theirs[key] != ours[key]) {
      found.push_back(fmt::format("{}: deployed with {}, built here with {}. {}", what, theirs[key],
                                  ours[key], replaced(remedy, "{}", theirs[key])));
    }
  };
  const std::string rustc = theirs.contains("rsver") ? theirs["rsver"] : "";
  compare("rsver", "rustc",
          "Try: rustup toolchain install {} --target " + wasm_target_of(rustc) +
              ", then build with RUSTUP_TOOLCHAIN={}.");
  compare("rssdkver", "soroban-sdk", "Try: cargo update soroban-sdk --precise {}.");
  if (const auto names = functions_only_in(deployed, built); !names.empty())
    found.push_back("Functions only in the deployed code: " + listed(names) + ".");
  if (const auto names = functions_only_in(built, deployed); !names.empty())
    found.push_back("Functions only in this build: " + listed(names) + ".");
  if (found.empty())
    found.emplace_back(
        "rustc, soroban-sdk and the functions are the same, so the source, its features or "
        "Cargo.lock differ. Check out the deployed commit, and pass --locked.");
  found.push_back(fmt::format(
      "Optimiser: the deployed code {} through wasm-opt{}, and this build was made likewise{}.",
      optimized ? "went" : "did not go",
      theirs.contains("cliver") ? " (stellar-cli " + theirs["cliver"] + ")" : "",
      optimized ? ", with Binaryen 116" : ""));
  found.push_back(fmt::format("Code: {} bytes deployed, {} here.", grouped(deployed.code().size()),
                              grouped(built.code().size())));
  return found;
}

}  // namespace

BuildMatch match_build(const Bytes& deployed, CrateOptions options) {
  const wasm::Module wanted = decode_contract(deployed, "the deployed code");
  options.optimize = was_optimized(wanted);
  std::vector<BuiltContract> builds = build_crates(options);
  const auto distance = [&](const BuiltContract& build) -> std::size_t {
    const wasm::Module built = wasm::decode(build.wasm);
    return built.code() == wanted.code() ? 0
                                         : 1 + functions_only_in(wanted, built).size() +
                                               functions_only_in(built, wanted).size();
  };
  BuildMatch match{*std::ranges::min_element(builds, {}, distance), false, options.optimize};
  match.same_code = distance(match.nearest) == 0;
  if (!match.same_code)
    match.differences =
        differences_between(wanted, wasm::decode(match.nearest.wasm), options.optimize);
  return match;
}

}  // namespace soroprof
