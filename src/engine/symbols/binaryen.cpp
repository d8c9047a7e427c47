#include "engine/symbols/binaryen.h"

#include <bridge/library.h>

#include "base/bridge.h"
#include "base/error.h"
#include "base/json.h"
#include "base/lists.h"
#include "base/process.h"
#include "base/task.h"
#include "base/text.h"

namespace soroprof {
namespace {

// An entry is four differences from the one before, as VLQs: position, file, line and column.
std::string encode(std::int64_t number) { return owned(bridge::encode_vlq(number)); }

// Any other version optimises differently, and its code would not be what gets deployed.
bool is_right_version(const Path& program) {
  return run_program({{program, "--version"}}).output.find("version 116") != std::string::npos;
}

}  // namespace

std::vector<std::string> Binaryen::stellar_options() {
  return {"-Oz",
          "--converge",
          "--mvp-features",
          "--enable-mutable-globals",
          "--enable-sign-ext",
          "--enable-bulk-memory"};
}

const Path& Binaryen::program() {
  if (program_) return *program_;
  if (const auto chosen = environment("SOROPROF_WASM_OPT")) return program_.emplace(*chosen);
  const Path folder = cache_folder() / "binaryen";
  const Path from_npm = folder / "node_modules/binaryen/bin/wasm-opt";
  const Path from_cargo = folder / "bin/wasm-opt";
  for (const Path& installed : {from_npm, from_cargo}) {
    if (std::filesystem::exists(installed)) return program_.emplace(installed);
  }
  if (const auto found = find_program("wasm-opt"); found && is_right_version(*found))
    return program_.emplace(*found);

  std::filesystem::create_directories(folder);
  const bool has_npm = find_program("npm") && find_program("node");
  tell(
      has_npm
          ? "Installing Binaryen 116, the optimiser of stellar-cli, with npm."
          : "Compiling Binaryen 116, the optimiser of stellar-cli. That takes many minutes, once.");
  const Finished install =
      has_npm
          ? run_program({{"npm", "install", "--prefix", folder, "--no-audit", "--no-fund",
                          "--ignore-scripts", "binaryen@116.0.0"}})
          : run_program({{"cargo", "install", "--root", folder, "--locked", "wasm-opt@0.116.1"}});
  if (install.code != 0) {
    throw SystemError(
        "Binaryen 116 could not be installed",
        "Install it yourself, and put its wasm-opt on the PATH or name it in SOROPROF_WASM_OPT.");
  }
  return program_.emplace(has_npm ? from_npm : from_cargo);
}

Bytes Binaryen::optimize(ByteView wasm, const std::vector<std::string>& options, SourceMap* map) {
  const ScratchFolder scratch;
  write_file(scratch / "in.wasm", wasm);
  Launch launch{.words = {program(), scratch / "in.wasm", "-o", scratch / "out.wasm"},
                .errors = scratch / "errors"};
  append(launch.words, options);
  if (map != nullptr) {
    write_file(scratch / "in.map", source_map_text(*map));
    launch.words.insert(launch.words.end(),
                        {"-ism", scratch / "in.map", "-osm", scratch / "out.map"});
  }
  if (run_program(launch).code != 0) {
    throw Error("wasm-opt failed: " + clipped(trimmed(read_file(scratch / "errors")), 300),
                "Check that the contract was built for wasm32v1-none.");
  }
  if (map != nullptr) *map = parse_source_map(read_file(scratch / "out.map"));
  return read_file(scratch / "out.wasm");
}

std::string source_map_text(const SourceMap& map) {
  std::vector<std::string> entries;
  std::int64_t last_position = 0;
  std::int64_t last_line = 0;
  for (const auto& [position, line] : map) {
    entries.push_back(encode(position - last_position) + "A" + encode(line - last_line) + "A");
    last_position = position;
    last_line = line;
  }
  return R"({"version":3,"sources":["code"],"names":[],"mappings":")" + joined(entries, ",") +
         "\"}";
}

SourceMap parse_source_map(std::string_view text) {
  SourceMap map;
  std::int64_t position = 0;
  std::int64_t line = 0;
  for (const std::string& entry : split(string_of(field(parse_json(text), "mappings")), ',')) {
    const auto numbers = bridged([&] { return bridge::decode_vlqs(slice(entry)); });
    position += numbers.empty() ? 0 : numbers[0];
    if (numbers.size() < 4) continue;
    line += numbers[2];
    map[static_cast<std::uint32_t>(position)] = static_cast<std::uint32_t>(line);
  }
  return map;
}

}  // namespace soroprof
