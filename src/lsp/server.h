// The language server. docs/use-an-editor.md describes what it offers.
#pragma once

#include "lsp/settings.h"

namespace soroprof::lsp {

// Serves on standard input and output until the client leaves. Returns false if it did not ask the
// server to shut down first.
bool serve(const Settings& defaults);

}  // namespace soroprof::lsp
