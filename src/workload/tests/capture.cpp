#include "workload/tests/capture.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/byte_reader.h"
#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

// The first field of a record says what the others are.
using Record = std::vector<ByteView>;

// Each test uploads the same few contracts again.
using SharedCode = std::map<Bytes, Shared<Bytes>>;

Bytes void_value() { return xdr::encode(Value()); }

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
  // Far from the small nonces that tests use up.
  const Bytes nonce = big_endian64((std::uint64_t{0x50} << 56) + index);
  return (big_endian32(by_address).append(address) + nonce + big_endian32(0) + void_value())
      .append(invocation);
}

// There is nothing to run if the contract has no constructor, or if that failed. Of Wasm, this
// shows only in what it wrote.
bool has_run(const TestCall& constructor) {
  const TestLedger after = constructor.ledger.after_call();
  if (constructor.natives.empty() || constructor.natives.back().contract != constructor.contract)
    return !after.history->changes()[after.moment].empty();
  return constructor.natives.back().result == void_value();
}

class CaptureReader {
 public:
  explicit CaptureReader(SharedCode& code) : code_(code) {}

  CapturedTest read(ByteView bytes) {
    for (ByteReader reader(bytes); !reader.done();) {
      const std::size_t start = reader.position();
      Record record;
      for (std::uint32_t count = reader.big_endian32(); count > 0; --count)
        record.push_back(reader.take(reader.big_endian32()));
      add(record, bytes.substr(start, reader.position() - start));
    }
    close_call();
    return std::move(test_);
  }

 private:
  struct Env {
    std::shared_ptr<EnvHistory> history = std::make_shared<EnvHistory>();
    std::optional<std::uint32_t> sequence;  // When it was last recorded.
  };

  void add(const Record& record, ByteView whole) {
    const ByteView tag = field_of(record, 0);
    if (add_to_env(tag, record) || add_discovery(tag, record)) return;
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
    } else if (tag == "call" || tag == "constructor") {
      open_call(record, tag == "constructor");
      call_text_ += whole;
    } else {
      add_mark(tag, record);
    }
  }

  // An entry that comes while a call is open is one that the call wrote.
  bool add_to_env(ByteView tag, const Record& record) {
    if (tag == "env") {
      Env& env = envs_[figure_of(record, 1)];
      if (&env != env_) close_call();
      env_ = &env;
      made_since_ = std::exchange(env.sequence, ledger_.info.sequence).value_or(UINT32_MAX);
    } else if (tag == "entry") {
      auto [key, entry] = entry_in(record);
      env_->history->set(key, std::move(entry));
    } else if (tag == "gone") {
      env_->history->set(Bytes(field_of(record, 1)), {});
    } else {
      return false;
    }
    return true;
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
    } else if (tag == "native_wrote" && !call_->natives.empty()) {
      call_->natives.back().written = fields_from(record, 1);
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
    ledger_.info = {.protocol = figure_of(record, 1),
                    .sequence = figure_of(record, 2),
                    .close_time = to_unsigned(std::string(field_of(record, 7))),
                    .base_reserve = figure_of(record, 3),
                    .network_id = Bytes(field_of(record, 8))};
    ledger_.limits = {figure_of(record, 4), figure_of(record, 5), figure_of(record, 6)};
  }

  std::pair<Bytes, TestEntry> entry_in(const Record& record) {
    const Bytes key = xdr::key_of(field_of(record, 1));
    TestEntry stored{Bytes(field_of(record, 1))};
    if (xdr::is_code(key))
      stored.entry = code_.try_emplace(sha256(*stored.entry), stored.entry).first->second;
    if (field_of(record, 2).empty()) return {key, stored};
    stored.live_until = figure_of(record, 2);
    // It was made since its Env was last recorded. Unless it was extended, its TTL says when.
    const std::int64_t at_first =
        xdr::is_temporary(key) ? ledger_.limits.min_temporary : ledger_.limits.min_persistent;
    const std::uint32_t now = ledger_.info.sequence;
    stored.created = static_cast<std::uint32_t>(std::clamp<std::int64_t>(
        stored.live_until - at_first + 1, std::min(made_since_, now), now));
    return {key, stored};
  }

  void open_call(const Record& record, bool is_constructor) {
    call_ = TestCall{{xdr::address_in(field_of(record, 1)), std::string(field_of(record, 2)),
                      fields_from(record, 3), is_constructor ? void_value() : ""},
                     ledger_};
    EnvHistory& history = *env_->history;
    call_->ledger.history = env_->history;
    call_->ledger.moment = history.end_moment();
    call_->is_constructor = is_constructor;
    if (!is_constructor && !history.first_sequence) history.first_sequence = ledger_.info.sequence;
    digests_before_ = {history.digest(false), history.digest(true)};
  }

  void close_call() {
    if (!call_) return;
    TestCall call = *std::exchange(call_, std::nullopt);
    env_->history->end_moment();
    // Mocked auth draws a new nonce, so it does not matter to it which are used up.
    call.fingerprint =
        digests_before_.at(call.auth ? 1 : 0) + env_->history->digest(false) + call_text_;
    if (call.is_constructor) {
      if (has_run(call)) constructors_.push_back(std::move(call));
      return;
    }
    // A test can say which package a contract is only after its constructor has run.
    for (TestCall& constructor : constructors_) finish(constructor);
    finish(call);
    call.constructors = std::exchange(constructors_, {});
    test_.calls.push_back(std::move(call));
  }

  void finish(TestCall& call) const {
    call.built_from = built_from_;
    for (const auto& [address, package] : built_from_) call.fingerprint += address + sized(package);
    call.fingerprint = sha256(call.fingerprint);
  }

  SharedCode& code_;
  CapturedTest test_;
  std::map<std::uint32_t, Env> envs_;
  Env* env_ = &envs_[0];
  TestLedger ledger_;
  std::uint32_t made_since_ = 0;  // The earliest ledger in which a new entry can have been made.
  std::optional<TestCall> call_;
  Bytes call_text_;                      // All that was written of it but the entries.
  std::array<Bytes, 2> digests_before_;  // Of its ledger, without nonces and with them.
  std::vector<TestCall> constructors_;
  std::vector<Mark> open_marks_;
  std::map<std::string, std::string> built_from_;
};

