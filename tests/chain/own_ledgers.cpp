#include "chain/own_ledgers.h"

#include <fmt/format.h>

#include "base/compression.h"
#include "base/process.h"
#include "chain/chain_writer.h"
#include "chain/meta.h"
#include "engine/host/host_files.h"
#include "engine/wasm/edit.h"
#include "ledger/view/default_settings.h"
#include "ledger/view/networks.h"
#include "stellar/xdr.h"
#include "support/contracts.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

// That of stellar-core's streams, so that one test can read either.
constexpr std::uint32_t usual_protocol = 27;

Settings mainnet_settings(std::uint32_t protocol) {
  return default_settings_for(mainnet.passphrase, {.protocol = protocol}).settings;
}

Settings short_lived_settings() {
  Settings settings = mainnet_settings(usual_protocol);
  settings.min_temporary_ttl = 16;
  return settings;
}

Json symbol_of(const char* name) { return {{"symbol", name}}; }
Json u32_of(std::uint32_t number) { return {{"u32", number}}; }
Json u64_of(std::uint64_t number) { return {{"u64", std::to_string(number)}}; }
Json i128_of(std::int64_t number) { return {{"i128", std::to_string(number)}}; }
Json address_value(const std::string& address) { return {{"address", address}}; }

// By docs/exactness.md, `add` burns 1 + 1 + 1 + 67 + 1 = 71 fuel. The function that it calls burns
// 1 for its region, 7 for its instructions and 1 for its end: 9.
Bytes adder_wasm() {
  const auto input = [](const char* name) {
    return Json{{"doc", ""}, {"name", name}, {"type_", "i32"}};
  };
  const Json function{{"doc", ""},
                      {"name", "add"},
                      {"inputs", Json::array({input("a"), input("b")})},
                      {"outputs", Json::array({"i32"})}};
  return contract_from_wat(R"((module
    (func (export "add") (param i64 i64) (result i64) (call 1 (local.get 0) (local.get 1)))
    (func (param i64 i64) (result i64)
      (i64.add (local.get 0) (i64.shl (i64.shr_u (local.get 1) (i64.const 32)) (i64.const 32))))
    (memory 1)))") +
         wasm::custom_section("contractspecv0",
                              xdr_bytes("ScSpecEntry", {{"function_v0", function}}));
}

// Uploads in the ledger `at`, and deploys in the next.
std::string install(ChainWriter& chain, std::uint32_t at, const Bytes& wasm) {
  chain.create_account("ann");
  chain.skip_to(at);
  return chain.deploy(chain.upload(wasm));
}

std::string install_registry(ChainWriter& chain, std::uint32_t at) {
  return install(chain, at, wasm::stripped(wasm::decode(read_file(debug_build("registry")))));
}

Draft addition(ChainWriter& chain) {
  const std::string adder = install(chain, 7, adder_wasm());
  Draft call = chain.draft(adder, "add", Json::array({{{"i32", 7}}, {{"i32", 16}}}));
  call.instructions = 2'000'000;
  return call;
}

void write_add(ChainWriter& chain) { chain.close({addition(chain)}); }

void write_short_of_cpu(ChainWriter& chain) {
  Draft call = addition(chain);
  call.instructions = 10'000;
  chain.close({call});
}

void write_without_code_key(ChainWriter& chain) {
  Draft call = addition(chain);
  std::erase_if(call.read_only, xdr::is_code);
  chain.skip_to(10);
  chain.close({call});
}

void write_internal_error(ChainWriter& chain) {
  Draft call = addition(chain);
  std::erase_if(call.read_only, xdr::is_code);
  call.with_internal_error = true;
  chain.close({call});
}

void write_odd(ChainWriter& chain) {
  Draft call = addition(chain);
  call.in_fee_bump = true;
  chain.close({call});
  const Json extension{{"extend_footprint_ttl", {{"ext", "v0"}, {"extend_to", 1}}}};
  const Json restoration{{"restore_footprint", {{"ext", "v0"}}}};
  chain.close({{.source = ChainWriter::root, .operation = extension, .read_only = call.read_only}});
  chain.close(
      {{.source = ChainWriter::root, .operation = restoration, .read_write = call.read_only}});
  call.in_fee_bump = false;
  call.with_bad_sequence = true;
  chain.close({call});
}

void write_storage(ChainWriter& chain) {
  const std::string registry = install_registry(chain, 10);
  const auto call = [&](const char* function, const Json& arguments) {
    chain.close({chain.draft(registry, function, arguments)});
  };
  const std::pair<const char*, std::uint64_t> writes[] = {
      {"first", 0}, {"second", 21}, {"first", 9}, {"second", UINT64_MAX}};
  for (const auto& [key, value] : writes) {
    call("put", Json::array({symbol_of(key), u64_of(value)}));
    call("get", Json::array({symbol_of(key)}));
  }
  for (const char* key : {"first", "second"}) {
    call("remove", Json::array({symbol_of(key)}));
    call("has", Json::array({symbol_of(key)}));
  }
}

void write_expiry(ChainWriter& chain) {
  const std::string registry = install_registry(chain, 10);
  const auto call_in = [&](std::uint32_t ledger, const char* function, const Json& arguments) {
    chain.skip_to(ledger);
    chain.close({chain.draft(registry, function, arguments)});
  };
  const Json kept = symbol_of("kept");
  const Json lent = symbol_of("lent");
  call_in(13, "put", Json::array({kept, u64_of(10)}));
  call_in(14, "extend", Json::array({kept, u32_of(3'000'000)}));
  call_in(15, "lend", Json::array({lent, u64_of(0)}));
  const Draft late = chain.draft(registry, "borrow", Json::array({lent}));
  chain.skip_to(31);
  chain.close({late});
  call_in(34, "lend", Json::array({lent, u64_of(42)}));
  call_in(35, "borrow", Json::array({lent}));
  call_in(46, "has", Json::array({kept}));
}

