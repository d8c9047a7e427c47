// The functions and types that a contract declares. Types are ScSpecTypeDef, as JSON.
#pragma once

#include <string>
#include <vector>

#include "base/json.h"

namespace soroprof {

struct Parameter {
  std::string name;
  Json type;
};

struct SpecFunction {
  std::string name;
  std::string doc;
  std::vector<Parameter> parameters;
  Json result;  // What it returns when it succeeds.
};

struct SpecError {
  std::string name;
  std::string doc;
};

inline constexpr const char* constructor_name = "__constructor";

class ContractSpec {
 public:
  // Empty `wasm` stands for an asset contract. A module with no spec takes and returns ScVals.
  explicit ContractSpec(ByteView wasm);

  [[nodiscard]] const SpecFunction* find(std::string_view name) const;
  // Throws an Error that lists the functions.
  [[nodiscard]] const SpecFunction& function(const std::string& name) const;
  [[nodiscard]] const std::vector<SpecFunction>& functions() const { return functions_; }
  // Its ScSpecEntry, such as {"udt_struct_v0": …}; null if there is none.
  [[nodiscard]] const Json& definition(const std::string& type_name) const;
  // Whether a value of that type is written as a tagged ScVal, since the spec does not say how
  // else. The SDK leaves out aliases, and the types of crates that do not export theirs.
  [[nodiscard]] bool is_opaque(const Json& type) const;
  // The cases of its error types that have that code. Two types may have the same one.
  [[nodiscard]] std::vector<SpecError> errors_numbered(std::uint32_t code) const;
  // The codes of the error cases of that name.
  [[nodiscard]] std::vector<std::uint32_t> error_codes(const std::string& name) const;

  // Both use stellar-cli's own code, and throw Malformed.
  [[nodiscard]] Bytes encode(const Json& type, const Json& value) const;
  [[nodiscard]] Json decode(const Json& type, ByteView value) const;

 private:
  [[nodiscard]] Json with_known_types(Json json) const;

  std::string types_ = "[]";  // The definitions, as the bridge takes them.
  std::vector<SpecFunction> functions_;
  Json definitions_ = Json::object();
};

// How many bytes of a spec section are doc comments; 0 if it cannot be read.
std::uint64_t spec_doc_bytes(ByteView section);

// The type of a field, or of a union's case.
const Json& type_field(const Json& holder);
// "vec", "u32".
std::string kind_of(const Json& type);
// As Rust has it: "Vec<Address>".
std::string type_name(const Json& type);
// "transfer --from <Address> --amount <i128>".
std::string usage_of(const SpecFunction& function);
// stellar-cli takes `-` for `_` in names.
bool same_name(std::string_view declared, std::string_view typed);

}  // namespace soroprof
