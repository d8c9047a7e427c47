#include "workload/scenario/scenario.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/lists.h"
#include "base/text.h"
#include "base/toml_table.h"
#include "model/resource.h"
#include "model/verdict.h"

namespace soroprof {
namespace {

constexpr std::uint64_t format_version = 1;

struct LocatedError : Error {
  using Error::Error;
};

Origin origin_of(const TomlTable& table) {
  Origin origin{table.place()};
  for (const std::string& key : table.keys()) origin.keys[key] = table.place(key);
  return origin;
}

Json object_at(const TomlTable& table, const std::string& key) {
  const auto inner = table.table(key);
  return inner ? inner->json() : Json::object();
}

void require_with(const TomlTable& table, std::initializer_list<const char*> keys, bool present,
                  const std::string& needed) {
  for (const char* key : keys) {
    if (table.has(key) && !present)
      throw table.error(key, fmt::format("'{}' has no meaning here", key),
                        "It goes with " + needed + ".");
  }
}

UserLimits read_limit(const TomlTable& holder, const std::vector<std::string>& names) {
  UserLimits most;
  const auto table = holder.table("limit");
  if (!table) return most;
  table->allow_only(names, "limit");
  for (const std::string& key : table->keys())
    most[resource_named(key)] = table->number(key, INT64_MAX).value();
  return most;
}

std::optional<Rate> read_rate(const TomlTable& call, const std::string& key) {
  const auto given = call.value(key);
  if (!given) return std::nullopt;
  Rate rate;
  located(call.place(key), [&] {
    const std::string text =
        given->is_number_float() ? fmt::format("{:.6f}", given->get<double>()) : to_text(*given);
    rate = Rate::parse(given->is_string() ? string_of(*given) : text, key);
  });
  return rate;
}

ScenarioContract read_contract(const std::string& name, const TomlTable& table) {
  table.allow_only(
      {"wasm", "crate", "asset", "id", "package", "features", "all_features", "default_features",
       "profile", "constructor", "deploy", "balances", "signer", "limit"},
      "a contract");
  ScenarioContract contract{.name = name,
                            .origin = origin_of(table),
                            .wasm = table.path("wasm"),
                            .asset = table.text("asset").value_or(""),
                            .id = table.text("id").value_or(""),
                            .deploy = table.flag("deploy").value_or(true),
                            .constructor = object_at(table, "constructor"),
                            .balances = object_at(table, "balances")};
  std::vector<std::string> limit_names = code_limit_names();
  if (contract.is_deployed()) append(limit_names, call_limit_names());
  contract.limit = read_limit(table, limit_names);
  if (const auto signer = table.value("signer"))
    located(table.place("signer"), [&] { contract.signer = read_signer(*signer); });
  if (const auto crate = table.path("crate")) {
    contract.crate = {.path = *crate,
                      .package = table.text("package").value_or(""),
                      .features = table.texts("features"),
                      .all_features = table.flag("all_features").value_or(false),
                      .default_features = table.flag("default_features").value_or(true),
                      .profile = table.text("profile").value_or("release")};
  }
  const bool has_code = contract.wasm || contract.crate;
  const bool is_asset = !contract.asset.empty();
  if ((contract.wasm && contract.crate) || is_asset == (has_code || !contract.id.empty())) {
    throw table.error(
        "", fmt::format("the contract '{}' needs one source", name),
        "Give it one of wasm, crate and asset, or the id of a contract that the state holds.");
  }
  require_with(table, {"package", "features", "all_features", "default_features", "profile"},
               contract.crate.has_value(), "crate");
  require_with(table, {"signer"}, !is_asset && contract.deploy,
               "a contract that has an address and code");
  require_with(table, {"limit"}, has_code, "wasm or crate");
  require_with(table, {"balances"}, is_asset, "asset");
  require_with(table, {"deploy"}, has_code && contract.id.empty(), "wasm or crate, and no id");
  require_with(table, {"constructor"}, has_code && contract.id.empty() && contract.deploy,
               "code that is deployed here");
  require_with(table, {"id", "deploy", "signer", "limit"}, !contract.is_series(),
               "a contract whose name does not end in {i}");
  return contract;
}

Advance read_advance(const TomlTable& call) {
  if (!call.has("advance")) return {};
  std::optional<std::uint64_t> ledgers;
  std::optional<std::uint64_t> seconds;
  if (call.value("advance")->is_object()) {
    const TomlTable table = *call.table("advance");
    table.allow_only({"ledgers", "seconds"}, "advance");
    ledgers = table.number("ledgers", INT32_MAX);
    seconds = table.number("seconds", UINT32_MAX);
  } else {
    ledgers = call.number("advance", INT32_MAX);
  }
  return {static_cast<std::uint32_t>(ledgers.value_or(seconds.value_or(0) / seconds_per_ledger)),
          seconds.value_or(ledgers.value_or(0) * seconds_per_ledger)};
}

ScenarioCall read_call(const TomlTable& table) {
  if (table.has("trace"))
    table.allow_only(
        {"trace", "name", "expect", "expect_error", "limit", "per_day", "new_users_per_day"},
        "a call that replays a trace");
  table.allow_only(
      {"name", "contract", "function", "args", "source", "repeat", "advance", "expect",
       "expect_error", "save", "limit", "trace", "per_day", "new_users_per_day", "before"},
      "a call");
  ScenarioCall call{.name = table.text("name").value_or(""),
                    .origin = origin_of(table),
                    .contract = table.text("contract").value_or(""),
                    .function = table.text("function").value_or(""),
                    .args = object_at(table, "args"),
                    .source = table.text("source").value_or(default_source),
                    .repeat = table.number("repeat", max_repeats).value_or(1),
                    .advance = read_advance(table),
                    .expect = table.value("expect"),
                    .expect_error = table.value("expect_error"),
                    .save = table.text("save").value_or(""),
                    .limit = read_limit(table, call_limit_names()),
                    .rates = {read_rate(table, "per_day"), read_rate(table, "new_users_per_day")}};
  require_with(table, {"limit"}, !call.name.empty(), "a call that has a name");
  call.trace = table.path("trace");
  if (call.trace && call.name.empty())
    call.name = split(call.trace->filename().string(), '.').front();
  require_with(table, {"per_day", "new_users_per_day"}, !call.name.empty(),
               "a call that has a name");
  const bool only_waits =
      table.has("advance") && table.keys().size() == (table.has("repeat") ? 2 : 1);
  if (call.trace || only_waits) return call;
  for (const char* key : {"contract", "function"}) {
    if (!table.has(key))
      throw table.error("", fmt::format("this call has no '{}'", key),
                        "A call names its contract and its function.");
  }
  for (const TomlTable& earlier : table.tables("before")) {
    earlier.allow_only({"contract", "function", "args", "source", "save"}, "a call in `before`");
    call.before.push_back(read_call(earlier));
  }
  require_with(table, {"expect", "save"}, !call.expect_error || *call.expect_error == false,
               "a call that succeeds, and this one has expect_error");
  if (call.repeat == 0 && !call.name.empty())
    throw table.error("repeat", "a call that is never made cannot be profiled",
                      "Repeat it once or more, or take its name away.");
  return call;
}

template <typename Named>
void add_named(std::vector<Named>& all, Named item, const char* what) {
  const auto twin = std::ranges::find(all, item.name, &Named::name);
  if (!item.name.empty() && twin != all.end()) {
    throw Error(fmt::format("{}: there is already a {} named '{}', at {}", item.origin.of("name"),
                            what, item.name, twin->origin.of("name")),
                "Give each its own name.");
  }
  all.push_back(std::move(item));
}

class Reader {
 public:
  void read(const std::string& text, const Path& file) {
    open_.push_back(identity(file));
    const TomlDocument document = parse_toml(text, file);
    const TomlTable top(document);
    if (top.number("version", UINT32_MAX).value_or(format_version) != format_version)
      throw top.error("version", "this soroprof reads only version 1 of scenarios",
                      "Use a newer soroprof.");
    top.allow_only({"version", "include", "state", "settings", "ledger", "accept", "must_fit",
                    "mock_auth", "contracts", "calls"},
                   "a scenario");
    for (const std::string& name : top.texts("include")) include(top, top.resolve(name));
    read_world(top);
    for (const std::string& name : top.texts("accept")) {
      located(top.place("accept"), [&] { check_unknown_name(name); });
      scenario.accepted.push_back(name);
    }
    if (const auto counts = top.table("must_fit")) {
      for (const std::string& name : counts->keys())
        scenario.must_fit[name] = counts->number(name, INT64_MAX).value();
    }
    if (const auto contracts = top.table("contracts")) {
      for (const std::string& name : contracts->keys())
        add_named(scenario.contracts, read_contract(name, *contracts->table(name)), "contract");
    }
    for (const TomlTable& call : top.tables("calls"))
      add_named(scenario.calls, read_call(call), "call");
    done_.insert(open_.back());
    open_.pop_back();
  }

