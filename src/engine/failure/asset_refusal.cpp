// Whose balance, trustline or allowance made an asset contract refuse a call. The host's messages
// have the amounts, and the call's arguments say whose they are.
#include <fmt/core.h>

#include <charconv>

#include "base/text.h"
#include "engine/failure/failed_call.h"

namespace soroprof {
namespace {

// Classic balances have 64 bits. A larger amount is left to the host's own message.
std::int64_t amount_in(const Value& value) {
  const Value* field = value.field("amount");
  const Value& number = field != nullptr ? *field : value;
  const std::string digits = is_number(number.kind) ? number.digits() : "";
  std::int64_t amount = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), amount).ec != std::errc())
    throw Malformed("it is no amount");
  return amount;
}

std::string amount_text(std::int64_t amount) {
  return amount < 0 ? signed_grouped(amount) : grouped(static_cast<std::uint64_t>(amount));
}

std::int64_t minus(std::int64_t left, std::int64_t right) {
  if (__builtin_sub_overflow(left, right, &left)) throw Malformed("it is no amount");
  return left;
}

class AssetCall {
 public:
  AssetCall(const FailedCall& call, const HostMessage& message)
      : call_(call),
        message_(message),
        function_(call_at(message, call.diagnostics)),
        asset_(call.name(message.contract)) {}

  [[nodiscard]] AssetRefusal short_balance() const {
    const std::int64_t wanted = figure(message_.values.size() - 1);
    const std::int64_t balance = message_.values.size() > 1 ? figure(0) : 0;
    return of_sender(fmt::format("{} has {} of {}", who("from"), amount_text(balance), asset_),
                     balance, wanted);
  }

  [[nodiscard]] AssetRefusal balance_out_of_range() const {
    const std::int64_t least = figure(0);
    const std::int64_t result = figure(1);
    const std::int64_t most = figure(2);
    const std::int64_t amount = amount_in(argument("amount"));
    if (result > most) {
      const std::int64_t balance = minus(result, amount);
      const std::string room = amount_text(std::max<std::int64_t>(minus(most, balance), 0));
      return {
          fmt::format("{} has {} of {}, and its limit lets it hold {}, so it can receive {}, "
                      "and the call gives it {}.",
                      who("to"), amount_text(balance), asset_, amount_text(most), room,
                      amount_text(amount)),
          fmt::format("Send no more than {}, or have it raise the limit of its trustline.", room),
          address("to")};
    }
    const std::int64_t balance = minus(result, minus(0, amount));
    std::string holding = fmt::format("{} has {} of {}", who("from"), amount_text(balance), asset_);
    if (least > 0)
      holding += fmt::format(
          " and must keep {} {}", amount_text(least),
          may_be_xlm() ? "for its reserve and any offers to sell" : "for its offers to sell");
    AssetRefusal refusal =
        of_sender(holding, std::max<std::int64_t>(minus(balance, least), 0), amount);
    // Until a transaction declares its resources, their fee is not taken from the balance.
    const auto& simulation = call_.input.simulation;
    if (may_be_xlm() && !call_.input.envelope.empty() && simulation && !simulation->as_declared)
      refusal.remedy += " If it also pays the resource fee, it must keep that too.";
    return refusal;
  }

  [[nodiscard]] AssetRefusal short_allowance() const {
    const std::string allowed = amount_text(figure(0));
    const std::string wanted = amount_text(figure(1));
    return {fmt::format("The allowance of {} that {} has given to {} is {}, and the call takes {}.",
                        asset_, who("from"), who("spender"), allowed, wanted),
            fmt::format("Take no more than {}, or first have {} call approve for {} or more. An "
                        "allowance is 0 after its last ledger.",
                        allowed, who("from"), wanted),
            address("from")};
  }

  [[nodiscard]] AssetRefusal no_trustline() const {
    const std::string holder = value(0).address().text();
    return {fmt::format("{} has no trustline to {}.", call_.name(holder), asset_),
            fmt::format("Have {} add that trustline first, as with `stellar tx new change-trust`.",
                        holder),
            holder};
  }

  [[nodiscard]] AssetRefusal no_account() const {
    const std::string holder = value(0).address().text();
    return {fmt::format("The account {} does not exist.", call_.name(holder)),
            fmt::format("Create {} first, as with `stellar tx new create-account`.", holder),
            holder};
  }

  [[nodiscard]] AssetRefusal too_little_for_new_account() const {
    const std::string least = amount_text(figure(1));
    return {fmt::format("The account {} does not exist, and {} is under the {} that makes one.",
                        who("to"), amount_text(figure(0)), least),
            fmt::format("Send at least {}, or create the account first.", least), address("to")};
  }

  // The message does not say whose balance it is, but the entries may.
  [[nodiscard]] AssetRefusal deauthorized() const {
    std::vector<std::string> holders;
    for (const char* role : {"from", "to"}) {
      if (const std::string holder = address(role); !holder.empty() && !is_authorized(holder))
        holders.push_back(holder);
    }
    if (holders.empty()) throw Malformed("the holder is not known");
    const auto name = [&](const std::string& holder) { return call_.name(holder); };
    return {fmt::format("The issuer has not authorised {} to hold {}.",
                        joined(mapped(holders, name), " or "), asset_),
            "Have the asset's admin call set_authorized for that holder first.",
            holders.size() == 1 ? holders[0] : ""};
  }

 private:
  // A pasted log may have been cut or edited.
  [[nodiscard]] const Value& value(std::size_t index) const {
    if (index >= message_.values.size()) throw Malformed("the message lacks a value");
    return message_.values[index];
  }
  [[nodiscard]] std::int64_t figure(std::size_t index) const { return amount_in(value(index)); }

