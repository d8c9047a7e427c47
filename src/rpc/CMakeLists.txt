find_package(CURL REQUIRED)
add_part(USES ledger LIBRARIES CURL::libcurl PkgConfig::sodium)
