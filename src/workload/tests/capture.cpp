#include "workload/tests/capture.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/byte_reader.h"
#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

// The first field of a record says what the others are.
using Record = std::vector<ByteView>;

// Each test uploads the same few contracts again.
using SharedCode = std::map<Bytes, std::shared_ptr<const Bytes>>;

ByteView field_of(const Record& record, std::size_t index) {
  if (index >= record.size()) throw Malformed("a record is too short");
  return record[index];
}

std::vector<Bytes> fields_from(const Record& record, std::size_t first) {
  return mapped<Bytes>(std::span(record).subspan(std::min(first, record.size())), std::identity());
}

std::uint32_t figure_of(const Record& record, std::size_t index) {
  return to_unsigned32(std::string(field_of(record, index)));
}

// A SorobanAuthorizationEntry with an address's credentials, no expiry and a void signature.
Bytes unsigned_auth(ByteView address, std::size_t index, ByteView invocation) {
  constexpr std::uint32_t by_address = 1;
  constexpr std::uint32_t void_value = 1;
  // Far from the small nonces that tests use up.
  const Bytes nonce = big_endian64((std::uint64_t{0x50} << 56) + index);
  return (big_endian32(by_address).append(address) + nonce + big_endian32(0) +
          big_endian32(void_value))
      .append(invocation);
}

// A test may have put the old hash anywhere: in an instance, an argument or a factory's storage.
std::vector<Bytes> renewed(const Record& record, const Renewals& renewals) {
  std::vector<Bytes> fields = fields_from(record, 0);
  const bool has_entry = field_of(record, 0) == "entry" || field_of(record, 0) == "fetched";
  if (const Bytes key = has_entry ? xdr::key_of(field_of(record, 1)) : "";
      has_entry && xdr::is_code(key)) {
    if (const auto found = renewals.find(Bytes(xdr::hash_in(key))); found != renewals.end())
      fields[1] = found->second.code_entry;
    return fields;
  }
  for (Bytes& field : fields) {
    for (const auto& [old_hash, now] : renewals) field = replaced(field, old_hash, now.hash);
  }
  return fields;
}

class CaptureReader {
 public:
  CaptureReader(SharedCode& code, const Renewals& renewals) : code_(code), renewals_(renewals) {}

  CapturedTest read(ByteView bytes) {
    for (ByteReader reader(bytes); !reader.done();) {
      const std::size_t start = reader.position();
      Record record;
      for (std::uint32_t count = reader.big_endian32(); count > 0; --count)
        record.push_back(reader.take(reader.big_endian32()));
      const std::vector<Bytes> fields =
          renewals_.empty() ? std::vector<Bytes>() : renewed(record, renewals_);
      if (!renewals_.empty()) record.assign(fields.begin(), fields.end());
      add(record, bytes.substr(start, reader.position() - start));
    }
    close_call();
    return std::move(test_);
  }

 private:
  void add(const Record& record, ByteView whole) {
    const ByteView tag = field_of(record, 0);
    if (add_discovery(tag, record)) return;
    if (add_to_call(tag, record)) {
      call_text_ += whole;
      return;
    }
    close_call();
    if (tag == "test") {
      const std::string program(field_of(record, 2));
      test_.package = field_of(record, 1);
      test_.target = program.substr(0, program.rfind('-'));
      test_.name = field_of(record, 3);
    } else if (tag == "ledger") {
      set_ledger(record);
      call_text_ = whole;
    } else if (tag == "reset") {
      history_ = std::make_shared<EnvHistory>();
      sequence_before_ = ledger_.info.sequence;
    } else if (tag == "entry") {
      auto [key, entry] = entry_in(record);
      history_->set(key, std::move(entry));
    } else if (tag == "gone") {
      history_->set(Bytes(field_of(record, 1)), {});
    } else if (tag == "call") {
      open_call(record);
      call_text_ += whole;
    } else {
      add_mark(tag, record);
    }
  }

  bool add_discovery(ByteView tag, const Record& record) {
    if (!call_) return false;
    Discovery& seen = call_->seen;
    if (tag == "authorized") {
      seen.auth.push_back(
          unsigned_auth(field_of(record, 1), seen.auth.size(), field_of(record, 2)));
    } else if (tag == "read" || tag == "written") {
      std::vector<Bytes>& keys = tag == "read" ? seen.read_only : seen.read_write;
      keys = fields_from(record, 1);
      std::erase_if(keys, xdr::is_nonce);
    } else {
      return false;
    }
    return true;
  }

  bool add_to_call(ByteView tag, const Record& record) {
    if (!call_) return false;
    if (tag == "auth") {
      call_->auth = fields_from(record, 1);
    } else if (tag == "result") {
      call_->result = field_of(record, 1);
    } else if (tag == "native") {
      call_->natives.push_back(
          {{xdr::address_in(field_of(record, 2)), std::string(field_of(record, 4)),
            fields_from(record, 5), Bytes(field_of(record, 1))},
           std::string(field_of(record, 3))});
    } else if (tag == "fetched") {
      call_->ledger.fetched.insert(entry_in(record));
    } else {
      return false;
    }
    return true;
  }

