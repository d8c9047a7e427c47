add_part(USES advice)
target_include_directories(report SYSTEM PRIVATE "${PROTOZERO_INCLUDE_DIR}")

# The viewer is bundled for the oldest browsers that it supports.
set(viewer "${PROJECT_SOURCE_DIR}/viewer")
set(bundle "${PROJECT_BINARY_DIR}/viewer")
file(GLOB_RECURSE viewer_sources CONFIGURE_DEPENDS "${viewer}/*.js" "${viewer}/*.css")
add_custom_command(
  OUTPUT "${bundle}/main.js" "${bundle}/style.css"
  COMMAND "${ESBUILD}" "${viewer}/main.js" "${viewer}/style.css" --bundle --minify
          --target=chrome88,firefox78,safari14 --log-level=warning "--outdir=${bundle}"
  DEPENDS ${viewer_sources}
  VERBATIM)
add_custom_command(
  OUTPUT "${bundle}/compare/main.js" "${bundle}/compare/style.css"
  COMMAND "${ESBUILD}" "${viewer}/compare/main.js" "${viewer}/compare/style.css" --bundle --minify
          --target=chrome88,firefox78,safari14 --log-level=warning "--outdir=${bundle}/compare"
  DEPENDS ${viewer_sources}
  VERBATIM)
embed(report compare_script "${bundle}/compare/main.js")
embed(report compare_style "${bundle}/compare/style.css")
embed(report viewer_page "${viewer}/page.html")
embed(report viewer_script "${bundle}/main.js")
embed(report viewer_style "${bundle}/style.css")
