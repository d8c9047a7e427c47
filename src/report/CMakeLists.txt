add_part(USES advice)
target_include_directories(report SYSTEM PRIVATE "${PROTOZERO_INCLUDE_DIR}")

set(viewer "${PROJECT_SOURCE_DIR}/viewer")
embed(report viewer_page "${viewer}/page.html")
bundle_page(report viewer "${viewer}")
bundle_page(report compare "${viewer}/compare")
