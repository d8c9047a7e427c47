#include "stellar/typed_value.h"

#include <bridge/xdr.h>
#include <gmock/gmock.h>

#include "base/bridge.h"
#include "engine/wasm/module.h"
#include "stellar/random_xdr.h"
#include "stellar/structures.h"
#include "support/contracts.h"

namespace soroprof::test {
namespace {

class TypedValue : public testing::Test {
 protected:
  [[nodiscard]] Value ours(const ContractType& type, const Json& value) const {
    return typed_value(spec, type, value, {[](const std::string& name) { return name; }}, "it");
  }

  // By stellar-cli's own parser. `type` is an ScSpecTypeDef.
  [[nodiscard]] Bytes theirs(const std::string& type, const Json& value) const {
    const Bytes section = wasm::decode(code).custom("contractspecv0");
    const std::string entries(bridge::spec_to_json(slice(section)));
    // It reads a value at the top level by looser rules than one inside a list.
    const Bytes list = owned(bridged([&] {
      return bridge::parse_argument(entries, R"({"vec": {"element_type": )" + type + "}}",
                                    to_text(Json::array({value})));
    }));
    return list.substr(12);
  }

  static ContractType named(const char* name) { return {ValueKind::defined, {}, name}; }

  Bytes code = read_file(debug_build("kitchen"));
  ContractSpec spec{code};
};

TEST_F(TypedValue, IsWhatStellarCliMakes) {
  using enum ValueKind;
  struct Case {
    ContractType type;
    std::string spec_type;
    std::vector<Json> values;
  };
  RandomXdr random(8);
  const Case cases[] = {{{boolean}, R"("bool")", {true, false}},
                        {{i32}, R"("i32")", {INT32_MIN, INT32_MAX}},
                        {{u64}, R"("u64")", {0, UINT64_MAX}},
                        {{i128}, R"("i128")", {"-170141183460469231731687303715884105728", "+7"}},
                        {{u256}, R"("u256")", {"0xfF", "0b101", "0o17", std::string(77, '9')}},
                        {{i256}, R"("i256")", {"-0x10", "-1"}},
                        {{timepoint}, R"("timepoint")", {Json{{"timepoint", "5"}}}},
                        {{string}, R"("string")", {"", "é\\n\n"}},
                        {{symbol}, R"("symbol")", {"a_1"}},
                        {{bytes}, R"("bytes")", {"", "00aB", Json::array({1, 255})}},
                        {{bytes_n, {}, "", 32},
                         R"({"bytes_n": {"n": 32}})",
                         {"abc", random.hash(), random.contract()}},
                        {{address}, R"("address")", {random.account(), random.contract()}},
                        {{option, {{u32}}}, R"({"option": {"value_type": "u32"}})", {nullptr, 3}},
                        {{tuple, {{u32}, {symbol}}},
                         R"({"tuple": {"value_types": ["u32", "symbol"]}})",
                         {Json::array({1, "a"})}},
                        {{map, {{i32}, {boolean}}},
                         R"({"map": {"key_type": "i32", "value_type": "bool"}})",
                         {parse_json(R"({"10": true, "-3": false, "2": true, "-20": true})")}},
                        {named("Order"),
                         R"({"udt": {"name": "Order"}})",
                         {Json{{"owner", random.account()}, {"amount", "5"}, {"memo", nullptr}}}},
                        {named("Range"),
                         R"({"udt": {"name": "Range"}})",
                         {Json::array({1, -2}), Json{{"1", 4}, {"0", 3}}}},
                        {named("Shape"),
                         R"({"udt": {"name": "Shape"}})",
                         {"Empty", Json{{"Circle", 2}}, Json{{"Rectangle", Json::array({2, 3})}}}},
                        {named("Side"), R"({"udt": {"name": "Side"}})", {1, 2}}};
  for (const auto& [type, spec_type, values] : cases) {
    for (const Json& value : values)
      EXPECT_EQ(to_hex(xdr::encode(ours(type, value))), to_hex(theirs(spec_type, value)))
          << spec_type << " " << value;
  }
}

TEST_F(TypedValue, MapsHaveTheOrderThatStellarCliGives) {
  RandomXdr random(9);
  for (int round = 0; round < 20; ++round) {
    Json pairs = Json::object();
    for (int key = 0; key < 60; ++key) {
      // That parser refuses an inner map that is out of order, so these keys hold no maps.
      const Json leaf = random.value(3);
      pairs[to_text(key % 3 == 0 ? Json{{"vec", random.values(3)}} : leaf)] = key;
    }
    for (int key = 0; key < 4; ++key)
      pairs[to_text({{"address", key % 2 == 0 ? random.account() : random.contract()}})] = key;
    EXPECT_EQ(
        to_hex(xdr::encode(ours({ValueKind::map, {{ValueKind::val}, {ValueKind::u32}}}, pairs))),
        to_hex(theirs(R"({"map": {"key_type": "val", "value_type": "u32"}})", pairs)));
  }
}

TEST_F(TypedValue, SaysWhichPartDoesNotFit) {
  const auto refusal = [&](const ContractType& type, const Json& value) {
    const auto error = refusal_of([&] { static_cast<void>(ours(type, value)); });
    return error ? std::string(error->what()) : "";
  };
  EXPECT_EQ(refusal({ValueKind::vec, {named("Shape")}}, R"(["Empty", {"Rectangle": [1, -2]}])"),
            "it[1].1 is of type u32, so it cannot be -2");
  EXPECT_EQ(refusal(named("Order"), R"({"price": 1})"),
            "it is of type Order, which has no field 'price'");
  EXPECT_EQ(refusal({ValueKind::bytes_n, {}, "", 1}, "0102"),
            R"(it is of type BytesN<1>, so it cannot be "0102")");
  EXPECT_EQ(refusal({ValueKind::bytes_n, {}, "", UINT32_MAX}, "01"),
            R"(it is of type BytesN<4294967295>, so it cannot be "01")");
  EXPECT_THAT(refusal({ValueKind::val}, std::string(5000, '[') + std::string(5000, ']')),
              testing::StartsWith("it is of type Val, so it cannot be"));
}

TEST_F(TypedValue, AResultReadsAsItIsWritten) {
  const ContractType type{ValueKind::map,
                          {{ValueKind::symbol}, {ValueKind::vec, {named("Shape")}}}};
  const Json written = parse_json(R"({"a": ["Empty", {"Rectangle": [2, 3]}]})");
  EXPECT_EQ(type_name(type), "Map<Symbol, Vec<Shape>>");
  EXPECT_EQ(spec.result_json(type, xdr::encode(ours(type, written))), written);
}

}  // namespace
}  // namespace soroprof::test
