// A function's arguments, by name or as a command line gives them.
#pragma once

#include <span>

#include "stellar/typed_value.h"

namespace soroprof {

// `--NAME VALUE`, `--NAME=VALUE` and `--NAME-file-path FILE`, as an object by name.
Json arguments_in(const SpecFunction& function, std::span<const std::string> words);

// One ScVal for each parameter. An Option that is left out is None, and a bool false.
std::vector<Bytes> typed_arguments(const ContractSpec& spec, const SpecFunction& function,
                                   const Json& by_name, const Names& names);

// Each function with its arguments, or just the one named, with its docs and types.
std::string contract_help(const ContractSpec& spec, const std::string& function = "");

}  // namespace soroprof
