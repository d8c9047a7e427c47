#include "workload/tests/mock_wasm.h"

#include <bridge/library.h>

#include <array>

#include "base/bridge.h"
#include "engine/host/host_info.h"
#include "engine/wasm/edit.h"
#include "engine/wasm/opcode.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

using wasm::Opcode;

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

// The code of one function, and the module's data that it adds to.
struct Body {
  Bytes& data;
  rust::Vec<bridge::WasmInstruction> code;

  Body& op(Opcode opcode, std::size_t immediate = 0) {
    code.push_back({static_cast<std::uint8_t>(opcode), static_cast<std::int64_t>(immediate)});
    return *this;
  }
  Body& call(Helper helper) { return op(Opcode::call, static_cast<std::size_t>(helper)); }

  // Leaves a Bytes object on the stack.
  Body& constant(const Bytes& bytes) {
    constexpr std::size_t u32_tag = 4;
    op(Opcode::i64_const, data.size() << 32 | u32_tag)
        .op(Opcode::i64_const, bytes.size() << 32 | u32_tag);
    data += bytes;
    return call(Helper::bytes_new);
  }
};

// It serializes its arguments, and compares them with those of each call that the test saw.
auto code_of(const std::vector<NativeCall>& calls, const std::string& function,
             std::size_t parameters, UnseenArguments unseen, Bytes& data) {
  constexpr std::uint32_t vec_value = 16;
  Body body{data};
  body.call(Helper::vec_new);
  for (std::size_t i = 0; i < parameters; ++i)
    body.op(Opcode::local_get, i).call(Helper::vec_push_back);
  body.call(Helper::serialize).op(Opcode::local_set, parameters);

  std::map<Bytes, Bytes> answers;
  Bytes last_answer;
  for (const NativeCall& seen : calls) {
    // A contract can raise only its own kind of error. For any other the stand-in traps.
    const auto error = seen.result.empty() ? std::nullopt : xdr::error_in(seen.result);
    const bool has_answer = error ? error->type == ErrorType::contract : !seen.result.empty();
    if (seen.function != function || !has_answer || seen.arguments.size() != parameters) continue;
    answers.emplace(big_endian32(vec_value) + big_endian32(1) + xdr::list_of(seen.arguments),
                    seen.result);
    if (!error) last_answer = seen.result;
  }
  for (const auto& [question, answer] : answers) {
    body.op(Opcode::local_get, parameters)
        .constant(question)
        .call(Helper::compare)
        .op(Opcode::i64_eqz);
    body.op(Opcode::if_)
        .constant(answer)
        .call(Helper::deserialize)
        .op(Opcode::return_)
        .op(Opcode::end);
  }
  if (unseen == UnseenArguments::last_answer && !last_answer.empty())
    body.constant(last_answer).call(Helper::deserialize).op(Opcode::return_);
  return body.op(Opcode::unreachable).op(Opcode::end).code;
}

}  // namespace

Bytes mock_wasm(const std::vector<NativeCall>& calls, std::uint32_t protocol,
                UnseenArguments unseen) {
  std::map<std::string, std::size_t> parameters;
  for (const NativeCall& call : calls) parameters.emplace(call.function, call.arguments.size());
  std::vector<bridge::WasmFunction> functions;
  for (const char* name : helper_names) {
    const HostFunction& helper = *host_info(protocol).named(name);
    functions.push_back({helper.import_module, helper.import_name, helper.parameters.size()});
  }
  Bytes data;
  for (const auto& [function, count] : parameters)
    functions.push_back({"", function, count, code_of(calls, function, count, unseen, data)});
  return owned(bridge::assemble(slice(functions), slice(data))) + wasm::protocol_section(protocol);
}

}  // namespace soroprof
