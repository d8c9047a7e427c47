// The price of keeping bytes in the ledger, and how many bytes each part of a Wasm counts as.
#pragma once

#include <map>
#include <string>

#include "engine/host/invocation.h"
#include "engine/wasm/instruction.h"

namespace soroprof {

// These use only the ledger and the settings of `prices`.

// What an entry under that key and of that size pays for so many more ledgers, without the fee for
// writing its TTL. The host rounds it up.
std::uint64_t rent_for(const Invocation& prices, const Bytes& key, std::uint64_t size,
                       std::uint64_t ledgers);

// The size on which the host would charge rent for that Wasm.
std::uint32_t rent_size_of_code(const Invocation& prices, const Bytes& wasm);

struct CodePart {
  std::uint64_t bytes = 0;
  // By what the host's cost types call it after "ParseWasm" and "InstantiateWasm".
  std::map<std::string, std::uint64_t> counts;
  std::uint64_t memory_bytes = 0;
};

// The host counts each target of a br_table as an instruction, except the default.
inline std::uint64_t weight_of(const wasm::Instruction& instruction) {
  return std::max<std::uint64_t>(instruction.targets.size(), 1);
}
std::uint64_t weight_of(const wasm::Module& module, std::uint32_t function);
CodePart part_of(const wasm::Module& module, const wasm::Section& section, std::uint32_t protocol);

// The part of a cost type's price that grows with its input.
std::uint64_t slope_of(const std::vector<Price>& prices, std::uint32_t protocol,
                       const std::string& cost_type, std::uint64_t input);

// It is paid on the part's bytes, and on the memory that it takes once parsed. It is rounded down,
// so that the parts of a module never sum to more than the whole.
std::uint64_t rent_for(const Invocation& prices, const CodePart& part, std::uint64_t ledgers);

// A module of the size that it would have with no doc comments and no debug sections. The host
// never reads the spec, so only that section's length is right.
Bytes without_docs_and_names(const wasm::Module& module);

}  // namespace soroprof
