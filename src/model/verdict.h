// The answer of a check: the gate, a limit, a comparison or a search for a better build. A check
// passes only for work that was run, on entries that are known.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace soroprof {

enum class Verdict : std::uint8_t { passes, fails, unknown };
inline constexpr std::array verdict_names = {"passes", "fails", "unknown"};
inline const char* name_of(Verdict verdict) {
  return verdict_names.at(static_cast<std::size_t>(verdict));
}

enum class UnknownKind : std::uint8_t {
  guess,      // A changed call read an entry that no source showed.
  left_out,   // A call that reaches changed code was not made.
  not_built,  // A contract has no Wasm, because its build failed.
  stale,      // The Wasm that ran is not the build of today's source.
  not_run,    // Code has changed, and no call ran it.
  varies,     // A test gives other inputs than in the baseline, and some Wasm has changed too.
};
inline constexpr std::array unknown_kind_names = {"guess", "left-out", "not-built",
                                                  "stale", "not-run",  "varies"};

// One reason why a check cannot pass. All its text is printable.
struct Unknown {
  UnknownKind kind{};
  std::string subject;  // What it is about: the shape of a key, a function or a package.
  std::string reason;
  std::string remedy;       // What would settle it.
  std::uint64_t count = 1;  // How often it arose. The reason is that of the first time.
  bool is_accepted = false;

  // What a project accepts it by, such as "left-out:swap". A shell needs no quotes for it.
  [[nodiscard]] std::string name() const;
};

// The unknowns of one check, each name once.
class Unknowns {
 public:
  void add(Unknown unknown);
  void add(const Unknowns& more);
  // For another run of the same calls, whose unknowns must not be counted twice.
  void add_missing(const Unknowns& more);
  // Those that have these names no longer hold the check back. They are still reported.
  void accept(const std::vector<std::string>& names);

  [[nodiscard]] const std::vector<Unknown>& all() const { return all_; }
  [[nodiscard]] bool empty() const { return all_.empty(); }
  [[nodiscard]] bool has(UnknownKind kind, const std::string& subject) const;
  // Whether any is not accepted.
  [[nodiscard]] bool are_open() const;
  // A failure that was seen stands, whatever else is unknown.
  [[nodiscard]] Verdict verdict(bool has_failed) const;

 private:
  std::vector<Unknown> all_;
};

// Throws an Error unless an unknown could have that name.
void check_unknown_name(const std::string& name);

}  // namespace soroprof
