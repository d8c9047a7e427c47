#include "analysis/growth/invention.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "base/byte_reader.h"
#include "base/lists.h"
#include "base/text.h"

namespace soroprof {
namespace {

constexpr std::uint64_t one_unit = 10'000'000;
constexpr std::uint64_t seconds_per_day = ledgers_per_day * seconds_per_ledger;
constexpr const char* token_words =
    "token asset usdc xlm currency collateral coin sac underlying stable";
constexpr const char* admin_words =
    "admin owner manager operator governor authority minter oracle controller governance pauser";

class Inventor {
 public:
  Inventor(const ContractSpec& spec, const SpecFunction& function, const Cast& cast,
           std::uint64_t seed, unsigned attempt)
      : spec_(spec),
        function_(function),
        cast_(cast),
        attempt_(attempt),
        is_set_up_(initializes(function.name)),
        random_(ByteReader(sha256(big_endian64(seed) + function.name + big_endian32(attempt)))
                    .big_endian32()) {}

  InventedCall call() && {
    Json args = fields(function_.parameters, 0);
    return {std::move(args), people_.empty() || is_set_up_ ? cast_.admin : people_.front()};
  }

 private:
  // The first two attempts never stray.
  bool strays(unsigned percent = 35) { return attempt_ > 1 && random_() % 100 < percent; }
  template <typename Item>
  Item any_of(const std::vector<Item>& items) {
    return items[random_() % items.size()];
  }

  Json fields(const std::vector<Parameter>& declared, int depth) {
    Json made = Json::object();
    for (const auto& [name, type] : declared) made[name] = value(type, name, depth);
    return made;
  }

  Json values(const std::vector<ContractType>& types, const std::string& name, int depth) {
    return mapped(types, [&](const ContractType& type) { return value(type, name, depth); });
  }

  Json value(const ContractType& type, const std::string& name, int depth) {
    // A type may hold itself.
    constexpr int deepest = 8;
    constexpr std::size_t most_parts = 2000;
    if (depth > deepest || ++parts_ > most_parts) return "null";
    if (spec_.is_opaque(type)) return {{"u32", 1}};
    if (auto earlier = known(type.kind, name)) return std::move(*earlier);
    if (is_number(type.kind)) return number(type.kind, name);
    switch (type.kind) {
      case ValueKind::boolean: return has_word(name, "pause froz freez block lock") == strays();
      case ValueKind::address:
      case ValueKind::muxed_address: return address(name);
      case ValueKind::string:
      case ValueKind::symbol: return text(type.kind, name);
      case ValueKind::bytes:
      case ValueKind::bytes_n: return bytes(type, name);
      case ValueKind::option:
        return (attempt_ == 1) != strays(50) ? value(type.parts[0], name, depth + 1) : Json("null");
      case ValueKind::vec:
      case ValueKind::map: return collection(type, name, depth + 1);
      case ValueKind::tuple: return values(type.parts, name, depth + 1);
      case ValueKind::defined: return defined(*spec_.definition(type.name), name, depth + 1);
      case ValueKind::unit: return "null";
      default: return {{"u32", 1}};
    }
  }

  // What an earlier call gave to a parameter of that name. A person is chosen by role instead.
  std::optional<Json> known(ValueKind kind, const std::string& name) {
    if (kind == ValueKind::vec || kind == ValueKind::map || (is_number(kind) && width_of(kind) > 8))
      return std::nullopt;
    if (has_word(name, "id_ index idx") && !strays()) {
      // What a call returned may name what it made.
      const auto made = std::find_if(cast_.results.rbegin(), cast_.results.rend(),
                                     [&](const Slot& it) { return it.kind == kind; });
      if (made != cast_.results.rend() && attempt_ % 3 != 2)
        return std::make_optional<Json>(made->written);
    }
    if (!cast_.known.empty() && strays(20)) {
      if (const Slot other = any_of(cast_.known); other.kind == kind)
        return std::make_optional<Json>(other.written);
    }
    const auto found =
        std::find_if(cast_.known.rbegin(), cast_.known.rend(),
                     [&](const Slot& slot) { return slot.kind == kind && slot.name == name; });
    if (found == cast_.known.rend() || !used_names_.insert(name).second || strays(50))
      return std::nullopt;
    const bool is_person =
        found->written == cast_.admin ||
        std::ranges::count(cast_.users, found->written,
                           [](const std::string& user) { return Json(user); }) > 0;
    return is_person && attempt_ != 0 ? std::nullopt : std::make_optional<Json>(found->written);
  }

  std::string address(const std::string& name) {
    const bool is_token = has_word(name, token_words) && !has_word(name, admin_words);
    if (!cast_.tokens.empty() && is_token != strays(10))
      return cast_.tokens[(tokens_++ + (strays(15) ? 1 : 0)) % cast_.tokens.size()];
    const bool is_admin = has_word(name, admin_words) && (is_set_up_ || !has_word(name, "owner"));
    const std::size_t users =
        people_.size() - static_cast<std::size_t>(std::ranges::count(people_, cast_.admin));
    std::string person = cast_.users[users % cast_.users.size()];
    if (is_admin || (people_.empty() && (is_set_up_ || attempt_ % 2 == 1))) person = cast_.admin;
    if (strays(15))
      person = any_of<std::string>({cast_.admin, cast_.users.front(), cast_.users.back()});
    return people_.emplace_back(person);
  }

