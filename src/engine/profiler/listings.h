// Gathers the code that a profile ran, for the viewers.
#pragma once

#include <cstddef>
#include <vector>

#include "engine/profiler/profiler.h"
#include "model/listings.h"
#include "model/profile.h"

namespace soroprof {

inline constexpr std::size_t max_listed_instructions = 50'000;

// A page may be shared, so it is stricter than the terminal about which source files it shows.
enum class SourceFor : std::uint8_t { page, terminal };

// The lines of a source file, made safe to show in a listing.
std::vector<std::string> printable_lines(std::string_view text);

std::vector<SourceListing> source_listings(const Profile& profile, const Symbols& symbols,
                                           SourceFor reader);
// Every Wasm function that was billed, as far as there is room. The result has no source files.
Listings wasm_listings(const ProfiledCall& trace);

}  // namespace soroprof
