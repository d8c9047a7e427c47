// Runs the real executable as a user would, in a folder and a home of its own.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/json.h"

namespace soroprof::test {

using Words = std::vector<std::string>;
Words operator+(Words first, const Words& second);

struct Ran {
  int code = 0;
  std::string out;
  std::string err;

  [[nodiscard]] Json json() const { return parse_json(out); }
  [[nodiscard]] std::vector<Json> json_lines() const;
};

Path soroprof_program();

class Cli {
 public:
  Cli();

  Ran operator()(const Words& arguments, const std::string& input = "") const;
  // Fails the test unless it exits with 0.
  [[nodiscard]] Ran ok(const Words& arguments) const;
  void prepare(const Words& arguments) const { static_cast<void>(ok(arguments)); }
  // Its allocations fail past that many megabytes.
  [[nodiscard]] Ran with_memory(int megabytes, const Words& arguments) const;
  // Runs another program in the same folder.
  [[nodiscard]] Ran program(const Words& words, const std::string& input = "") const;

  [[nodiscard]] Path path(const Path& name) const { return folder_ / "work" / name; }
  [[nodiscard]] std::string read(const Path& name) const { return read_file(path(name)); }
  void write(const Path& name, ByteView contents) const;
  [[nodiscard]] bool has(const Path& name) const { return std::filesystem::exists(path(name)); }

  std::map<std::string, std::string> environment;

 private:
  ScratchFolder folder_;
};

// Exit code 2, nothing on standard output, and a message that holds each of `phrases`.
void expect_refusal(const Ran& ran, const Words& phrases);

// The report's function of that name; fails the test if there is none.
Json function_named(const Json& report, const std::string& name);
std::uint64_t sum_of_folded(const std::string& folded);

}  // namespace soroprof::test
