// The functions and types that a contract declares. Names and docs are escaped as in XDR's JSON.
#pragma once

#include <string>
#include <vector>

#include "base/json_fwd.h"
#include "stellar/value.h"

namespace soroprof {

// An ScSpecTypeDef.
struct ContractType {
  ValueKind kind = ValueKind::unit;
  // What goes in its brackets: the item of a Vec or an Option, a Map's key and value, and so on.
  std::vector<ContractType> parts;
  std::string name;          // Of a type that the contract defines.
  std::uint32_t length = 0;  // Of a BytesN.

  [[nodiscard]] bool is(ValueKind wanted) const { return kind == wanted; }
  [[nodiscard]] bool is_bytes() const { return is(ValueKind::bytes) || is(ValueKind::bytes_n); }
};

// A function's parameter, or a struct's field.
struct Parameter {
  std::string name;
  ContractType type;
};

struct SpecFunction {
  std::string name;
  std::string doc;
  std::vector<Parameter> parameters;
  ContractType result;  // What it returns when it succeeds.
};

struct SpecCase {
  std::string name;
  std::string doc;
  std::uint32_t number = 0;         // In an enum of numbers, or of errors.
  std::vector<ContractType> types;  // Of what it holds, in an enum of variants.
};

// The SDK stores a struct as a map from its fields' names, a tuple struct as a vec, a variant as a
// vec that starts with its name, and a number as a u32.
enum class DefinitionKind : std::uint8_t { structure, tuple, variants, numbers, errors };

struct TypeDefinition {
  DefinitionKind kind{};
  std::string name;
  std::vector<Parameter> fields;  // Of a struct or a tuple struct.
  std::vector<SpecCase> cases;    // Of the others.
};

inline constexpr const char* constructor_name = "__constructor";

class ContractSpec {
 public:
  // Empty `wasm` stands for an asset contract. A module with no spec takes and returns ScVals.
  explicit ContractSpec(ByteView wasm);

  [[nodiscard]] const SpecFunction* find(std::string_view name) const;
  // Throws an Error that lists the functions.
  [[nodiscard]] const SpecFunction& function(const std::string& name) const;
  // It has no parameters if the contract has no constructor.
  [[nodiscard]] SpecFunction constructor() const;
  [[nodiscard]] const std::vector<SpecFunction>& functions() const { return functions_; }
  // Null if it defines no type of that name.
  [[nodiscard]] const TypeDefinition* definition(std::string_view name) const;
  // Whether a value of that type is written as a tagged ScVal, since the spec does not say how
  // else. The SDK leaves out aliases, and the types of crates that do not export theirs.
  [[nodiscard]] bool is_opaque(const ContractType& type) const;
  // The cases of all its error types. Two types may use the same number, or the same name.
  [[nodiscard]] std::vector<SpecCase> errors() const;

  // A function's result as stellar-cli prints it, or as a tagged ScVal if that cannot print it.
  [[nodiscard]] Json result_json(const ContractType& type, ByteView value) const;

 private:
  std::vector<SpecFunction> functions_;
  std::vector<TypeDefinition> definitions_;
  std::string definitions_json_ = "[]";  // The same, as the bridge takes them.
};

// How many bytes of a spec section are doc comments; 0 if it cannot be read.
std::uint64_t spec_doc_bytes(ByteView section);

// As Rust has it: "Vec<Address>".
std::string type_name(const ContractType& type);
// "from: Address, amount: i128".
std::string parameters_text(const SpecFunction& function);
// "transfer --from <Address> --amount <i128>".
std::string usage_of(const SpecFunction& function);
// stellar-cli takes `-` for `_` in names.
bool same_name(std::string_view declared, std::string_view typed);

}  // namespace soroprof
