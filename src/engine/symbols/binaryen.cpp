#include "engine/symbols/binaryen.h"

#include <bridge/library.h>
#include <fmt/format.h>

#include <fstream>

#include "base/bridge.h"
#include "base/crypto.h"
#include "base/error.h"
#include "base/json.h"
#include "base/lists.h"
#include "base/task.h"
#include "base/text.h"
#include "base/user_folders.h"

namespace soroprof {
namespace {

// An entry is four differences from the one before, as VLQs: position, file, line and column.
std::string encode(std::int64_t number) { return owned(bridge::encode_vlq(number)); }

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

// Throws Malformed.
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

// Any other version optimises differently, and its code would not be what gets deployed.
bool is_right_version(const Path& program) {
  return run_program({{program, "--version"}}).output.find("version 116") != std::string::npos;
}

Path find_or_install_wasm_opt() {
  if (const auto chosen = environment("SOROPROF_WASM_OPT")) return *chosen;
  const Path from_npm = "node_modules/binaryen/bin/wasm-opt";
  const Path from_cargo = "bin/wasm-opt";
  const Path cached = cache_folder() / "binaryen";
  // npm's build runs under Node, and takes several times as long as the other two.
  const Path packaged = this_program().parent_path().parent_path() / "lib/soroprof/wasm-opt";
  for (const Path& installed : {packaged, cached / from_cargo, cached / from_npm}) {
    if (is_present(installed)) return installed;
  }
  if (const auto found = find_program("wasm-opt"); found && is_right_version(*found)) return *found;

  const Path folder = writable_cache("binaryen");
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
  return folder / (has_npm ? from_npm : from_cargo);
}

constexpr std::uint64_t cache_bytes = std::uint64_t{64} << 20;

// The name of a run in the cache. Asking wasm-opt for its version is slow, so its path and date
// stand for that.
std::string name_of_run(const Path& program, ByteView wasm, const std::vector<std::string>& options,
                        const std::string& map) {
  std::error_code ignored;
  const Path file = program.has_parent_path() ? program : find_program(program).value_or(program);
  const auto date = std::filesystem::last_write_time(file, ignored).time_since_epoch().count();
  return to_hex(sha256(
      fmt::format("{}\n{}\n{}\n{}\n{}", file.string(), date, joined(options, " "), map, wasm)));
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

const std::vector<std::string>& Binaryen::command() {
  if (!command_.empty()) return command_;
  const Path program = find_or_install_wasm_opt();
  std::string first_line;
  std::getline(std::ifstream(program), first_line);
  // npm's build is Wasm, and Node would spend most of a short run on optimising that.
  if (first_line == "#!/usr/bin/env node") command_ = {"node", "--wasm-tiering-budget=2000000000"};
  command_.push_back(program);
  return command_;
}

Bytes Binaryen::optimize(ByteView wasm, const std::vector<std::string>& options) {
  return BinaryenRun(*this, wasm, options).finish();
}

BinaryenRun::BinaryenRun(Binaryen& binaryen, ByteView wasm, const std::vector<std::string>& options,
                         const SourceMap* map)
    : cache_(cache_folder() / "optimized", cache_bytes) {
  const std::string map_text = map != nullptr ? source_map_text(*map) : "";
  name_ = name_of_run(binaryen.command().back(), wasm, options, map_text);
  wasm_ = cache_.find(name_ + ".wasm");
  map_ = map != nullptr ? cache_.find(name_ + ".map") : "";
  if (wasm_ && map_) return;

  write_file(scratch_ / "in.wasm", wasm);
  Launch launch{.words = binaryen.command(), .errors = scratch_ / "errors"};
  launch.words.insert(launch.words.end(), {scratch_ / "in.wasm", "-o", scratch_ / "out.wasm"});
  append(launch.words, options);
  if (map != nullptr) {
    write_file(scratch_ / "in.map", map_text);
    launch.words.insert(launch.words.end(),
                        {"-ism", scratch_ / "in.map", "-osm", scratch_ / "out.map"});
  }
  process_.emplace(launch);
}

Bytes BinaryenRun::finish() {
  if (!process_) return wasm_.value();
  process_->read_to_end();
  if (process_->wait() != 0) {
    throw Error("wasm-opt failed: " + clipped(trimmed(read_file(scratch_ / "errors")), 300),
                "Check that the contract was built for wasm32v1-none.");
  }
  wasm_ = read_file(scratch_ / "out.wasm");
  cache_.keep(name_ + ".wasm", *wasm_);
  if (!map_) {
    map_ = read_file(scratch_ / "out.map");
    cache_.keep(name_ + ".map", *map_);
  }
  return *wasm_;
}

SourceMap BinaryenRun::map() const { return parse_source_map(map_.value()); }

}  // namespace soroprof
