#include "workload/tests/earlier_builds.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/task.h"
#include "base/text.h"
#include "engine/host/host_files.h"
#include "engine/host/recording.h"
#include "project/cargo/stale_wasm.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

namespace fs = std::filesystem;

std::vector<Path> folders_in(const Path& folder) {
  std::error_code absent;
  std::vector<Path> folders(fs::directory_iterator(folder, absent), fs::directory_iterator());
  std::erase_if(folders, [](const Path& path) { return !is_folder(path); });
  return folders;
}

// The name of each TRIPLE/PROFILE/LIBRARY.wasm in the target folders, by its hash.
std::map<Bytes, std::string> outputs_of(const CargoWorkspace& workspace) {
  std::map<Bytes, std::string> outputs;
  for (const Path& target : std::set{workspace.target_folder, workspace.root / "target"}) {
    for (const Path& triple : folders_in(target)) {
      if (!triple.filename().string().starts_with("wasm32")) continue;
      for (const Path& profile : folders_in(triple)) {
        for (const Path& file : fs::directory_iterator(profile)) {
          if (file.extension() == ".wasm" && is_file(file))
            outputs[sha256(read_file(file))] = file.filename();
        }
      }
    }
  }
  return outputs;
}

// The hashes of its Wasm. A call that panicked has no footprint, but did run the code it called.
std::vector<Bytes> code_run_by(const TestCall& call) {
  std::vector<Bytes> hashes;
  const ByteView instance = call.ledger.entry_at(xdr::instance_key(call.contract));
  if (Bytes hash = instance.empty() ? "" : xdr::wasm_hash_in(instance); !hash.empty())
    hashes.push_back(std::move(hash));
  for (const auto* keys : {&call.seen.read_only, &call.seen.read_write}) {
    for (const Bytes& key : *keys) {
      if (xdr::is_code(key)) hashes.emplace_back(xdr::hash_in(key));
    }
  }
  return hashes;
}

std::set<std::string> functions_of(const wasm::Module& module) {
  std::set<std::string> names;
  for (const wasm::Export& each : module.exports) {
    if (each.function != wasm::no_function && each.name != "_") names.insert(each.name);
  }
  return names;
}

}  // namespace

EarlierBuilds::EarlierBuilds(const CargoWorkspace& workspace, const TestRun& run) {
  const auto add = [&](const TestCall& call) {
    for (const Bytes& hash : code_run_by(call)) {
      const ByteView entry = call.ledger.entry_at(xdr::code_key(hash));
      if (!by_hash_.contains(hash) && !entry.empty() && !call.ledger.is_placeholder(hash))
        by_hash_[hash] = {xdr::wasm_of(entry), call.ledger.info.protocol};
    }
  };
  for (const CapturedTest& test : run.tests) std::ranges::for_each(test.calls, add);
  if (by_hash_.empty()) return;
  const std::map<Bytes, std::string> outputs = outputs_of(workspace);
  for (auto& [hash, code] : by_hash_) {
    code.is_output = outputs.contains(hash);
    if (code.is_output) code.file = outputs.at(hash);
    // A copy under another name, such as pool_v1.wasm, is kept for what it is.
    if (run.wasm_names.contains(hash)) code.file = run.wasm_names.at(hash);
    if (code.file.empty()) continue;
    for (const CargoPackage& package : workspace.packages) {
      if (package.is_contract && package.library == library_of(code.file))
        code.package = package.name;
    }
  }
}

std::set<std::string> EarlierBuilds::packages() const {
  std::set<std::string> names;
  for (const auto& [hash, code] : by_hash_) {
    if (!code.package.empty()) names.insert(code.package);
  }
  return names;
}

Renewals EarlierBuilds::renewals(const std::vector<BuiltContract>& builds) const {
  Renewals renewals;
  for (const auto& [hash, code] : by_hash_) {
    const auto build = std::ranges::find(builds, code.package, &BuiltContract::package);
    if (!code.is_output || build == builds.end() || build->wasm == code.wasm) continue;
    tell(fmt::format("The tests read an earlier build of {}. Today's is profiled in its place.",
                     code.package));
    const bool is_newer = code.protocol > default_protocol && has_host(code.protocol);
    renewals[hash] = {sha256(build->wasm),
                      make_code_entry(is_newer ? code.protocol : default_protocol, build->wasm)};
  }
  return renewals;
}

Unknowns EarlierBuilds::unknowns(const std::vector<BuiltContract>& builds) const {
  Unknowns unknowns;
  for (const auto& [hash, code] : by_hash_) {
    const bool has_other_name = code.package.empty() && !code.file.empty();
    if (code.is_output || has_other_name ||
        std::ranges::count(builds, code.wasm, &BuiltContract::wasm) > 0)
      continue;
    const wasm::Module module = wasm::decode(code.wasm);
    for (const BuiltContract& built : builds) {
      const wasm::Module today = wasm::decode(built.wasm);
      const bool is_like = code.package.empty() ? functions_of(module) == functions_of(today)
                                                : code.package == built.package;
      if (!is_like || has_same_code(module, today)) continue;
      const std::string ran = code.file.empty() ? "Wasm " + to_hex(hash).substr(0, 8) : code.file;
      unknowns.add(
          {UnknownKind::stale, printable(built.package),
           printable(fmt::format("the tests run {}, which has the {} of {} and is not "
                                 "today's build of it",
                                 ran, code.file.empty() ? "functions" : "name", built.package)),
           "Have the tests read the file in target/, or copy today's build over theirs. "
           "If they mean to run an old version, keep it in the workspace under another "
           "name."});
    }
  }
  return unknowns;
}

}  // namespace soroprof
