// Where a recording's log shows a call to have failed, with the frames that were open there.
#pragma once

#include <optional>
#include <vector>

#include "engine/host/log_reader.h"
#include "model/storage_key.h"
#include "stellar/structures.h"

namespace soroprof {

// A value that a contract got from its storage.
struct StorageRead {
  Word key = 0;
  KeyKind kind{};
  Word value = 0;
};

// Its views point into the log, which must outlive it.
struct OpenFrame {
  std::size_t number = 0;  // Frames are numbered as they start.
  ByteView contract;       // An ScVal. The transaction's own frame has none.
  std::string_view function;
  std::vector<Word> arguments;
  bool has_acted = false;   // It has used storage or auth, published an event or called a contract.
  bool authorizes = false;  // It has called authorize_as_current_contract.
  StorageKey absent;        // The key that its last act looked for and did not find, if any.
  std::optional<StorageRead> last_read;
  // The last host function that it called itself, and how many calls it and the host have open.
  std::string_view last_call;
  std::vector<Word> last_arguments;
  std::size_t open_calls = 0;

  // Whether the last thing that it asked of the host was to take a value apart.
  [[nodiscard]] bool was_decoding() const;
};

struct FailedStep {
  std::vector<OpenFrame> frames;
  // Of a refusal: which call to require_auth it is, from 1, and its arguments.
  std::size_t call = 0;
  std::vector<Word> arguments;
};

struct FailedSteps {
  std::optional<FailedStep> origin;   // The first error that nothing recovered from.
  std::optional<FailedStep> refusal;  // The last demand for authorisation that was refused.
};

FailedSteps find_failed_steps(LogReader& log);

// These need a log with Detail::values, and throw Malformed for a value that has no XDR form.
std::vector<Value> arguments_of(const OpenFrame& frame, const LogReader& log);
// The call that lacked authorisation.
xdr::Function refused_function(const FailedStep& refusal, const LogReader& log);

}  // namespace soroprof