void write_auth(ChainWriter& chain) {
  const std::string registry = install_registry(chain, 7);
  const Json signers = Json::array(
      {address_value(address_of(key_for("ann"))), address_value(chain.create_account("bob"))});
  chain.skip_to(19);
  const Draft call = chain.draft(registry, "approve", Json::array({{{"vec", signers}}, u32_of(1)}));
  chain.close({call});
  chain.close({call});  // Its nonces have been used.
}

void write_budget(ChainWriter& chain) {
  const std::string registry = install_registry(chain, 7);
  const auto hoard = [&](std::uint32_t copies, std::uint32_t instructions) {
    Draft call = chain.draft(registry, "hoard", Json::array({u32_of(copies)}));
    call.instructions = instructions;
    chain.close({call});
  };
  hoard(2, 2'000'000);
  hoard(2000, 2'000'000);
  hoard(20'000, 100'000'000);
}

// What every host can run: an asset's contract, a signature, and Wasm.
void write_any_protocol(ChainWriter& chain) {
  const Draft add = addition(chain);
  const std::string asset = chain.deploy_native_asset();
  const Json from = address_value(address_of(key_for("ann")));
  const Json to = address_value(address_of(key_for(ChainWriter::root)));
  const auto transfer = [&](std::int64_t amount) {
    return chain.draft(asset, "transfer", Json::array({from, to, i128_of(amount)}));
  };
  chain.close({transfer(5), add, transfer(-1), transfer(6)});
}

// A team grows, and its payday costs more each time, until one has declared too little.
void write_example(ChainWriter& chain) {
  chain.vote_on_settings();
  const std::string asset = chain.deploy_native_asset();
  const Json boss = address_value(address_of(key_for(ChainWriter::root)));
  const Path built = this_program().parent_path() / "rust/payroll.wasm";
  const std::string payroll =
      chain.deploy(chain.upload(wasm::without_dwarf(wasm::decode(read_file(built)))),
                   Json::array({boss, address_value(asset), i128_of(2500)}));
  chain.close(
      {chain.draft(asset, "transfer",
                   Json::array({boss, address_value(payroll), i128_of(10'000'000'000'000)}))});
  Draft payday;
  for (std::uint32_t number = 1; number <= 6; ++number) {
    const Json who = address_value(chain.create_account(fmt::format("employee{}", number)));
    const std::uint32_t declared_before = payday.instructions;
    chain.close({chain.draft(payroll, "hire",
                             Json::array({who, i128_of(50'000'000'000), u32_of(10 * number)}))});
    payday = chain.draft(payroll, "pay", Json::array());
    if (number == 6) {
      Draft stale = payday;
      stale.instructions = declared_before * 5 / 6;
      chain.close({stale});
    }
    chain.close({payday});
  }
}

}  // namespace

void make_chain(std::uint32_t ledgers, const Path& file) {
  constexpr std::uint32_t calls_each = 5;
  ChainWriter chain(usual_protocol, short_lived_settings());
  const std::string registry = install_registry(chain, 10);
  for (std::uint32_t ledger = 0; ledger < ledgers; ++ledger) {
    std::vector<Draft> calls;
    for (std::uint32_t call = 0; call < calls_each; ++call) {
      const Json key = symbol_of(fmt::format("key{}_{}", ledger, call).c_str());
      calls.push_back(chain.draft(registry, "put", Json::array({key, u64_of(ledger)})));
    }
    chain.close(calls);
  }
  write_file(file, chain.stream());
}

void make_ledgers(const Path& output) {
  const Path folder = output / "streams";
  std::filesystem::create_directories(folder);
  std::string table = "file\tledger\ttransaction\tprotocol\tcpu\tmemory\tguest_cpu\thost_result\n";
  const auto write = [&](const std::string& name, void (*story)(ChainWriter&),
                         std::uint32_t protocol = usual_protocol) {
    ChainWriter chain(protocol, short_lived_settings());
    story(chain);
    write_file(folder / name, chain.stream());
    for (const ExpectedCall& call : chain.calls()) {
      table += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\n", name, call.ledger, call.transaction,
                           protocol, call.cpu, call.memory, call.guest_cpu,
                           call.host_succeeded ? "ok" : "error");
    }
  };
  write("add.xdr", write_add);
  write("short-of-cpu.xdr", write_short_of_cpu);
  write("without-code-key.xdr", write_without_code_key);
  write("internal-error.xdr", write_internal_error);
  write("odd.xdr", write_odd);
  write("storage.xdr", write_storage);
  write("expiry.xdr", write_expiry);
  write("auth.xdr", write_auth);
  write("budget.xdr", write_budget);
  for (const HostPin& host : host_pins())
    write(fmt::format("protocol-{}.xdr", host.protocol), write_any_protocol, host.protocol);
  write_file(folder / "settings.json", to_text(whole_settings(short_lived_settings())));

  ChainWriter first(usual_protocol, short_lived_settings());
  write_file(folder / "adder.txt", install(first, 7, adder_wasm()));

  ChainWriter example(default_protocol, mainnet_settings(default_protocol));
  write_example(example);
  write_file(output / "payroll.xdr.gz", gzip(example.stream()));
  write_file(folder / "expected.tsv", table);
}

}  // namespace soroprof::test
