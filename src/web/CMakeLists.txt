# Debian ships cpp-httplib compiled, with its options only in its pkg-config file.
pkg_check_modules(httplib IMPORTED_TARGET cpp-httplib)
if(httplib_FOUND)
  set(httplib PkgConfig::httplib)
else()
  find_package(httplib REQUIRED)
  set(httplib httplib::httplib)
endif()
add_part(USES jobs report LIBRARIES ${httplib} PkgConfig::sodium)

embed(web app_page "${PROJECT_SOURCE_DIR}/webapp/page.html")
bundle_page(web app "${PROJECT_SOURCE_DIR}/webapp")