  [[nodiscard]] std::uint64_t moment(ValueKind kind, const std::string& name) const {
    const bool is_ledger = width_of(kind) == 4 || has_word(name, "ledger");
    const std::uint64_t now = is_ledger ? cast_.ledger.sequence : cast_.ledger.close_time;
    if (has_word(name, "start begin timestamp created") && attempt_ % 3 != 2) return now;
    const std::uint64_t days = has_word(name, "start begin cliff") ? 1 : 30;
    return now + (days * (is_ledger ? ledgers_per_day : seconds_per_day));
  }

  Json number(ValueKind kind, const std::string& name) {
    const bool is_wide = width_of(kind) > 8;
    const auto has = [&](const char* words) { return has_word(name, words); };
    if (has("decimal precision")) return 7;
    if (has("id_ index idx nonce offset page") && !strays(20)) return attempt_ / 2 % 2;
    if (strays()) {
      return is_wide ? any_of<std::uint64_t>(
                           {0, 1, 100, 1000, 10'000, one_unit, 100 * one_unit, 10'000 * one_unit})
                     : any_of<std::uint64_t>({0, 1, 2, 3, 5, 10, 50, 100,
                                              has("limit count size num") ? 20U : 10'000U});
    }
    return likeliest_number(kind, name);
  }

  [[nodiscard]] std::uint64_t likeliest_number(ValueKind kind, const std::string& name) const {
    const bool is_wide = width_of(kind) > 8;
    const auto has = [&](const char* words) { return has_word(name, words); };
    if (has("duration period interval delay window seconds cooldown resolution ttl"))
      return width_of(kind) == 4 ? ledgers_per_day : seconds_per_day;
    if (!is_wide &&
        (kind == ValueKind::timepoint || has("deadline expir until end_ time_ timestamp date "
                                             "maturity unlock start begin cliff ledger")))
      return moment(kind, name);
    if (has("min_ minimum threshold quorum")) return 1;
    if (has("fee bps rate percent ratio basis")) return 10;
    if (has("max cap_ capacity supply total") && (is_wide || is_set_up_))
      return is_wide ? 1'000'000 * one_unit : 1000;
    if (is_wide) return (has_word(function_.name, "mint fund approve") ? 1000 : 1) * one_unit;
    return width_of(kind) == 8 && has("amount price value") ? one_unit : 1;
  }

  Json text(ValueKind kind, const std::string& name) {
    if (has_word(name, "symbol ticker code")) return "TKN";
    if (kind == ValueKind::string && has_word(name, "uri url")) return "https://example.com/1";
    return attempt_ > 1 && strays(50) ? fmt::format("sample{}", attempt_) : "sample";
  }

  Json bytes(const ContractType& type, const std::string& name) {
    const std::size_t size = type.is(ValueKind::bytes_n) ? type.length : hash_size;
    if (size == hash_size && has_word(name, "wasm") && !cast_.wasm_hash.empty())
      return cast_.wasm_hash;
    constexpr std::size_t longest = 4096;
    return to_hex(Bytes(std::min(size, longest), static_cast<char>(1 + parts_ + (attempt_ / 2))));
  }

  // Lists that go together must be of one length, so all of a call's are.
  Json collection(const ContractType& type, const std::string& name, int depth) {
    constexpr std::array<std::size_t, 6> lengths{1, 1, 2, 0, 3, 1};
    Json made = type.is(ValueKind::vec) ? Json::array() : Json::object();
    for (std::size_t i = 0; i < lengths.at(attempt_ % lengths.size()); ++i) {
      const Json item = value(type.parts[0], name, depth);
      if (made.is_array()) {
        made.push_back(item);
      } else {
        made[item.is_string() ? string_of(item) : to_text(item)] =
            value(type.parts[1], name, depth);
      }
    }
    return made;
  }

  Json defined(const TypeDefinition& definition, const std::string& name, int depth) {
    if (definition.kind == DefinitionKind::structure) return fields(definition.fields, depth);
    if (definition.kind == DefinitionKind::tuple)
      return values(mapped(definition.fields, &Parameter::type), name, depth);
    if (definition.cases.empty()) return "null";
    const SpecCase chosen = strays(50) ? any_of(definition.cases) : definition.cases.front();
    if (definition.kind == DefinitionKind::numbers) return chosen.number;
    if (chosen.types.empty()) return chosen.name;
    const Json held = values(chosen.types, name, depth);
    Json made = Json::object();
    made[chosen.name] = held.size() == 1 ? held[0] : held;
    return made;
  }

  const ContractSpec& spec_;
  const SpecFunction& function_;
  const Cast& cast_;
  unsigned attempt_;
  bool is_set_up_;
  std::mt19937_64 random_;
  std::vector<std::string> people_;  // Those that it has named so far.
  std::size_t tokens_ = 0;
  std::size_t parts_ = 0;
  std::set<std::string> used_names_;
};

}  // namespace

InventedCall invent_call(const ContractSpec& spec, const SpecFunction& function, const Cast& cast,
                         std::uint64_t seed, unsigned attempt) {
  return Inventor(spec, function, cast, seed, attempt).call();
}

}  // namespace soroprof
