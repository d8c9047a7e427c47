// What an editor sends to make the language server start measuring.
#pragma once

#include <fmt/format.h>

#include <string>

namespace soroprof::test {

inline std::string start_of_lsp_session() {
  std::string messages;
  for (
      const std::string body :
      {R"({"id":1,"method":"initialize","params":{"capabilities":{"window":{"workDoneProgress":true}}}})",
       R"({"method":"initialized","params":{}})"})
    messages += fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
  return messages;
}

}  // namespace soroprof::test
