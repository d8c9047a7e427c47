// Lines for standard error. They may hold a stranger's words, so they are made printable here.
#pragma once

#include <string_view>

#include "base/error.h"
#include "base/task.h"

namespace soroprof {

void print_message(MessageKind kind, std::string_view line, bool with_details = false);
void report_error(const Error& error);

}  // namespace soroprof
