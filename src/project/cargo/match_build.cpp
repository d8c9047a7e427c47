#include "project/cargo/match_build.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/byte_reader.h"
#include "base/lists.h"
#include "base/task.h"
#include "base/text.h"
#include "engine/symbols/symbol_finder.h"
#include "engine/wasm/instruction.h"
#include "project/cargo/cargo.h"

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
  for (const std::string& name : first.contract_functions()) {
    if (!second.exported(name)) names.push_back(printable(name));
  }
  return names;
}

// The meta is untrusted, so only text that is a plain version goes into a command that we suggest.
bool is_version(const std::string& text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) != 0 &&
         std::ranges::all_of(text, [](unsigned char letter) {
           return std::isalnum(letter) != 0 || letter == '.' || letter == '-';
         });
}

std::string install_command(const std::string& rustc) {
  return fmt::format("rustup toolchain install {} --target {}", rustc, wasm_target_of(rustc));
}

// Lists only differences that the two modules prove, and guesses at none.
std::vector<std::string> differences_between(const wasm::Module& deployed,
                                             const wasm::Module& built) {
  std::vector<std::string> found;
  std::map<std::string, std::string> theirs = meta_of(deployed);
  std::map<std::string, std::string> ours = meta_of(built);
  const auto compare = [&](const char* key, const char* what, const std::string& command) {
    if (!theirs[key].empty() && theirs[key] != ours[key])
      found.push_back(fmt::format("{}: deployed with {}, built here with {}.{}", what, theirs[key],
                                  ours[key], is_version(theirs[key]) ? " Try: " + command : ""));
  };
  compare("rsver", "rustc", install_command(theirs["rsver"]));
  // In some SDKs it is the macros that write this, and Cargo may choose newer ones than the SDK.
  compare("rssdkver", "soroban-sdk",
          fmt::format("cargo update soroban-sdk --precise {}, and the same for soroban-sdk-macros",
                      theirs["rssdkver"]));
  if (const auto names = functions_only_in(deployed, built); !names.empty())
    found.push_back("Functions only in the deployed code: " + listed(names) + ".");
  if (const auto names = functions_only_in(built, deployed); !names.empty())
    found.push_back("Functions only in this build: " + listed(names) + ".");
  return found;
}

std::string unknown_cause(const wasm::Module& deployed) {
  std::vector<std::string> open{"the source", "its features", "Cargo.lock", "the Cargo profile",
                                "rustflags"};
  const std::map<std::string, std::string> meta = meta_of(deployed);
  if (!meta.contains("rsver")) open.emplace_back("the version of rustc");
  if (!meta.contains("rssdkver")) open.emplace_back("the version of soroban-sdk");
  return "The cause is not known. The two have the same functions, and no version that the "
         "deployed code records differs. It does not record " +
         joined(open, ", ") + " or how wasm-opt was run.";
}

BuildMatch nearest_build(const wasm::Module& wanted, const CrateOptions& options,
                         const std::string& rustc) {
  std::vector<BuiltContract> builds = build_crates(options);
  const auto distance = [&](const BuiltContract& build) -> std::size_t {
    const wasm::Module built = wasm::decode(build.wasm);
    return built.code() == wanted.code() ? 0
                                         : 1 + functions_only_in(wanted, built).size() +
                                               functions_only_in(built, wanted).size();
  };
  const BuiltContract& nearest = *std::ranges::min_element(builds, {}, distance);
  return {nearest, distance(nearest) == 0, options.optimize, rustc, options.target};
}

// Has `options` use the wanted rustc, if rustup has it. Returns the version that will be used.
std::string choose_compiler(const std::string& wanted, const CargoWorkspace& workspace,
                            CrateOptions& options) {
  const Toolchain own = toolchain_of(workspace, options);
  std::string version = own.version();
  if (!is_version(wanted) || wanted == version) return version;
  if (const auto installed = installed_toolchain(own.folder, wanted)) {
    tell(fmt::format("Building with rustc {}, as the deployed code was.", wanted));
    options.toolchain = installed->name;
    return wanted;
  }
  warn(
      fmt::format("the deployed code is from rustc {}, which is not installed, so this builds with "
                  "{}. To install it, run: {}",
                  wanted, version, install_command(wanted)));
  return version;
}

// The one that stellar-cli would choose comes first.
std::vector<std::string> possible_targets(const std::string& rustc, const CrateOptions& options) {
  if (!options.target.empty()) return {options.target};
  if (wasm_target_of(rustc) == older_wasm_target) return {older_wasm_target};
  return {wasm_target, older_wasm_target};
}

}  // namespace

BuildMatch match_build(const Bytes& deployed, CrateOptions options) {
  const wasm::Module wanted = decode_contract(deployed, "the deployed code");
  std::map<std::string, std::string> meta = meta_of(wanted);
  const CargoWorkspace workspace = read_workspace(options.path);
  options.optimize = was_optimized(wanted);
  const std::string rustc = choose_compiler(meta["rsver"], workspace, options);
  const Toolchain toolchain = toolchain_of(workspace, options);

  std::optional<BuildMatch> first;
  std::optional<Error> failure;
  std::vector<std::string> differences;
  std::vector<std::string> attempts;
  for (const std::string& target : possible_targets(rustc, options)) {
    options.target = target;
    std::optional<BuildMatch> match;
    const auto refusal = refusal_of([&] {
      if (!toolchain.has_target(target))
        throw Error(fmt::format("rustc {} has no target {} installed", rustc, target),
                    fmt::format("Run: rustup target add {}{}", target,
                                toolchain.name.empty() ? "" : " --toolchain " + toolchain.name));
      match = nearest_build(wanted, options, rustc);
    });
    if (refusal) {
      attempts.push_back(printable(fmt::format("For {}: not compared, because {}. {}", target,
                                               refusal->what(), refusal->remedy)));
      if (!failure) failure = refusal;
      continue;
    }
    if (match->same_code) {
      match->nearest.symbols = SymbolStore().keep(wanted);
      return *match;
    }
    const wasm::Module built = wasm::decode(match->nearest.wasm);
    differences = differences_between(wanted, built);
    attempts.push_back(fmt::format("For {}: {} bytes of code, and {} are deployed.", target,
                                   grouped(built.code().size()), grouped(wanted.code().size())));
    if (!first) first = std::move(match);
    // A build with other functions is of other source, so another target cannot match either.
    if (!functions_only_in(wanted, built).empty() || !functions_only_in(built, wanted).empty())
      break;
  }
  if (!first) throw Error(failure.value());
  first->differences = differences.empty() ? std::vector{unknown_cause(wanted)} : differences;
  append(first->differences, attempts);
  first->differences.push_back(
      fmt::format("Optimiser: by the size of its calls, the deployed code {} through wasm-opt{}, "
                  "and this build was made likewise{}.",
                  options.optimize ? "went" : "did not go",
                  meta.contains("cliver") ? " (stellar-cli " + meta["cliver"] + ")" : "",
                  options.optimize ? ", with Binaryen 116" : ""));
  return *first;
}

}  // namespace soroprof
