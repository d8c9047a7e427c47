# Debian ships cpp-httplib compiled, with its options only in its pkg-config file.
pkg_check_modules(httplib IMPORTED_TARGET cpp-httplib)
if(httplib_FOUND)
  set(httplib PkgConfig::httplib)
else()
  find_package(httplib REQUIRED)
  set(httplib httplib::httplib)
endif()
add_part(USES jobs report LIBRARIES ${httplib} PkgConfig::sodium)

set(app "${PROJECT_SOURCE_DIR}/webapp")
set(viewer "${PROJECT_SOURCE_DIR}/viewer")
set(bundle "${PROJECT_BINARY_DIR}/webapp")
file(GLOB_RECURSE app_sources CONFIGURE_DEPENDS
     "${app}/*.js" "${app}/*.css" "${viewer}/*.js" "${viewer}/*.css")
add_custom_command(
  OUTPUT "${bundle}/main.js" "${bundle}/style.css"
  COMMAND "${ESBUILD}" "${app}/main.js" "${app}/style.css" --bundle --minify
          --target=chrome88,firefox78,safari14 --log-level=warning "--outdir=${bundle}"
  DEPENDS ${app_sources}
  VERBATIM)
embed(web app_page "${app}/page.html")
embed(web app_script "${bundle}/main.js")
embed(web app_style "${bundle}/style.css")
