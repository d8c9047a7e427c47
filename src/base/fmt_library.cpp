// The compiled half of fmt, for systems that have no static library of it. Using fmt as headers
// alone would compile all this again in every folder.
#ifndef SOROPROF_HAS_STATIC_FMT
#include <fmt/format-inl.h>

#include <locale>

template std::locale fmt::detail::locale_ref::get<std::locale>() const;
template fmt::detail::locale_ref::locale_ref(const std::locale&);
template fmt::detail::thousands_sep_result<char> fmt::detail::thousands_sep_impl<char>(locale_ref);
template char fmt::detail::decimal_point_impl<char>(locale_ref);
#endif
