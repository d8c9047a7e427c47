#include "ledger/sandbox/signing.h"

#include <algorithm>

#include "base/memo.h"
#include "engine/host/auth_stand_in.h"
#include "engine/wasm/module.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

// How long a wallet usually lets a signature live, in ledgers.
constexpr std::uint32_t signature_lifetime = 100;

const char* how_auth_passed(const StandIns& stand_ins) {
  return stand_ins.missing_check_auth == MissingCheckAuth::stand_in ? "is mocked" : "was skipped";
}

void stand_in_for_unknown_contract(const std::string& address, const LocalLedger& ledger,
                                   StandIns& stand_ins) {
  const std::uint32_t protocol = ledger.info.protocol;
  const std::uint32_t live_until = ledger.info.sequence + ledger.lifetime - 1;
  thread_local Memo<std::array<LedgerEntry, 2>> known(small_memo_bytes / 16);
  const auto& entries = known.get(address + big_endian32(protocol), [&] {
    const Bytes wasm = accepting_wasm(protocol);
    const Bytes instance = xdr::encode(instance_data(address, sha256(wasm)));
    LedgerEntry code =
        LedgerEntry::at_rest(xdr::code_key(sha256(wasm)), make_code_entry(protocol, wasm));
    code.auth_stands_in = true;
    return std::array{code, LedgerEntry::at_rest(xdr::key_of(instance), instance)};
  });
  for (const LedgerEntry& entry : entries)
    (stand_ins.entries[entry.key] = entry).live_until = live_until;
}

// Returns false for a contract that cannot check a signature.
bool stand_in_for_contract(const std::string& address, LocalLedger& ledger, StandIns& stand_ins) {
  const Executable executable = ledger.executable_at(address);
  const Bytes code_key = xdr::code_key(executable.wasm_hash);
  const bool names_wasm = !executable.wasm_hash.empty();
  // The SDK's tests register a native contract as the empty Wasm.
  LedgerEntry code =
      names_wasm && executable.wasm_hash != sha256("") ? ledger.find(code_key) : LedgerEntry();
  const bool is_asset =
      !names_wasm && !executable.follows_tag && ledger.find(executable.holder_key).exists();
  const bool lacks_check =
      is_asset ||
      (code.exists() && !wasm::decode(xdr::wasm_of(code.entry)).exported(check_auth_name));
  if (lacks_check && stand_ins.missing_check_auth == MissingCheckAuth::refuse) {
    stand_ins.notes[address] = diagnostic(note::no_check_auth, address);
    return false;
  }
  stand_ins.notes[address] =
      diagnostic(note::contract_auth_stand_in, how_auth_passed(stand_ins), address);
  if (code.exists()) {
    code.auth_stands_in = true;
    stand_ins.entries[code_key] = std::move(code);
  } else {
    stand_in_for_unknown_contract(address, ledger, stand_ins);
  }
  return true;
}

SigningKey add_stand_in_signer(const std::string& address, LocalLedger& ledger) {
  constexpr std::uint32_t full_weight = 255;
  SigningKey key = key_for("stand-in signer");
  ledger.ensure_account(address);
  auto account = xdr::decode<xdr::AccountEntry>(ledger.find(xdr::account_key(address)).entry);
  const xdr::AccountSigner signer{Address::of_public_key(key.public_key()).id, full_weight};
  if (std::ranges::count(account.signers, signer) == 0) {
    if (!account.signers.empty()) account.signers.pop_back();  // So that the entry keeps its size.
    account.signers.push_back(signer);
    ledger.put_entry(xdr::encode(account));
  }
  return key;
}

Value signature_of(const SigningKey& key, ByteView payload) {
  return Value::of_vec({Value::of_struct({{"public_key", Value::of_bytes(key.public_key())},
                                          {"signature", Value::of_bytes(key.sign(payload))}})});
}

}  // namespace

std::optional<Bytes> sign_auth(ByteView entry, LocalLedger& ledger, StandIns& stand_ins) {
  auto auth = xdr::decode<xdr::AuthEntry>(entry);
  if (auth.credentials != xdr::Credentials::address) return Bytes(entry);
  const std::string address = auth.signer.text();
  auth.expiration_ledger = ledger.info.sequence + signature_lifetime;
  const Bytes payload = auth.payload(ledger.info.network_id);
  if (const auto wallet = ledger.wallet_signers.find(address);
      wallet != ledger.wallet_signers.end()) {
    auth.signature = xdr::decode<Value>(wallet->second(payload, auth.root.functions().size()));
  } else if (auth.signer.kind == AddressKind::contract) {
    if (!stand_in_for_contract(address, ledger, stand_ins)) return std::nullopt;
  } else {
    const SigningKey* own = ledger.signing_key(address);
    if (own == nullptr) {
      stand_ins.notes[address] =
          diagnostic(note::account_auth_stand_in, how_auth_passed(stand_ins), address);
    }
    auth.signature =
        signature_of(own != nullptr ? *own : add_stand_in_signer(address, ledger), payload);
  }
  return xdr::encode(auth);
}

}  // namespace soroprof
