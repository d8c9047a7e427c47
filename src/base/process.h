// Other programs, started with no shell in between, so that their arguments stay text.
#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"

namespace soroprof {

class ProcessGroup;

struct Launch {
  std::vector<std::string> words;  // The program, found on the PATH, and its arguments.
  std::map<std::string, std::string> environment;  // On top of ours.
  std::optional<Path> folder;
  std::optional<Path> errors;  // A file for its standard error, which is otherwise ours.
};

// A running program, whose standard input and output are ours to use. It and all that it starts end
// when we do.
class Process {
 public:
  // Throws SystemError when it cannot be started.
  explicit Process(const Launch& launch);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  // Waits for the program. If the task is cancelled, it ends the program and its children first.
  ~Process();

  // Returns false if it has stopped reading.
  bool send(std::string_view text);
  // Without its newline; empty once the output has ended.
  std::optional<std::string> read_line();
  // Ends its input, and returns the rest of its output.
  std::string read_to_end();
  // Its exit code, or 128 plus the signal that ended it. What it left running is killed.
  int wait();

 private:
  bool read_more();

  std::unique_ptr<ProcessGroup> group_;
  pid_t id_ = -1;
  int channel_ = -1;
  std::string unread_;
};

struct Finished {
  int code = 0;
  std::string output;
};

Finished run_program(const Launch& launch);
// Runs `work` in a forked copy of this process, which the system kills first if memory runs out.
// Returns true if `work` returned or threw, and false if the copy died. No other thread may be
// running.
bool survives(const std::function<void()>& work);

std::optional<Path> find_program(const std::string& name);
Path this_program();

}  // namespace soroprof
