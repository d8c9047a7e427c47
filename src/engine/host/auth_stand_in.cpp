#include "engine/host/auth_stand_in.h"

#include <algorithm>

#include "engine/wasm/edit.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

// No locals, and (i64.const 2), where 2 is void.
constexpr ByteView accepting_body("\x00\x42\x02\x0b", 4);

Bytes with_accepting_function(const wasm::Module& module) {
  constexpr char i64 = 0x7e;
  return wasm::with_export(module, check_auth_name, {Bytes(3, i64), Bytes(1, i64)}, accepting_body);
}

bool accepts_everything(const wasm::Module& module) {
  const auto function = module.exported(check_auth_name);
  if (!function || module.is_import(*function)) return false;
  const wasm::Body& body = module.body_of(*function);
  return module.code().substr(body.start, body.end - body.start) == accepting_body;
}

// Shrinks the Wasm to `size` by cutting its spec. The host bills every byte of an entry, and never
// reads the spec.
Bytes at_size(const Bytes& wasm, std::size_t size) {
  constexpr std::string_view spec_name = "contractspecv0";
  // The section's length may shrink by a byte too. So a little more is cut, and a nameless section
  // fills the gap.
  constexpr std::size_t least_filler = 3;
  const wasm::Module module = wasm::decode(wasm);
  const Bytes spec = module.custom(spec_name);
  const std::size_t excess = wasm.size() - std::min(wasm.size(), size) + least_filler;
  if (spec.size() < excess) return wasm;
  const Bytes shorter = wasm::with_section(module, spec_name, spec.substr(excess));
  return shorter + wasm::custom_section("", Bytes(size - shorter.size() - least_filler, '\0'));
}

Bytes xdr_string(ByteView bytes) {
  return big_endian32(static_cast<std::uint32_t>(bytes.size()))
      .append(bytes)
      .append(-bytes.size() % 4, '\0');
}

}  // namespace

Bytes accepting_wasm(std::uint32_t protocol) {
  using namespace std::string_literals;
  return with_accepting_function(wasm::decode("\0asm\1\0\0\0"s)) + wasm::protocol_section(protocol);
}

Bytes with_auth_stand_in(ByteView code_entry) {
  const wasm::Module module = wasm::decode(xdr::wasm_of(code_entry));
  Bytes entry(code_entry);
  if (accepts_everything(module)) return entry;
  const Bytes real = xdr_string(module.bytes);
  return entry.replace(entry.find(real), real.size(),
                       xdr_string(at_size(with_accepting_function(module), module.bytes.size())));
}

}  // namespace soroprof
