// What is read from a profile's spans: suspects, and storage changes.
#include "query/single_calls.h"

#include <gmock/gmock.h>

namespace soroprof {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// One contract, C, whose code makes the calls that a test adds.
class Calls {
 public:
  Calls() {
    profile.run.cost.cpu = 1000;
    code_ = profile.tree.enter(NodeId::root, {.name = "f", .kind = FrameKind::wasm});
  }

  std::size_t add(const Frame& frame, std::vector<std::string> arguments,
                  std::optional<std::size_t> parent = {}) {
    profile.spans.kept.push_back({.parent = parent,
                                  .position = {profile.tree.enter(code_, frame)},
                                  .arguments = std::move(arguments),
                                  .ok = true});
    return profile.spans.kept.size() - 1;
  }
  std::size_t call(const std::string& argument) {
    return add({.name = "g", .kind = FrameKind::contract, .contract = "C"}, {argument});
  }
  void storage(const std::string& verb, const std::string& key, const std::string& value = "",
               std::optional<std::size_t> parent = {}) {
    add({.name = verb + "_contract_data",
         .kind = FrameKind::host,
         .contract = "C",
         .key = {KeyKind::persistent, "C", key}},
        {key, value, "1"}, parent);
  }

  [[nodiscard]] std::vector<std::string> suspects() const {
    std::vector<std::string> found;
    for (const auto& [span, suspicion] : suspect_spans(profile))
      found.push_back(std::to_string(span) + " " + suspicion.tag);
    return found;
  }
  [[nodiscard]] std::vector<std::string> changes(const StoredValues& initial) const {
    std::vector<std::string> found;
    for (const auto& [span, before, after, undone] : storage_changes(profile, initial))
      found.push_back(before.value_or("-") + ">" + after.value_or("-") + (undone ? " undone" : ""));
    return found;
  }

  Profile profile;

 private:
  NodeId code_;
};

TEST(Suspects, AReadIsRepeatedOnlyIfNothingWasWrittenBetween) {
  Calls calls;
  for (const char* verb : {"get", "get", "put", "get", "put"}) calls.storage(verb, "K");
  calls.storage("get", "Other");
  EXPECT_THAT(calls.suspects(), ElementsAre("1 read again", "4 written again"));
}

TEST(Suspects, CallsAreTheSameOnlyIfTheirArgumentsAreKnownWhole) {
  Calls calls;
  for (const char* argument : {"Vec(obj#3)", "0x0000…0000", "[1, 2, …"}) {
    calls.call(argument);
    calls.call(argument);
  }
  calls.call("7");
  EXPECT_THAT(calls.suspects(), IsEmpty());
  calls.call("7");
  EXPECT_THAT(calls.suspects(), ElementsAre("7 same call"));
}

TEST(Suspects, OnlyTheInnermostCostlyCallIsFlagged) {
  Calls calls;
  const std::size_t outer = calls.add({.name = "call"}, {}, calls.call("1"));
  calls.add({.name = "verify"}, {}, outer);
  for (Span& span : calls.profile.spans.kept) span.end_cpu = 400;
  EXPECT_THAT(calls.suspects(), ElementsAre("2 costly"));
}

TEST(StorageChanges, AFailedCallTakesItsWritesBack) {
  Calls calls;
  calls.storage("put", "K", "2");
  const std::size_t failed = calls.call("1");
  calls.profile.spans.kept[failed].ok = false;
  calls.storage("put", "K", "3", failed);
  calls.storage("put", "K", "4", failed);
  calls.storage("del", "K");
  calls.storage("put", "New", "9");
  EXPECT_THAT(calls.changes({{{KeyKind::persistent, "C", "K"}, "1"}}),
              ElementsAre("1>2", "2>3 undone", "3>4 undone", "2>-", "->9"));
}

}  // namespace
}  // namespace soroprof