// Adds the name of its test to each mark whose own name is used more than once.
void make_mark_names_distinct(std::vector<CapturedTest>& tests) {
  std::map<std::string, std::size_t> uses;
  for (const CapturedTest& test : tests) {
    for (const Mark& mark : test.marks) ++uses[mark.name];
  }
  std::map<std::string, std::size_t> repeats;
  for (CapturedTest& test : tests) {
    for (Mark& mark : test.marks) {
      if (uses[mark.name] == 1) continue;
      mark.name = printable(fmt::format("{} in {}::{}", mark.name, test.package, test.name));
      if (const std::size_t number = ++repeats[mark.name]; number > 1)
        mark.name += fmt::format(" #{}", number);
    }
  }
}

}  // namespace

bool TestCall::succeeded() const { return !result.empty() && !xdr::error_in(result); }

std::string CapturedTest::title() const {
  // rustdoc gives every doc test these names. A thread that a test starts has none.
  if (target == "rust_out" || target.starts_with("doctest"))
    return printable(package) + " (doc test)";
  const std::string crate = target == replaced(package, "-", "_") ? target : package + "/" + target;
  return printable(name.empty() ? crate + " (a thread)" : crate + "::" + name);
}

std::vector<CapturedTest> read_captures(const Path& folder) {
  std::multimap<std::pair<std::string, Bytes>, CapturedTest> in_order;
  SharedCode code;
  for (const Path& file : files_under(folder)) {
    if (file.extension() == ".call")
      throw Error("the tests use the first version of the soroprof crate, which is no longer read",
                  "Update that dependency to the crate in this soroprof's capture/ folder, with "
                  "`cargo update soroprof` if it comes from Git. The tests need no change.");
    if (file.extension() != ".calls") continue;
    CapturedTest test =
        decoding([&] { return CaptureReader(code).read(read_file(file)); },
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
  auto tests = mapped(in_order, [](auto& item) { return std::move(item.second); });
  make_mark_names_distinct(tests);
  return tests;
}

}  // namespace soroprof
