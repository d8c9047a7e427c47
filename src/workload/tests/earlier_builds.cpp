#include "workload/tests/earlier_builds.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/task.h"
#include "base/text.h"
#include "project/cargo/stale_wasm.h"
#include "stellar/xdr.h"
#include "workload/tests/renewal.h"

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

// The hashes of the Wasm that the call ran. One that panicked has no footprint, but it did run the
// contract that it called.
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

}  // namespace

EarlierBuilds::EarlierBuilds(const CargoWorkspace& workspace, const TestRun& run) {
  const auto add = [&](const TestCall& call) {
    for (const Bytes& hash : code_run_by(call)) {
      const ByteView entry = call.ledger.entry_at(xdr::code_key(hash));
      if (!by_hash_.contains(hash) && !entry.empty() && !call.ledger.is_placeholder(hash))
        by_hash_[hash] = {xdr::wasm_of(entry)};
    }
  };
  for (const CapturedTest& test : run.tests) std::ranges::for_each(test.calls, add);
  if (by_hash_.empty()) return;
  const std::map<Bytes, std::string> outputs = outputs_of(workspace);
  for (auto& [hash, code] : by_hash_) {
    const auto output = outputs.find(hash);
    if (output != outputs.end()) code.file = output->second;
    // The name of the workspace's copy decides, so that one kept as pool_v1.wasm is not replaced.
    if (run.wasm_names.contains(hash)) code.file = run.wasm_names.at(hash);
    if (code.file.empty()) continue;
    // One package's output, under the name of another, is no build of that other.
    code.is_output = output != outputs.end() && library_of(output->second) == library_of(code.file);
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

void EarlierBuilds::settle(TestRun& run) const {
  Renewals renewals;
  for (const auto& [hash, code] : by_hash_) {
    const auto build = std::ranges::find(run.contracts, code.package, &BuiltContract::package);
    if (!code.is_output) {
      add_if_stale(hash, code, run);
    } else if (build != run.contracts.end() && build->wasm != code.wasm) {
      tell(fmt::format("The tests read an earlier build of {}. Today's is profiled in its place.",
                       code.package));
      renewals.add(run.tests, hash, build->wasm);
    }
  }
  if (renewals.empty()) return;
  run.ran_earlier_builds = true;
  for (CapturedTest& test : run.tests) test = renewals.applied_to(std::move(test));
}

void EarlierBuilds::add_if_stale(const Bytes& hash, const Code& code, TestRun& run) {
  const bool has_other_name = code.package.empty() && !code.file.empty();
  if (has_other_name || std::ranges::count(run.contracts, code.wasm, &BuiltContract::wasm) > 0)
    return;
  const wasm::Module module = wasm::decode(code.wasm);
  for (const BuiltContract& built : run.contracts) {
    const wasm::Module today = wasm::decode(built.wasm);
    const bool is_like = code.package.empty()
                             ? module.contract_functions() == today.contract_functions()
                             : code.package == built.package;
    if (!is_like || has_same_code(module, today)) continue;
    const std::string ran = code.file.empty() ? "Wasm " + to_hex(hash).substr(0, 8) : code.file;
    run.not_builds.emplace(hash, printable(built.package));
    run.unknowns.add(
        {UnknownKind::stale, printable(built.package),
         printable(fmt::format("the tests run {}, which has the {} of {} and is not "
                               "today's build of it",
                               ran, code.file.empty() ? "functions" : "name", built.package)),
         "Have the tests read the file in target/, or copy today's build over theirs. "
         "If they mean to run an old version, keep it in the workspace under another "
         "name."});
  }
}

}  // namespace soroprof
