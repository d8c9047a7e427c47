// Who and what is in one Env of a test, which is all that a scenario must declare.
#pragma once

#include <span>

#include "stellar/structures.h"
#include "workload/tests/test_contracts.h"

namespace soroprof {

struct EnvContract {
  std::string address;
  CalledContract callee;
  std::optional<xdr::Asset> asset;
  Value admin;                      // Of an asset, when the first call could see it.
  Bytes wasm;                       // Empty for a mock and for an asset.
  std::vector<NativeCall> answers;  // Of a mock.
  std::vector<Bytes> constructor;   // Its arguments.
};

struct EnvCast {
  std::vector<const TestCall*> calls;
  LedgerInfo start;
  // Those that the test registered by itself, in that order. Others are made by its calls.
  std::vector<EnvContract> contracts;
  std::vector<Bytes> uploads;  // The Wasm that the test uploaded by itself.
  // The first of the calls after which the test wrote no contract's storage by itself. Empty if it
  // never did.
  std::optional<std::size_t> first_after_writes;
  // The ledger before that call, or else before the first, with all that the test adds later.
  std::map<Bytes, LedgerEntry> state;
  bool contracts_sign = false;  // A call was authorised by one of its contracts.
};

// One for each Env that has a call. `built` has each package's Wasm, and `settings` are mainnet's.
std::vector<EnvCast> casts_of(std::span<const TestCall> calls_of_test,
                              const TestContracts& contracts,
                              const std::map<std::string, Bytes>& built, const Settings& settings);

}  // namespace soroprof
