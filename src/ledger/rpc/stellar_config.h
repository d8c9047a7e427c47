// What stellar-cli keeps in its configuration folder. It is only ever read.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "ledger/rpc/network.h"

namespace soroprof {

class StellarConfig {
 public:
  // With no folder, the one that stellar-cli would use.
  explicit StellarConfig(const std::optional<Path>& folder = std::nullopt);

  [[nodiscard]] std::optional<std::string> default_network() const;
  [[nodiscard]] std::optional<std::string> default_identity() const;

  // Those that the user has added, by name.
  [[nodiscard]] std::vector<std::string> network_names() const;
  // One that the user has added, else a public one. It may have no URL. Throws Error if neither.
  [[nodiscard]] Network network(const std::string& name) const;

  // The "G…" or "M…" of an identity, and the "C…" of an alias.
  [[nodiscard]] std::optional<std::string> identity(const std::string& name) const;
  [[nodiscard]] std::optional<std::string> contract(const std::string& alias,
                                                    ByteView network_id) const;

  // By address, of every network.
  [[nodiscard]] std::map<std::string, std::string> aliases() const;

 private:
  [[nodiscard]] std::optional<Path> file(const char* kind, const std::string& name) const;

  Path folder_;
};

// The items of a list of URLs or of headers, trimmed, and without those that are blank.
std::vector<std::string> items_in(std::string_view list, char separator);

}  // namespace soroprof
