// From a value as a person writes it to the ScVal that its type in the contract's spec asks for.
#pragma once

#include <functional>
#include <optional>

#include "base/json.h"
#include "stellar/contract_spec.h"

namespace soroprof {

struct Names {
  // The address that a name, or an address itself, stands for.
  std::function<std::string(const std::string&)> address;
  // The value that a text such as "$pair" refers to, if it is a reference.
  std::function<std::optional<Json>(const std::string&)> reference;
};

// Takes all that `stellar contract invoke` takes, and numbers whether they are quoted or not.
// Throws an Error that calls the value `what`, and says what would be accepted.
Value typed_value(const ContractSpec& spec, const ContractType& type, const Json& value,
                  const Names& names, const std::string& what);

}  // namespace soroprof
