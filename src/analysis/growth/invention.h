// Guesses arguments that a function may take, from their types and their names.
#pragma once

#include "analysis/growth/seed.h"
#include "stellar/function_names.h"

namespace soroprof {

// What the arguments can name.
struct Cast {
  std::string admin = "admin";
  std::vector<std::string> users{"alice", "bob"};
  std::vector<std::string> tokens;
  std::string wasm_hash;      // A reference, such as "$pair.hash".
  std::vector<Slot> known;    // Values that earlier calls took, with the latest last.
  std::vector<Slot> results;  // And what those that write returned.
  LedgerInfo ledger;
};

struct InventedCall {
  Json args = Json::object();
  std::string source;
};

// Attempt 0 is the likeliest, attempt 1 has the admin in the place of a user, and later ones stray
// further. The same seed gives the same guesses.
InventedCall invent_call(const ContractSpec& spec, const SpecFunction& function, const Cast& cast,
                         std::uint64_t seed, unsigned attempt);

}  // namespace soroprof
