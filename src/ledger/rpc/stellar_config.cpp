#include "ledger/rpc/stellar_config.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"
#include "base/toml_table.h"
#include "ledger/rpc/account_keys.h"
#include "ledger/view/networks.h"
#include "stellar/address.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

Error bad_file(const Path& path, const std::string& reason) {
  return {fmt::format("{} is not as stellar-cli writes it: {}", path.string(), reason),
          "Correct it, or add it again with stellar-cli."};
}

// The parser's messages quote none of the file, which may hold a secret.
Json read_toml(const Path& path) { return parse_toml(read_text(path), path).root; }

std::optional<std::string> text_in(const Json& table, const char* key) {
  const Json& value = optional_field(table, key);
  return value.is_string() ? std::optional(string_of(value)) : std::nullopt;
}

std::optional<std::string> default_in(const Path& path, const char* name) {
  if (!is_present(path)) return std::nullopt;
  return text_in(optional_field(read_toml(path), "defaults"), name);
}

Path usual_folder() {
  if (const auto folder = environment("STELLAR_CONFIG_HOME")) return *folder;
  if (const auto folder = environment("XDG_CONFIG_HOME")) return Path(*folder) / "stellar";
  return Path(environment("HOME").value_or(".")) / ".config/stellar";
}

Network read_network(const std::string& name, const Path& path) {
  const Json table = read_toml(path);
  const auto url = text_in(table, "rpc_url");
  const auto passphrase = text_in(table, "network_passphrase");
  if (!url || !passphrase) throw bad_file(path, "it needs rpc_url and network_passphrase");
  Network network{name, *passphrase};
  // stellar-cli writes a sentence there for a network that has no URL.
  if (!url->starts_with("Bring Your Own")) network.urls = items_in(*url, ',');
  for (const Json& header : optional_field(table, "rpc_headers")) {
    if (!header.is_array() || header.size() < 2 || !header[0].is_string() || !header[1].is_string())
      throw bad_file(path, "each of rpc_headers is a name and a value");
    network.headers.push_back(string_of(header[0]) + ": " + string_of(header[1]));
  }
  return network;
}

}  // namespace

StellarConfig::StellarConfig(const std::optional<Path>& folder)
    : folder_(folder ? *folder : usual_folder()) {}

std::optional<std::string> StellarConfig::default_network() const {
  return default_in(folder_ / "config.toml", "network");
}

std::optional<std::string> StellarConfig::default_identity() const {
  return default_in(folder_ / "config.toml", "identity");
}

std::vector<std::string> StellarConfig::network_names() const {
  std::vector<std::string> names;
  if (!is_folder(folder_ / "network")) return names;
  for (const Path& path : files_under(folder_ / "network")) {
    if (path.extension() == ".toml") names.push_back(path.stem());
  }
  return names;
}

Network StellarConfig::network(const std::string& name) const {
  if (const auto path = file("network", name + ".toml")) return read_network(name, *path);
  std::vector<std::string> names = network_names();
  for (const KnownNetwork& known : known_networks) {
    if (known.name == name) {
      return {name, std::string(known.passphrase), items_in(known.rpc_url, ',')};
    }
    add_once(names, std::string(known.name));
  }
  throw Error(fmt::format("there is no network '{}'", name),
              fmt::format("Use one of {}; add it with `stellar network add`; or give --rpc-url or "
                          "--network-passphrase.",
                          joined(names, ", ")));
}

std::optional<std::string> StellarConfig::identity(const std::string& name) const {
  const auto path = file("identity", name + ".toml");
  if (!path) return std::nullopt;
  const Json table = read_toml(*path);
  for (const char* known : {"public_key", "muxed_account"}) {
    if (auto address = text_in(table, known)) return address;
  }
  if (const auto phrase = text_in(table, "seed_phrase")) {
    const Json& index = optional_field(table, "hd_path");
    return account_of_seed_phrase(*phrase, index.is_null() ? 0 : to_unsigned32(index));
  }
  if (auto address = account_of_secret_key(text_in(table, "secret_key").value_or("")))
    return address;
  throw Error(
      fmt::format("{} does not show the address of '{}'", path->string(), name),
      fmt::format("Give the address itself, which `stellar keys address {}` prints.", name));
}

std::optional<std::string> StellarConfig::contract(const std::string& alias,
                                                   ByteView network_id) const {
  // An origin with no deployer and no asset is that of XLM.
  if (alias == "native") return xdr::ContractOrigin().address_on(network_id).text();
  const auto path = file("contract-ids", alias + ".json");
  if (!path) return std::nullopt;
  return read_json_file(*path, "a contract alias",
                        "Add it again with `stellar contract alias add`.",
                        [&](const Json& json) -> std::optional<std::string> {
                          for (const auto& [passphrase, id] : field(json, "ids").items()) {
                            if (sha256(passphrase) == network_id) return string_of(id);
                          }
                          return std::nullopt;
                        });
}

std::map<std::string, std::string> StellarConfig::aliases() const {
  std::map<std::string, std::string> by_address;
  if (!is_folder(folder_ / "contract-ids")) return by_address;
  for (const Path& path : files_under(folder_ / "contract-ids")) {
    // A damaged file is skipped, since that only leaves a contract with no name.
    refusal_of([&] {
      read_json_file(path, "a contract alias", "", [&](const Json& json) {
        for (const Json& address : field(json, "ids"))
          by_address.emplace(string_of(address), printable(path.stem().string()));
      });
    });
  }
  return by_address;
}

std::optional<Path> StellarConfig::file(const char* kind, const std::string& name) const {
  Path path = folder_ / kind / name;
  if (name.find('/') != std::string::npos || !is_present(path)) return std::nullopt;
  return path;
}

std::vector<std::string> items_in(std::string_view list, char separator) {
  std::vector<std::string> items;
  for (const std::string& item : split(list, separator)) {
    if (!trimmed(item).empty()) items.emplace_back(trimmed(item));
  }
  return items;
}

}  // namespace soroprof
