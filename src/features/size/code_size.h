// A contract's bytes, and what each part of them costs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace soroprof {

struct SizeRow {
  std::string name;  // Printable.
  std::uint64_t bytes = 0;
  std::uint64_t upload = 0;    // In stroops, without the rent.
  std::uint64_t rent = 0;      // In stroops, for as long as an upload lives at first.
  std::uint64_t call_cpu = 0;  // To load and instantiate it.
};

struct CodeSize {
  SizeRow total;  // Measured on the host. Each part is priced from the settings, and rounded down.
  std::uint32_t protocol = 0;
  std::uint64_t rent_ledgers = 0;
  std::uint64_t allowed_bytes = 0;
  std::string default_settings;
  std::vector<SizeRow>
      sections;  // They sum to the total: the last is what no section accounts for.
  std::vector<SizeRow> functions;  // The bodies in the code section.
  std::vector<SizeRow> crates;     // The same, by whose source each instruction is from.
};

}  // namespace soroprof
