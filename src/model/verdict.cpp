#include "model/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <string_view>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace soroprof {

std::string Unknown::name() const {
  std::string word;
  for (const char letter : subject) {
    const bool is_plain = std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
                          std::string_view("_:./").find(letter) != std::string_view::npos;
    if (is_plain) {
      word += letter;
    } else if (!word.empty() && !word.ends_with('-')) {
      word += '-';
    }
  }
  if (word.ends_with('-')) word.pop_back();
  return fmt::format("{}:{}", unknown_kind_names.at(static_cast<std::size_t>(kind)), word);
}

void Unknowns::add(Unknown unknown) {
  const auto known = std::ranges::find_if(all_, [&](const Unknown& each) {
    return each.kind == unknown.kind && each.subject == unknown.subject;
  });
  if (known == all_.end()) {
    all_.push_back(std::move(unknown));
  } else {
    known->count += unknown.count;
  }
}

void Unknowns::add(const Unknowns& more) {
  for (const Unknown& unknown : more.all_) add(unknown);
}

void Unknowns::add_missing(const Unknowns& more) {
  for (const Unknown& unknown : more.all_) {
    if (!has(unknown.kind, unknown.subject)) all_.push_back(unknown);
  }
}

void Unknowns::accept(const std::vector<std::string>& names) {
  for (Unknown& unknown : all_) {
    if (std::ranges::count(names, unknown.name()) > 0) unknown.is_accepted = true;
  }
}

bool Unknowns::has(UnknownKind kind, const std::string& subject) const {
  return std::ranges::any_of(
      all_, [&](const Unknown& each) { return each.kind == kind && each.subject == subject; });
}

bool Unknowns::are_open() const { return !std::ranges::all_of(all_, &Unknown::is_accepted); }

Verdict Unknowns::verdict(bool has_failed) const {
  if (has_failed) return Verdict::fails;
  return are_open() ? Verdict::unknown : Verdict::passes;
}

void check_unknown_name(const std::string& name) {
  const std::size_t colon = name.find(':');
  if (colon != std::string::npos &&
      std::ranges::count(unknown_kind_names, name.substr(0, colon)) > 0)
    return;
  throw Error(fmt::format("no unknown can be named '{}'", clipped(name, 100)),
              "Copy its name from the report. It starts with guess:, left-out:, not-built:, "
              "stale:, not-run: or varies:.");
}

}  // namespace soroprof
