#include "ledger/view/default_settings.h"

#include <array>

#include "base/lists.h"
#include "base/text.h"
#include "ledger/view/networks.h"

namespace soroprof {
namespace {

// CPU and memory in June 2026, by cost type, up to the last of protocol 26.
constexpr std::pair<Price, Price> prices[] = {
    {{4, 0}, {0, 0}},                          // WasmInsnExec
    {{434, 16}, {16, 128}},                    // MemAlloc
    {{42, 16}, {0, 0}},                        // MemCpy
    {{44, 16}, {0, 0}},                        // MemCmp
    {{295, 0}, {0, 0}},                        // DispatchHostFunction
    {{60, 0}, {0, 0}},                         // VisitObject
    {{221, 26}, {242, 384}},                   // ValSer
    {{331, 4369}, {0, 384}},                   // ValDeser
    {{3636, 7013}, {0, 0}},                    // ComputeSha256Hash
    {{40256, 0}, {0, 0}},                      // ComputeEd25519PubKey
    {{377551, 4059}, {0, 0}},                  // VerifyEd25519Sig
    {{417482, 45712}, {132773, 4903}},         // VmInstantiation
    {{41142, 634}, {69472, 1217}},             // VmCachedInstantiation
    {{1945, 0}, {14, 0}},                      // InvokeVmFunction
    {{6481, 5943}, {0, 0}},                    // ComputeKeccak256Hash
    {{711, 0}, {0, 0}},                        // DecodeEcdsaCurve256Sig
    {{2314804, 0}, {181, 0}},                  // RecoverEcdsaSecp256k1Key
    {{4176, 0}, {99, 0}},                      // Int256AddSub
    {{4716, 0}, {99, 0}},                      // Int256Mul
    {{4680, 0}, {99, 0}},                      // Int256Div
    {{4256, 0}, {99, 0}},                      // Int256Pow
    {{884, 0}, {99, 0}},                       // Int256Shift
    {{1059, 502}, {0, 0}},                     // ChaCha20DrawBytes
    {{73077, 25410}, {17564, 6457}},           // ParseWasmInstructions
    {{0, 540752}, {0, 47464}},                 // ParseWasmFunctions
    {{0, 176363}, {0, 13420}},                 // ParseWasmGlobals
    {{0, 29989}, {0, 6285}},                   // ParseWasmTableEntries
    {{0, 1061449}, {0, 64670}},                // ParseWasmTypes
    {{0, 237336}, {0, 29074}},                 // ParseWasmDataSegments
    {{0, 328476}, {0, 48095}},                 // ParseWasmElemSegments
    {{0, 701845}, {0, 103229}},                // ParseWasmImports
    {{0, 429383}, {0, 36394}},                 // ParseWasmExports
    {{0, 28}, {0, 257}},                       // ParseWasmDataSegmentBytes
    {{43030, 0}, {70704, 0}},                  // InstantiateWasmInstructions
    {{0, 7556}, {0, 14613}},                   // InstantiateWasmFunctions
    {{0, 10711}, {0, 6833}},                   // InstantiateWasmGlobals
    {{0, 3300}, {0, 1025}},                    // InstantiateWasmTableEntries
    {{0, 0}, {0, 0}},                          // InstantiateWasmTypes
    {{0, 23038}, {0, 129632}},                 // InstantiateWasmDataSegments
    {{0, 42488}, {0, 13665}},                  // InstantiateWasmElemSegments
    {{0, 828974}, {0, 97637}},                 // InstantiateWasmImports
    {{0, 297100}, {0, 9176}},                  // InstantiateWasmExports
    {{0, 14}, {0, 126}},                       // InstantiateWasmDataSegmentBytes
    {{1882, 0}, {0, 0}},                       // Sec1DecodePointUncompressed
    {{3000906, 0}, {0, 0}},                    // VerifyEcdsaSecp256r1Sig
    {{661, 0}, {0, 0}},                        // Bls12381EncodeFp
    {{985, 0}, {0, 0}},                        // Bls12381DecodeFp
    {{1934, 0}, {0, 0}},                       // Bls12381G1CheckPointOnCurve
    {{730510, 0}, {0, 0}},                     // Bls12381G1CheckPointInSubgroup
    {{5921, 0}, {0, 0}},                       // Bls12381G2CheckPointOnCurve
    {{1057822, 0}, {0, 0}},                    // Bls12381G2CheckPointInSubgroup
    {{92642, 0}, {0, 0}},                      // Bls12381G1ProjectiveToAffine
    {{100742, 0}, {0, 0}},                     // Bls12381G2ProjectiveToAffine
    {{7689, 0}, {0, 0}},                       // Bls12381G1Add
    {{2458985, 0}, {0, 0}},                    // Bls12381G1Mul
    {{2347584, 94135478}, {109494, 266603}},   // Bls12381G1Msm
    {{1020885, 0}, {2776, 0}},                 // Bls12381MapFpToG1
    {{2638451, 6803}, {5896, 0}},              // Bls12381HashToG1
    {{25207, 0}, {0, 0}},                      // Bls12381G2Add
    {{7873219, 0}, {0, 0}},                    // Bls12381G2Mul
    {{7663880, 298580871}, {219654, 266603}},  // Bls12381G2Msm
    {{1856539, 0}, {1672, 0}},                 // Bls12381MapFp2ToG2
    {{6315452, 7232}, {3960, 0}},              // Bls12381HashToG2
    {{10558948, 632860943}, {2204, 9340474}},  // Bls12381Pairing
    {{1994, 0}, {0, 0}},                       // Bls12381FrFromU256
    {{1155, 0}, {248, 0}},                     // Bls12381FrToU256
    {{74, 0}, {0, 0}},                         // Bls12381FrAddSub
    {{332, 0}, {0, 0}},                        // Bls12381FrMul
    {{691, 74558}, {0, 128}},                  // Bls12381FrPow
    {{35421, 0}, {0, 0}},                      // Bls12381FrInv
    {{344, 0}, {0, 0}},                        // Bn254EncodeFp
    {{476, 0}, {0, 0}},                        // Bn254DecodeFp
    {{904, 0}, {0, 0}},                        // Bn254G1CheckPointOnCurve
    {{2811, 0}, {0, 0}},                       // Bn254G2CheckPointOnCurve
    {{1706052, 0}, {0, 0}},                    // Bn254G2CheckPointInSubgroup
    {{61, 0}, {0, 0}},                         // Bn254G1ProjectiveToAffine
    {{3623, 0}, {0, 0}},                       // Bn254G1Add
    {{1150435, 0}, {0, 0}},                    // Bn254G1Mul
    {{5263916, 392472814}, {1821, 6232546}},   // Bn254Pairing
    {{2052, 0}, {0, 0}},                       // Bn254FrFromU256
    {{1133, 0}, {312, 0}},                     // Bn254FrToU256
    {{74, 0}, {0, 0}},                         // Bn254FrAddSub
    {{332, 0}, {0, 0}},                        // Bn254FrMul
    {{755, 68930}, {0, 0}},                    // Bn254FrPow
    {{33151, 0}, {0, 0}},                      // Bn254FrInv
    {{1185193, 41568084}, {73061, 229779}},    // Bn254G1Msm
};

Settings mainnet_in_june() {
  Settings settings{
      .max_instructions = 400'000'000,
      .max_memory = 41'943'040,
      .max_footprint_entries = 400,
      .max_disk_read_entries = 200,
      .max_disk_read_bytes = 200'000,
      .max_write_entries = 200,
      .max_write_bytes = 132'096,
      .max_event_bytes = 16'384,
      .max_transaction_bytes = 132'096,
      .max_key_bytes = 250,
      .max_entry_bytes = 65'536,
      .max_code_bytes = 131'072,
      .max_ttl = 3'110'400,
      .min_temporary_ttl = 17'280,
      .min_persistent_ttl = 2'073'600,
      .fee_per_10k_instructions = 7,
      .fee_per_disk_read_entry = 1563,
      .fee_per_write_entry = 2500,
      .fee_per_disk_read_kb = 447,
      .fee_per_write_kb = 875,
      .fee_per_historical_kb = 4059,
      .fee_per_event_kb = 5000,
      .fee_per_transaction_kb = 406,
      .rent_state_target_bytes = 3'000'000'000,
      .rent_low = -17'000,
      .rent_high = 10'000,
      .rent_growth_factor = 5000,
      .persistent_rent_denominator = 1215,
      .temporary_rent_denominator = 2430,
  };
  settings.cpu_prices = mapped(prices, [](const auto& both) { return both.first; });
  settings.memory_prices = mapped(prices, [](const auto& both) { return both.second; });
  return settings;
}

Settings mainnet_in_february() {
  Settings settings = mainnet_in_june();
  settings.max_footprint_entries = 200;
  std::vector<Price>& cpu = settings.cpu_prices.edit();
  std::vector<Price>& memory = settings.memory_prices.edit();
  const auto set = [&](std::size_t type, Price of_cpu, Price of_memory) {
    cpu[type] = of_cpu;
    memory[type] = of_memory;
  };
  set(55, {2426722, 96397671}, {109494, 354667});   // Bls12381G1Msm
  set(56, {1541554, 0}, {5552, 0});                 // Bls12381MapFpToG1
  set(57, {3211191, 6713}, {9424, 0});              // Bls12381HashToG1
  set(60, {8035968, 309667335}, {219654, 354667});  // Bls12381G2Msm
  set(61, {2420202, 0}, {3344, 0});                 // Bls12381MapFp2ToG2
  set(62, {7050564, 6797}, {6816, 0});              // Bls12381HashToG2
  set(74, {2937755, 0}, {0, 0});                    // Bn254G2CheckPointInSubgroup
  // Bn254G1Msm came with protocol 26.
  cpu.pop_back();
  memory.pop_back();
  return settings;
}

Settings with_octobers_fees(Settings settings) {
  settings.fee_per_10k_instructions = 3;
  settings.fee_per_disk_read_entry = 781;
  settings.fee_per_write_entry = 1250;
  settings.fee_per_disk_read_kb = 223;
  settings.fee_per_write_kb = 437;
  settings.fee_per_historical_kb = 2029;
  settings.fee_per_event_kb = 2500;
  settings.fee_per_transaction_kb = 203;
  return settings;
}

Settings testnet_in_june() {
  Settings settings = mainnet_in_june();
  settings.min_temporary_ttl = 720;
  settings.min_persistent_ttl = 120'960;
  return settings;
}

Settings testnet_in_october() {
  Settings settings = with_octobers_fees(testnet_in_june());
  settings.rent_state_target_bytes = 7'000'000'000;
  std::vector<Price>& cpu = settings.cpu_prices.edit();
  cpu[9] = {44420, 0};       // ComputeEd25519PubKey
  cpu[10] = {706689, 4229};  // VerifyEd25519Sig
  cpu[18] = {5771, 0};       // Int256Mul
  cpu[20] = {10293, 0};      // Int256Pow
  cpu[21] = {2100, 0};       // Int256Shift
  cpu[54] = {3110211, 0};    // Bls12381G1Mul
  cpu[59] = {9836091, 0};    // Bls12381G2Mul
  cpu[75] = {34237, 0};      // Bn254G1ProjectiveToAffine
  cpu[77] = {1467330, 0};    // Bn254G1Mul
  return settings;
}

}  // namespace

std::span<const DefaultSettings> default_settings(std::string_view passphrase) {
  static const std::array of_mainnet{
      DefaultSettings{mainnet.name, "2026-02-25", 25, mainnet_in_february()},
      DefaultSettings{mainnet.name, "2026-06-18", 26, mainnet_in_june()},
      DefaultSettings{mainnet.name, "2026-10-26", 29, with_octobers_fees(mainnet_in_june())}};
  static const std::array of_testnet{
      DefaultSettings{testnet.name, "2026-06-18", 26, testnet_in_june()},
      DefaultSettings{testnet.name, "2026-10-26", 29, testnet_in_october()}};
  if (passphrase == testnet.passphrase) return of_testnet;
  return of_mainnet;
}

const DefaultSettings& default_settings_for(std::string_view passphrase, const LedgerInfo& ledger) {
  const std::span<const DefaultSettings> tables = default_settings(passphrase);
  const std::string time = utc_time(ledger.close_time);
  const DefaultSettings* chosen = tables.data();
  for (const DefaultSettings& table : tables) {
    if (table.protocol <= ledger.protocol || table.date <= time) chosen = &table;
  }
  return *chosen;
}

}  // namespace soroprof