  void add_mark(ByteView tag, const Record& record) {
    if (tag == "mark") {
      open_marks_.push_back({printable(field_of(record, 1)), test_.calls.size()});
    } else if (tag == "end" && !open_marks_.empty()) {
      Mark& mark = test_.marks.emplace_back(std::move(open_marks_.back()));
      open_marks_.pop_back();
      mark.calls = test_.calls.size() - mark.first_call;
    } else if (tag == "built_from") {
      // An Address prints as "Contract(C…)".
      const std::string address = replaced(replaced(field_of(record, 1), "Contract(", ""), ")", "");
      built_from_[address] = field_of(record, 2);
    } else {
      throw Malformed("it has a record of an unknown kind");
    }
  }

  void set_ledger(const Record& record) {
    sequence_before_ = test_.calls.empty() ? figure_of(record, 2) : ledger_.info.sequence;
    ledger_.info = {.protocol = figure_of(record, 1),
                    .sequence = figure_of(record, 2),
                    .close_time = to_unsigned(std::string(field_of(record, 7))),
                    .base_reserve = figure_of(record, 3),
                    .network_id = Bytes(field_of(record, 8))};
    ledger_.limits = {figure_of(record, 4), figure_of(record, 5), figure_of(record, 6)};
  }

  std::pair<Bytes, TestEntry> entry_in(const Record& record) {
    const Bytes key = xdr::key_of(field_of(record, 1));
    TestEntry stored{std::make_shared<const Bytes>(field_of(record, 1))};
    if (xdr::is_code(key))
      stored.entry = code_.try_emplace(sha256(*stored.entry), stored.entry).first->second;
    if (field_of(record, 2).empty()) return {key, stored};
    stored.live_until = figure_of(record, 2);
    // It was made since the last call began, and unless it has been extended its TTL says when.
    const std::int64_t at_first =
        xdr::is_temporary(key) ? ledger_.limits.min_temporary : ledger_.limits.min_persistent;
    const std::uint32_t now = ledger_.info.sequence;
    stored.created = static_cast<std::uint32_t>(std::clamp<std::int64_t>(
        stored.live_until - at_first + 1, std::min(sequence_before_, now), now));
    return {key, stored};
  }

  void open_call(const Record& record) {
    call_ = TestCall{{xdr::address_in(field_of(record, 1)), std::string(field_of(record, 2)),
                      fields_from(record, 3)},
                     ledger_};
    call_->ledger.history = history_;
    call_->ledger.call = history_->next_call();
    call_->built_from = built_from_;
  }

  void close_call() {
    if (!call_) return;
    for (const auto& [address, package] : built_from_) call_text_ += address + sized(package);
    // Mocked auth draws a new nonce, so those that are used up are nothing to it.
    call_->fingerprint = sha256(history_->digest(call_->auth.has_value()) + call_text_);
    test_.calls.push_back(std::move(*call_));
    call_.reset();
  }

  SharedCode& code_;
  const Renewals& renewals_;
  CapturedTest test_;
  std::shared_ptr<EnvHistory> history_ = std::make_shared<EnvHistory>();
  TestLedger ledger_;
  std::uint32_t sequence_before_ = 0;
  std::optional<TestCall> call_;
  Bytes call_text_;  // All that was written of it but the entries.
  std::vector<Mark> open_marks_;
  std::map<std::string, std::string> built_from_;
};

}  // namespace

std::string CapturedTest::title() const {
  // rustdoc gives every doc test these names. A thread that a test starts has none.
  if (target == "rust_out" || target.starts_with("doctest"))
    return printable(package) + " (doc test)";
  const std::string crate = target == replaced(package, "-", "_") ? target : package + "/" + target;
  return printable(name.empty() ? crate + " (a thread)" : crate + "::" + name);
}

std::vector<CapturedTest> read_captures(const Path& folder, const Renewals& renewals) {
  std::multimap<std::pair<std::string, Bytes>, CapturedTest> in_order;
  SharedCode code;
  for (const Path& file : files_under(folder)) {
    if (file.extension() != ".calls") continue;
    CapturedTest test =
        decoding([&] { return CaptureReader(code, renewals).read(read_file(file)); },
                 [](const std::string& reason) {
                   return Error("the calls of a test cannot be read: " + reason,
                                "Check that the temporary folder has room, and that the soroprof "
                                "crate, if you use it, is no newer than this soroprof.");
                 });
    // Threads can share a title, and then what they did must decide their order.
    Bytes fingerprints;
    for (const TestCall& call : test.calls) fingerprints += call.fingerprint;
    std::pair place(test.title(), sha256(fingerprints));
    in_order.emplace(std::move(place), std::move(test));
  }
  return mapped(in_order, [](auto& item) { return std::move(item.second); });
}

}  // namespace soroprof