  // It is void if the call is not known, or has no such parameter.
  [[nodiscard]] Value argument(std::string_view parameter) const {
    static const ContractSpec spec("");
    const SpecFunction* declared = function_ ? spec.find(function_->name) : nullptr;
    if (declared == nullptr || declared->parameters.size() != function_->arguments.size())
      return {};
    const auto found = std::ranges::find(declared->parameters, parameter, &Parameter::name);
    if (found == declared->parameters.end()) return {};
    return function_->arguments[static_cast<std::size_t>(found - declared->parameters.begin())];
  }

  [[nodiscard]] std::string address(std::string_view parameter) const {
    const Value given = argument(parameter);
    return given.is(ValueKind::address) ? given.address().text() : "";
  }

  [[nodiscard]] std::string who(std::string_view parameter) const {
    const std::string holder = address(parameter);
    return holder.empty() ? fmt::format("`{}`", parameter) : call_.name(holder);
  }

  [[nodiscard]] bool is_contract_of(const xdr::Asset& asset) const {
    const Bytes& network = call_.input.invocation.ledger.network_id;
    return xdr::ContractOrigin{.asset = asset}.address_on(network).text() == message_.contract;
  }

  [[nodiscard]] bool may_be_xlm() const {
    return call_.input.invocation.ledger.network_id.empty() || is_contract_of({});
  }

  // It is false unless an entry shows that it is.
  [[nodiscard]] bool is_authorized(const std::string& holder) const {
    const Value owner = Value::of_address(Address::of(holder));
    const Bytes balance =
        xdr::encode(xdr::LedgerKey{.owner = Address::of(message_.contract),
                                   .key = Value::of_vec({Value::of_symbol("Balance"), owner})});
    return std::ranges::any_of(call_.input.invocation.footprint, [&](const LedgerEntry& entry) {
      if (!entry.exists()) return false;
      if (entry.key == balance) {
        const Value stored = xdr::decode<xdr::DataEntry>(entry.entry).value;
        const Value* flag = stored.field("authorized");
        return flag != nullptr && *flag == Value::of_bool(true);
      }
      if (xdr::key_type(entry.key) != xdr::EntryType::trustline) return false;
      const auto line = xdr::decode<xdr::TrustlineEntry>(entry.entry);
      return line.holder == owner.address() && is_contract_of(line.asset) && (line.flags & 1U) != 0;
    });
  }

  [[nodiscard]] AssetRefusal of_sender(const std::string& holding, std::int64_t spendable,
                                       std::int64_t wanted) const {
    const std::string top_up =
        fmt::format("{} {} more", who("from"), amount_text(minus(wanted, spendable)));
    return {fmt::format("{}, so it can send {}, and the call takes {}.", holding,
                        amount_text(spendable), amount_text(wanted)),
            spendable == 0 ? fmt::format("First give {}.", top_up)
                           : fmt::format("Send no more than {}, or first give {}.",
                                         amount_text(spendable), top_up),
            address("from")};
  }

  const FailedCall& call_;
  const HostMessage& message_;
  std::optional<xdr::Function> function_;
  std::string asset_;
};

struct AssetMessage {
  const char* words;
  const char* remedy;  // For when the figures or the holders are not known.
  AssetRefusal (AssetCall::*explain)() const = nullptr;
};

constexpr const char* send_less = "Send less, or first give the sender more of the asset.";

// These are the words of the host's stellar_asset_contract, which no other contract can give.
constexpr AssetMessage asset_messages[] = {
    {"not sufficient to spend", send_less, &AssetCall::short_balance},
    {"not within the allowed range",
     "Send less: the figures are the least balance, the one that would result, and the most.",
     &AssetCall::balance_out_of_range},
    {"not enough allowance", "First have the holder call approve for the whole amount.",
     &AssetCall::short_allowance},
    {"trustline entry is missing", "Have the account add a trustline to the asset first.",
     &AssetCall::no_trustline},
    {"account entry is missing", "Create the account first.", &AssetCall::no_account},
    {"minimum balance for new account", "Send at least two base reserves.",
     &AssetCall::too_little_for_new_account},
    {"balance is deauthorized", "Have the asset's admin call set_authorized for the holder first.",
     &AssetCall::deauthorized},
    {"live_until is greater", "Approve it until a ledger no later than the second of those."},
    {"live_until must be", "Approve it until a later ledger: the second of those is the present."},
    {"negative amount is not allowed", "Give an amount of 0 or more."},
    {"too large for an i64", "Send less: an account can hold no more than 2^63 - 1 of an asset."},
    {"balance overflow", "Send less: the holder's balance cannot grow by so much."},
    {"AUTH_REVOCABLE", "Have the issuer set that flag on its account first."},
    {"clawbackable",
     "Only a balance that was made after the issuer enabled clawback can be taken."},
    {"no balance to clawback", "Give a holder that has some of the asset."},
    {"native asset", "XLM has no issuer, admin or trustlines, so leave that call out for it."},
    {"issuer", "Give another holder: an issuer has no balance of its own asset."},
    {"number of sub-entries", "Have the account remove a trustline, an offer or a signer first."},
    {"insufficient reserve", "First give the account another base reserve of XLM."}};

}  // namespace

std::optional<AssetRefusal> asset_refusal(const FailedCall& call) {
  if (call.messages.fatal.empty()) return std::nullopt;
  const HostMessage& message = call.messages.fatal.front();
  const auto* known = std::ranges::find_if(
      asset_messages, [&](const AssetMessage& it) { return message.says(it.words); });
  if (known == std::end(asset_messages) || message.error != call.error) return std::nullopt;
  AssetRefusal plain{.remedy = known->remedy};
  try {
    return known->explain == nullptr ? plain : (AssetCall(call, message).*known->explain)();
  } catch (const Malformed&) {
    return plain;
  }
}

}  // namespace soroprof
