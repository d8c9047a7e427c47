#include "engine/host/key_names.h"

#include "engine/host/xdr.h"

namespace soroprof {

KeyNames::KeyNames(const Invocation& invocation) {
  std::map<KeyDescription, ByteView> first;
  for (const FootprintEntry& entry : invocation.footprint) {
    const auto [place, added] = first.try_emplace(describe_key(entry.key), entry.key);
    if (added) continue;
    const auto& [contract, text] = place->first;
    for (const ByteView key : {place->second, ByteView(entry.key)})
      marked_.emplace(key, KeyDescription{contract, marked(text, key)});
  }
}

KeyDescription KeyNames::of(ByteView key) const {
  const auto found = marked_.find(key);
  return found == marked_.end() ? describe_key(key) : found->second;
}

std::string KeyNames::of(const std::string& contract, ByteView value, Storage storage) const {
  for (const auto& [key, name] : marked_) {
    const Storage kept_in = xdr::is_temporary(key) ? Storage::temporary : Storage::persistent;
    if (name.contract == contract && kept_in == storage && xdr::value_in(key) == value)
      return name.text;
  }
  return describe_data_key(value, storage);
}

}  // namespace soroprof
