// What a call should declare, given what it used.
#pragma once

#include <vector>

#include "engine/host/recording.h"
#include "model/simulation.h"

namespace soroprof {

// How much of a transaction's size is the invocation's: its function, auth and declaration.
std::int64_t size_in_envelope(const Invocation& invocation, bool is_declared);

// Exactly what it used, with the least fee that pays for that.
Declared measured_declaration(Invocation invocation, const Outcome& outcome);
// With a margin for state that changes before the call is applied.
Declared suggested_declaration(Invocation invocation, const Outcome& outcome);

// `declared` may be null.
std::vector<DeclaredResource> resource_rows(const Declared& measured, const Declared* declared,
                                            const Declared& suggested);

}  // namespace soroprof