  Scenario scenario;

 private:
  static Path identity(const Path& file) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(file), ignored);
  }

  void include(const TomlTable& top, const Path& file) {
    if (done_.contains(identity(file))) return;
    if (std::ranges::count(open_, identity(file)) > 0)
      throw top.error("include", file.string() + " comes to include itself",
                      "Put what the files share in one that includes neither.");
    std::string text;
    located(top.place("include"), [&] { text = read_text(file); });
    read(text, file);
  }

  void read_world(const TomlTable& top) {
    if (top.has("state")) scenario.state = top.path("state");
    if (top.has("settings")) scenario.settings = top.path("settings");
    scenario.mocks_auth = top.flag("mock_auth").value_or(scenario.mocks_auth);
    const auto ledger = top.table("ledger");
    if (!ledger) return;
    ledger->allow_only({"protocol", "sequence", "timestamp", "assume_ttl"}, "the ledger");
    if (const auto given = ledger->number("protocol", UINT16_MAX))
      scenario.protocol = static_cast<std::uint32_t>(*given);
    if (const auto given = ledger->number("sequence", INT32_MAX))
      scenario.sequence = static_cast<std::uint32_t>(*given);
    if (const auto given = ledger->number("timestamp", INT64_MAX)) scenario.timestamp = given;
    if (const auto given = ledger->number("assume_ttl", INT32_MAX))
      scenario.assumed_ttl = static_cast<std::uint32_t>(*given);
  }

  std::vector<Path> open_;
  std::set<Path> done_;
};

}  // namespace

void located(const std::string& place, const std::function<void()>& work) {
  try {
    work();
  } catch (const SystemError&) {
    throw;
  } catch (const LocatedError&) {
    throw;
  } catch (const Error& error) {
    if (place.empty()) throw;
    throw LocatedError(place + ": " + error.what(), error.remedy);
  }
}

Scenario read_scenario(const Path& file) { return parse_scenario(read_text(file), file); }

Scenario parse_scenario(const std::string& text, const Path& file) {
  Reader reader;
  reader.scenario.folder = file.parent_path();
  reader.read(text, file);
  return std::move(reader.scenario);
}

}  // namespace soroprof
