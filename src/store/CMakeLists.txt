find_package(SQLite3 REQUIRED)
pkg_check_modules(libpq REQUIRED IMPORTED_TARGET libpq)
add_part(USES analysis symbols trace LIBRARIES SQLite::SQLite3 PkgConfig::libpq PkgConfig::zstd)
