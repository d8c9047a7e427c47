#include <gmock/gmock.h>

#include <future>
#include <numeric>
#include <random>

#include "base/crypto.h"
#include "base/error.h"
#include "base/files.h"
#include "base/json.h"
#include "base/memo.h"
#include "base/ordered_work.h"

namespace soroprof::test {
namespace {

// From FIPS 180-2 and RFC 4648.
TEST(Encodings, MatchTheirStandards) {
  EXPECT_EQ(to_hex(sha256("abc")),
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(to_hex(sha256(Bytes(1'000'000, 'a'))),
            "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
  const Bytes word = "foobar";
  const std::array encoded{"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
  for (std::size_t size = 0; size < encoded.size(); ++size)
    EXPECT_EQ(to_base64(word.substr(0, size)), encoded.at(size));
}

TEST(Encodings, ThatAreMalformedAreRefused) {
  EXPECT_EQ(from_base64(" Zm9v\r\n\tYg==\n"), "foob");
  EXPECT_EQ(from_hex("00fFa0"), Bytes("\0\xff\xa0", 3));
  for (const char* text :
       {"Zg", "Zg=", "Z===", "====", "Zg=a", "Zg==Zg==", "Zm9-", "Zm9v----", "Zm9\xc3"})
    EXPECT_EQ(from_base64(text), std::nullopt) << text;
  EXPECT_EQ(from_base64(std::string_view("Zm\0v", 4)), std::nullopt);
  for (const char* text : {"0", "0g", "0x00", "00 1"})
    EXPECT_EQ(from_hex(text), std::nullopt) << text;
}

// Base64 works in blocks of 3 MiB.
TEST(Encodings, ComeBackWhole) {
  std::minstd_rand random(7);  // NOLINT(bugprone-random-generator-seed): it must repeat.
  for (const std::size_t size : {1U, 255U, 3U << 20, (3U << 20) + 1}) {
    Bytes bytes(size, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random() >> 8);
    EXPECT_TRUE(from_base64(to_base64(bytes)) == bytes) << size;
    EXPECT_TRUE(from_hex(to_hex(bytes)) == bytes) << size;
  }
}

// Threads share a pid, as processes in two containers can.
TEST(Files, ThatAreWrittenToOneFolderAtOnceStayApart) {
  const ScratchFolder folder;
  const auto rewrite = [&](char letter) {
    const Path file = folder / std::string(1, letter);
    const Bytes bytes(100'000, letter);
    for (int round = 0; round < 200; ++round) {
      write_file(file, bytes);
      if (read_file(file) != bytes) return false;
    }
    return true;
  };
  auto other = std::async(std::launch::async, rewrite, 'a');
  EXPECT_TRUE(rewrite('b'));
  EXPECT_TRUE(other.get());
  EXPECT_EQ(files_under(folder.path()).size(), 2);
}

TEST(LongLists, AreTakenItemByItem) {
  Json taken = Json::array();
  const Json rest = parse_json(
      R"({"a":["list",[0]],"b":{"list":[1,[2,[3]],{"list":[4]},null],"c":[5]},"list":6})", "list",
      [&](const Json& item) { taken.push_back(item); });
  EXPECT_EQ(to_text(taken), R"([1,[2,[3]],{"list":[4]},null])");
  EXPECT_EQ(to_text(rest), R"({"a":["list",[0]],"b":{"list":[],"c":[5]},"list":6})");
}

TEST(OrderedWork, HandsBackResultsInOrderUntilAJobThrows) {
  std::vector<int> expected(500);
  std::iota(expected.begin(), expected.end(), 0);
  for (const std::size_t threads : {1U, 2U, 5U}) {
    std::vector<int> results;
    OrderedWork work(threads);
    const auto run = [&] {
      for (int i = 0; i < 600; ++i) {
        work.add([&results, i]() -> OrderedWork::Sequel {
          if (i == 500) throw Malformed("no");
          return [&results, i] { results.push_back(i); };
        });
      }
      work.finish();
    };
    EXPECT_THROW(run(), Malformed) << threads;
    EXPECT_EQ(results, expected) << threads;
  }
}

// The first job can end only while the second runs beside it.
TEST(OrderedWork, RunsJobsSideBySide) {
  std::promise<int> second;
  std::future<int> from_second = second.get_future();
  int result = 0;
  OrderedWork work(2);
  work.add([&]() -> OrderedWork::Sequel {
    return [&result, got = from_second.get()] { result = got; };
  });
  work.add([&]() -> OrderedWork::Sequel {
    second.set_value(7);
    return [] {};
  });
  work.finish();
  EXPECT_EQ(result, 7);
}

TEST(Memo, WorksOutEachKeyOnceUntilItIsFull) {
  Memo<int> memo(4);
  int made = 0;
  const auto get = [&](ByteView key) { return memo.get(key, [&] { return ++made; }); };
  EXPECT_THROW(memo.get("ab", []() -> int { throw Malformed("no"); }), Malformed);
  EXPECT_THAT((std::vector{get("ab"), get("cd"), get("ab"), get("e"), get("e"), get("ab")}),
              ::testing::ElementsAre(1, 2, 1, 3, 3, 4));
}

}  // namespace
}  // namespace soroprof::test
