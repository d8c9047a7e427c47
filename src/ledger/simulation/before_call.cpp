#include "ledger/simulation/before_call.h"

#include <map>

#include "ledger/simulation/account.h"
#include "ledger/simulation/signatures.h"

namespace soroprof {
namespace {

// Each operation pays it, and so does a fee bump. It has been the same on every network.
constexpr std::int64_t base_fee = 100;

class ChangedAccounts {
 public:
  explicit ChangedAccounts(FindEntry unchanged) : unchanged_(std::move(unchanged)) {}

  LedgerEntry operator()(const Bytes& key) const {
    const auto found = changed_.find(key);
    return found != changed_.end() ? found->second : unchanged_(key);
  }

  // A snapshot may lack the account.
  void edit(const std::string& address, const std::function<void(Account&)>& change) {
    LedgerEntry stored = (*this)(xdr::account_key(address));
    std::optional<Account> account = Account::in(stored);
    if (!account) return;
    change(*account);
    stored.entry = account->entry();
    changed_[stored.key] = stored;
  }

  void remove_one_time_signer(const std::string& address, ByteView hash) {
    Address sponsor;
    edit(address, [&](Account& it) { sponsor = it.remove_signer(one_time_signer(hash)); });
    if (!sponsor.empty()) edit(sponsor.text(), &Account::sponsor_one_fewer);
  }

 private:
  FindEntry unchanged_;
  std::map<Bytes, LedgerEntry> changed_;
};

}  // namespace

std::int64_t least_inclusion_fee(const std::vector<EnvelopeTerms>& terms) {
  return base_fee * std::ssize(terms);
}

std::int64_t resource_fee_taken(const Declared& declared) {
  return std::clamp<std::int64_t>(declared.resource_fee, 0, max_resource_fee);
}

LedgerView before_call(LedgerView view, const Envelope& envelope) {
  const std::vector<EnvelopeTerms> terms = terms_of(envelope);
  const std::int64_t fee = resource_fee_taken(envelope.declared) + least_inclusion_fee(terms);
  ChangedAccounts accounts(view.find);
  accounts.edit(terms.back().source, [&](Account& payer) {
    payer.balance = std::max<std::int64_t>(payer.balance, 0) - fee;
  });
  accounts.edit(terms.front().source,
                [&](Account& source) { source.use_sequence(terms.front().sequence, view.ledger); });
  accounts.remove_one_time_signer(terms.back().source, envelope.hash);
  accounts.remove_one_time_signer(terms.front().source, envelope.inner_hash);
  accounts.remove_one_time_signer(envelope.operation_source(), envelope.inner_hash);
  view.find = std::move(accounts);
  return view;
}

Payer::Payer(const CallInput& input) {
  if (input.envelope.empty()) return;
  const Envelope envelope = decode_envelope(input.envelope, input.invocation.ledger.network_id);
  key_ = xdr::account_key(terms_of(envelope).back().source);
}

LedgerEntry Payer::paying(LedgerEntry entry, std::int64_t more) const {
  std::optional<Account> account = entry.key == key_ ? Account::in(entry) : std::nullopt;
  if (!account) return entry;
  // stellar-core takes no more than the account holds.
  const std::int64_t balance = account->balance;
  account->balance =
      balance <= more ? 0 : std::min(balance, INT64_MAX + std::min<std::int64_t>(more, 0)) - more;
  entry.entry = account->entry();
  return entry;
}

Invocation Payer::paying(Invocation call, std::int64_t more) const {
  for (LedgerEntry& entry : call.footprint) entry = paying(std::move(entry), more);
  return call;
}

}  // namespace soroprof
