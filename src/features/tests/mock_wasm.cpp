#include "features/tests/mock_wasm.h"

#include <array>

#include "engine/host/host_info.h"
#include "engine/host/xdr.h"
#include "engine/wasm/custom_sections.h"
#include "engine/wasm/opcode.h"

namespace soroprof {
namespace {

using wasm::Opcode;
using wasm::SectionId;

// In the order in which they are imported.
enum class Helper : std::uint8_t {
  vec_new,
  vec_push_back,
  serialize,
  deserialize,
  bytes_new,
  compare
};
constexpr std::array helper_names = {"vec_new",
                                     "vec_push_back",
                                     "serialize_to_bytes",
                                     "deserialize_from_bytes",
                                     "bytes_new_from_linear_memory",
                                     "obj_cmp"};

constexpr char i64_type = '\x7e';
constexpr char no_result = '\x40';

Bytes op(Opcode opcode) { return {static_cast<char>(opcode)}; }
Bytes call(Helper helper) { return op(Opcode::call) + static_cast<char>(helper); }

Bytes section(SectionId id, const std::vector<Bytes>& items) {
  Bytes payload = leb128(items.size());
  for (const Bytes& item : items) payload += item;
  return static_cast<char>(id) + sized(payload);
}

Bytes u32_constant(std::size_t number) {
  constexpr std::uint64_t u32_tag = 4;
  Bytes digits = leb128(number << 32 | u32_tag);
  // A signed number whose top bit is set needs one more byte to stay positive.
  if ((digits.back() & 0x40) != 0)
    digits = digits.substr(0, digits.size() - 1) + static_cast<char>(digits.back() | '\x80') + '\0';
  return op(Opcode::i64_const) + digits;
}

// Leaves a Bytes object on the stack.
Bytes constant(const Bytes& bytes, Bytes& data) {
  const std::size_t at = data.size();
  data += bytes;
  return u32_constant(at) + u32_constant(bytes.size()) + call(Helper::bytes_new);
}

Bytes body_of(const std::vector<SeenCall>& calls, const std::string& function,
              std::size_t parameters, Bytes& data) {
  constexpr std::uint32_t vec_value = 16;
  Bytes code = leb128(1) + leb128(1) + i64_type + call(Helper::vec_new);
  for (std::size_t i = 0; i < parameters; ++i)
    code += op(Opcode::local_get) + leb128(i) + call(Helper::vec_push_back);
  code += call(Helper::serialize) + op(Opcode::local_set) + leb128(parameters);
  std::map<Bytes, Bytes> answers;
  for (const SeenCall& seen : calls) {
    const auto arguments =
        seen.function == function && seen.result ? seen.arguments(parameters) : std::nullopt;
    if (arguments)
      answers.emplace(big_endian32(vec_value) + big_endian32(1) + xdr::list_of(*arguments),
                      *seen.result);
  }
  for (const auto& [question, answer] : answers) {
    code += op(Opcode::local_get) + leb128(parameters) + constant(question, data);
    code += call(Helper::compare) + op(Opcode::i64_eqz) + op(Opcode::if_) + no_result +
            constant(answer, data);
    code += call(Helper::deserialize) + op(Opcode::return_) + op(Opcode::end);
  }
  return sized(code + op(Opcode::unreachable) + op(Opcode::end));
}

}  // namespace

Bytes mock_wasm(const std::vector<SeenCall>& calls,
                const std::map<std::string, std::size_t>& parameters, std::uint32_t protocol) {
  using namespace std::string_literals;
  std::vector<Bytes> types;
  const auto type_taking = [&](std::size_t count) {
    types.push_back('\x60' + sized(Bytes(count, i64_type)) + sized(Bytes(1, i64_type)));
    return leb128(types.size() - 1);
  };
  std::vector<Bytes> imports;
  for (const char* name : helper_names) {
    const HostFunction& helper = *host_info(protocol).named(name);
    imports.push_back(sized(helper.import_module) + sized(helper.import_name) + '\0' +
                      type_taking(helper.parameters.size()));
  }
  std::vector<Bytes> functions;
  std::vector<Bytes> exports{sized("memory") + "\x02\0"s};
  std::vector<Bytes> bodies;
  Bytes data;
  for (const auto& [function, count] : parameters) {
    exports.push_back(sized(function) + '\0' + leb128(imports.size() + functions.size()));
    functions.push_back(type_taking(count));
    bodies.push_back(body_of(calls, function, count, data));
  }
  const Bytes at_zero = '\0' + op(Opcode::i32_const) + '\0' + op(Opcode::end);
  return "\0asm\1\0\0\0"s + section(SectionId::type, types) + section(SectionId::import, imports) +
         section(SectionId::function, functions) +
         section(SectionId::memory, {'\0' + leb128(data.size() / wasm::page_size + 1)}) +
         section(SectionId::exports, exports) + section(SectionId::code, bodies) +
         section(SectionId::data, {at_zero + sized(data)}) + wasm::protocol_section(protocol);
}

}  // namespace soroprof
