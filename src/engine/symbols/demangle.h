// Rust symbols as their author wrote them.
#pragma once

#include <string>
#include <string_view>

namespace soroprof {

// Both of rustc's schemes, without the hash. Anything else is returned unchanged.
std::string demangle(std::string_view symbol);

// Drops generic arguments, and reduces `<a::Type<T> as b::Trait>::f` to `a::Type::f`.
std::string short_name(std::string_view demangled);

}  // namespace soroprof
