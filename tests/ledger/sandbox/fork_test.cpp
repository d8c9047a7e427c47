#include <gmock/gmock.h>

#include <atomic>
#include <list>
#include <map>
#include <random>

#include "base/files.h"
#include "base/thread.h"
#include "ledger/sandbox/forking_map.h"
#include "support/contracts.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

// The oracle is std::map, whose copies are whole.
TEST(ForkingMap, BehavesAsAMapThatIsCopiedWhole) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  std::vector<std::pair<ForkingMap<int>, std::map<Bytes, int>>> maps(1);
  for (int step = 0; step < 3000; ++step) {
    if (step % 300 == 0) maps.push_back(maps[random() % maps.size()]);
    auto& [ours, theirs] = maps[random() % maps.size()];
    const Bytes key = std::to_string(random() % 500);
    ours.set(key, theirs[key] = step);
  }
  for (auto& [ours, theirs] : maps) {
    for (int number = 0; number < 500; ++number) {
      const Bytes key = std::to_string(number);
      const int* found = ours.find(key);
      EXPECT_EQ(found != nullptr ? *found : -1, theirs.contains(key) ? theirs[key] : -1) << key;
    }
  }
}

class Forks : public ::testing::Test {
 protected:
  static Bytes amount(std::uint64_t number) { return big_endian32(5) + big_endian64(number); }

  Outcome call(Sandbox& sandbox, const std::string& function, const std::vector<Bytes>& more = {}) {
    std::vector<Bytes> arguments{big_endian32(15) + big_endian32(4) + "name"};
    append(arguments, more);
    const std::string source = sandbox.ledger().account("source");
    Outcome outcome = sandbox.prepare(invoke_function(registry, function, arguments), source).run();
    sandbox.ledger().commit(outcome);
    return outcome;
  }

  Bench bench;
  std::string registry = bench.deploy(read_file(debug_build("registry")));
  Sandbox& parent = bench.sandbox();
};

TEST_F(Forks, SeeWhatCameBeforeThemAndNothingOfEachOther) {
  call(parent, "put", {amount(1)});
  Sandbox changed = parent.fork();
  Sandbox emptied = parent.fork();
  Sandbox idle = parent.fork();
  call(changed, "put", {amount(2)});
  call(emptied, "remove");
  EXPECT_EQ(call(parent, "get").value, amount(1));
  call(parent, "put", {amount(3)});
  EXPECT_EQ(call(changed, "get").value, amount(2));
  EXPECT_FALSE(call(emptied, "get").succeeded());
  EXPECT_EQ(call(idle, "get").value, amount(1));
  EXPECT_EQ(parent.ledger().signing_key(changed.ledger().account("alice")), nullptr);
}

TEST_F(Forks, AgeByThemselves) {
  call(parent, "lend", {amount(1)});
  const LedgerInfo start = parent.ledger().info;
  Sandbox later = parent.fork();
  later.age(static_cast<std::uint32_t>(later.settings().min_temporary_ttl) - 1, 60);
  EXPECT_EQ(call(later, "borrow").value, amount(1));
  later.age(1, 5);
  EXPECT_FALSE(call(later, "borrow").succeeded());
  EXPECT_EQ(later.ledger().info.close_time, start.close_time + 65);
  EXPECT_EQ(call(parent, "borrow").value, amount(1));
  EXPECT_THROW(later.age(INT32_MAX, 0), Error);
}

TEST_F(Forks, RunOnThreadsAndTakeTurnsAtTheirFallback) {
  std::atomic<int> callers = 0;
  const Sandbox shared(parent.ledger().info, parent.settings(), [&](const Bytes& key) {
    EXPECT_EQ(++callers, 1);
    LedgerEntry entry = parent.ledger().find(key);
    --callers;
    return entry;
  });
  std::list<HostThread> threads;
  for (std::uint64_t number = 0; number < 4; ++number) {
    threads.emplace_back([&, number] {
      Sandbox own = shared.fork();
      call(own, "put", {amount(number)});
      EXPECT_EQ(call(own, "get").value, amount(number));
    });
  }
  threads.clear();
  EXPECT_FALSE(call(parent, "get").succeeded());
}

}  // namespace
}  // namespace soroprof::test
