#include "project/syntax/cfg.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/lists.h"

namespace soroprof {
namespace {

using Truth = std::optional<bool>;  // Empty if it is not known.

// What `rustc --print cfg` says for both wasm32v1-none and wasm32-unknown-unknown.
Truth of_target(const std::string& key, const std::string& value) {
  static const std::map<std::string, std::string> settings = {
      {"target_arch", "wasm32"},      {"target_family", "wasm"},   {"target_env", ""},
      {"target_pointer_width", "32"}, {"target_endian", "little"}, {"target_vendor", "unknown"}};
  if (const auto known = settings.find(key); known != settings.end()) return known->second == value;
  if (key == "target_os" && value != "none" && value != "unknown") return false;
  return std::nullopt;
}

Truth truth_of(const Syntax& predicate, const FeatureState& features) {
  static const std::set<std::string> never = {"false", "test", "doc",    "doctest",
                                              "miri",  "unix", "windows"};
  const std::string& name = predicate.text;
  if (const Syntax* value = predicate.child(SyntaxKind::string))
    return name == "feature" ? features(value->text) : of_target(name, value->text);
  if (name == "true" || never.contains(name)) return name == "true";
  const std::vector<Truth> parts =
      mapped(predicate.children(), [&](const Syntax* part) { return truth_of(*part, features); });
  const auto has = [&](Truth truth) { return std::ranges::count(parts, truth) > 0; };
  if (name == "any" && has(true)) return true;
  if (name == "all" && has(false)) return false;
  if (has(std::nullopt)) return std::nullopt;
  if (name == "any" || name == "all") return name == "all";
  return name == "not" && parts.size() == 1 ? Truth(has(false)) : std::nullopt;
}

struct SeenAttribute {
  const Syntax* attribute = nullptr;
  bool is_certain = true;
};

// Adds the attributes among `nodes`, with each `cfg_attr` replaced by what it may stand for.
void add_attributes(std::span<const Syntax* const> nodes, bool is_certain,
                    const FeatureState& features, std::vector<SeenAttribute>& seen) {
  for (const Syntax* node : nodes) {
    if (node->kind != SyntaxKind::attribute) continue;
    if (node->text != "cfg_attr" || node->inside.empty()) {
      seen.push_back({node, is_certain});
    } else if (const Truth applies = truth_of(node->inside[0], features); applies != false) {
      const std::vector<const Syntax*> parts = node->children();
      add_attributes(std::span(parts).subspan(1), is_certain && applies == true, features, seen);
    }
  }
}

std::vector<SeenAttribute> attributes_of(const Syntax& node, const FeatureState& features) {
  std::vector<SeenAttribute> seen;
  add_attributes(node.children(), true, features, seen);
  return seen;
}

}  // namespace

bool is_left_out_of_wasm(const Syntax& node, const FeatureState& features) {
  for (const Syntax* each = &node; each != nullptr; each = each->parent) {
    for (const auto& [attribute, is_certain] : attributes_of(*each, features)) {
      const bool is_false = attribute->text == "cfg" && !attribute->inside.empty() &&
                            truth_of(attribute->inside[0], features) == false;
      if (is_certain && (is_false || attribute->name() == "test")) return true;
    }
  }
  return false;
}

const Syntax* wasm_attribute(const Syntax& node, std::string_view name,
                             const FeatureState& features) {
  for (const SeenAttribute& seen : attributes_of(node, features)) {
    if (seen.attribute->name() == name) return seen.attribute;
  }
  return nullptr;
}

}  // namespace soroprof
