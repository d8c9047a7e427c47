// Lines for standard error. They may hold a stranger's words, so they are made printable here.
#pragma once

#include <string_view>

#include "base/error.h"

namespace soroprof {

void tell(std::string_view line);
void warn(std::string_view line);
void report_error(const Error& error);

}  // namespace soroprof
