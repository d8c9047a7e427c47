// From an ScVal to the value as a person would write it. typed_value.h reads that back.
#pragma once

#include <functional>

#include "base/json.h"
#include "stellar/contract_spec.h"

namespace soroprof {

// One part of a call's arguments that could hold another value of the same type.
struct Slot {
  Json::json_pointer at;
  std::string name;  // Of the nearest parameter or field.
  // A number, an address, a string, a symbol, bytes, bytes_n, a vec or a map.
  ValueKind kind{};
  Json written;
  bool is_key = false;  // It is the key of the map's entry at `at`, and not its value.
};

struct WrittenArguments {
  Json by_name = Json::object();
  std::vector<Slot> slots;  // Each comes before those inside it.
};

// What to write for an address or for bytes, such as "alice" or "$pair.hash". For bytes it may be
// empty, and they are then written in hex.
using NameOfValue = std::function<std::string(const Value&)>;

// Throws Malformed if the values are not of the parameters' types.
WrittenArguments written_arguments(const ContractSpec& spec, const SpecFunction& function,
                                   const std::vector<Value>& values, const NameOfValue& name_of);

// A new key moves the slots that are inside its entry, so set those first.
void set_slot(Json& arguments, const Slot& slot, const Json& value);

}  // namespace soroprof
