// A stored value that is not of the type that the code reads, as after an upgrade. No spec says
// which type a key holds, so this asks the code itself.
#include <fmt/core.h>

#include "base/byte_reader.h"
#include "base/text.h"
#include "engine/failure/failed_call.h"
#include "engine/host/call_summary.h"
#include "engine/host/keys.h"
#include "engine/wasm/module.h"
#include "stellar/describe.h"
#include "stellar/misfit.h"

namespace soroprof {
namespace {

// Empty unless the module starts with all those bytes in one of its data segments.
ByteView static_data(const wasm::Module& module, std::uint64_t position, std::uint64_t size) {
  for (const auto& [start, contents] : module.data) {
    if (start && position >= *start && position + size <= *start + contents.size())
      return ByteView(contents).substr(position - *start, size);
  }
  return {};
}

// The names that the guest passes to the host to unpack a struct. Each is a pointer and a length.
std::vector<std::string> field_names(const FailedCall& call, std::uint64_t position,
                                     std::uint64_t count) {
  const Invocation& invocation = call.input.invocation;
  const wasm::Module module = wasm::decode(xdr::wasm_of(
      invocation.entry_at(xdr::code_key(executable_at(invocation, call.contract()).wasm_hash))));
  const auto number_at = [&](std::uint64_t place) {
    const ByteView bytes = static_data(module, place, 4);
    return ByteReader(Bytes(bytes.rbegin(), bytes.rend())).big_endian32();
  };
  std::vector<std::string> names;
  for (; names.size() < count; position += 8)
    names.emplace_back(static_data(module, number_at(position), number_at(position + 4)));
  return names;
}

// The host refused to unpack a struct or a tuple, and its arguments say what the code expects.
std::optional<Misfit> misfit_in_unpacking(const FailedCall& call, const Value& stored,
                                          const std::string& name) {
  const std::vector<Word>& arguments = call.values().frame().last_arguments;
  const auto unpacked = call.values().value(arguments.at(0));
  const std::uint64_t count = arguments.back() >> 32;
  return find_in_parts(stored, name, [&](const Value& part, const std::string& path) {
    if (part != unpacked) return std::optional<Misfit>();
    if (part.is(ValueKind::vec))
      return std::optional(
          Misfit{path, fmt::format("has {}, and the code reads {}",
                                   counted(part.items.size(), "item", "items"), count)});
    const std::string difference =
        difference_in_fields(part, field_names(call, arguments.at(1) >> 32, count));
    return difference.empty() ? std::nullopt : std::optional(Misfit{path, difference});
  });
}

// One value of each other kind that a contract can store, as like `value` as it can be.
std::vector<Value> of_other_kinds(const Value& value, const Address& address) {
  const Bytes text = value.is(ValueKind::symbol) ? value.bytes : "a";
  std::vector<Value> others{Value::of_bool(true),      {ValueKind::bytes, Bytes(32, '\1')},
                            {ValueKind::string, text}, {ValueKind::symbol, text},
                            {ValueKind::vec},          {ValueKind::map},
                            Value::of_address(address)};
  const std::string digits = is_number(value.kind) ? value.digits() : "1";
  const bool fits_all = digits.size() < 10 && !digits.starts_with('-');
  for (auto kind = index_of(ValueKind::u32); kind <= index_of(ValueKind::i256); ++kind)
    others.push_back(Value::of_number(static_cast<ValueKind>(kind), fits_all ? digits : "1"));
  std::erase_if(others, [&](const Value& other) { return other.kind == value.kind; });
  return others;
}

std::size_t host_calls_in(const Recording& recording) {
  std::size_t calls = 0;
  for (LogReader log(recording.log); log.current().kind != StepKind::finish; log.advance())
    calls += log.current().kind == StepKind::call ? 1U : 0U;
  return calls;
}

// A guest checks a value's kind by itself, and panics with no message. So each part of the value is
// given each other kind in turn. If just one lets the call get further, the code reads that kind.
class KindTrials {
 public:
  KindTrials(const FailedCall& call, const StorageKey& key)
      : call_(call), key_(key), changed_(call.input.invocation) {
    constexpr std::uint64_t most_runs = 250;
    constexpr std::uint64_t most_instructions = 8'000'000'000;
    runs_left_ = std::min(most_runs, most_instructions / (call.profile.run.cost.cpu + 1));
    changed_.declared.instructions = changed_.settings.cpu_limit();
  }

  std::optional<Misfit> find(Value stored, const std::string& name) {
    return find_in_parts(stored, name, [&](Value& part, const std::string& path) {
      const std::vector<ValueKind> kinds = kinds_that_get_further(stored, part);
      if (kinds.size() != 1) return std::optional<Misfit>();
      return std::optional(
          Misfit{path, fmt::format("is {}, and the code reads {}", value_with_kind(part),
                                   with_article(kind_name(kinds[0])))});
    });
  }

 private:
  // `part` is within `stored`, and is left as it was.
  std::vector<ValueKind> kinds_that_get_further(const Value& stored, Value& part) {
    std::vector<Value> others = of_other_kinds(part, Address::of(key_.contract));
    std::vector<ValueKind> kinds;
    // Void is an Option's None, and to unwrap that is no fault of its type.
    if (part.is(ValueKind::unit) || others.size() > runs_left_) return kinds;
    runs_left_ -= others.size();
    for (Value& other : others) {
      std::swap(part, other);
      if (gets_further(stored)) kinds.push_back(part.kind);
      std::swap(part, other);
    }
    return kinds;
  }

  bool gets_further(const Value& stored) {
    const bool is_in_instance = key_.kind == KeyKind::instance_value;
    const StorageKey holder = is_in_instance ? StorageKey::instance_of(key_.contract) : key_;
    const auto entry = std::ranges::find_if(changed_.footprint, [&](const LedgerEntry& each) {
      return each.exists() && storage_key_of(each.key) == holder;
    });
    if (entry == changed_.footprint.end()) return false;
    auto data = xdr::decode<xdr::DataEntry>(entry->entry);
    if (is_in_instance) {
      data.value.set(xdr::decode<Value>(key_.id), stored);
    } else {
      data.value = stored;
    }
    entry->entry = xdr::encode(data);
    const Recording run = record(changed_);
    return run.outcome.succeeded() || host_calls_in(run) > calls_ ||
           run.outcome.error->type == ErrorType::contract;
  }

  const FailedCall& call_;
  const StorageKey& key_;
  Invocation changed_;
  std::size_t calls_ = host_calls_in(call_.values().recording);
  std::uint64_t runs_left_ = 0;
};

}  // namespace

std::optional<Cause> stored_value_cause(const FailedCall& call) {
  const OpenFrame* frame = call.frame();
  if (frame == nullptr || !frame->last_read) return std::nullopt;
  const bool failed_to_unpack =
      frame->open_calls > 0 && frame->last_call.find("_unpack_") != std::string_view::npos;
  const bool may_be_of_kind = call.has_panicked() && call.may_experiment() &&
                              (frame->last_call == "get_contract_data" || frame->was_decoding());
  if (!failed_to_unpack && !may_be_of_kind) return std::nullopt;
  const CallValues& values = call.values();
  const StorageRead& read = values.frame().last_read.value();
  const StorageKey key{read.kind, call.contract(), Bytes(values.log.value(read.key))};
  const auto stored = values.value(read.value);
  if (!stored) return std::nullopt;
  const std::string name = describe_value(key.id);
  const auto misfit = failed_to_unpack ? misfit_in_unpacking(call, *stored, name)
                                       : KindTrials(call, key).find(*stored, name);
  if (!misfit) return std::nullopt;
  return Cause{.kind = CauseKind::stored_value,
               .message = fmt::format("The value in {} is of another type: {} {}.", call.title(key),
                                      misfit->path, misfit->problem),
               .remedy =
                   "Read it as the type that it was written with, and convert it. Then store the "
                   "new type under a new key, or migrate every such entry when you upgrade.",
               .details = {fmt::format("It holds {}.", describe_value(*stored))},
               .contract = key.contract,
               .key = describe_key(key),
               .path = misfit->path};
}

}  // namespace soroprof
