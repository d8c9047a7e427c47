# bundle_page(TARGET NAME FOLDER) gives TARGET the folder's main.js and style.css, each with all that
# it imports, as `embedded::NAME_script()` and `embedded::NAME_style()`.

function(bundle_page target name folder)
  set(viewer "${PROJECT_SOURCE_DIR}/viewer")
  set(output "${PROJECT_BINARY_DIR}/pages/${name}")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS
       "${folder}/*.js" "${folder}/*.css" "${viewer}/*.js" "${viewer}/*.css")
  add_custom_command(
    OUTPUT "${output}/main.js" "${output}/style.css"
    # The oldest browsers that the pages support.
    COMMAND "${ESBUILD}" "${folder}/main.js" "${folder}/style.css" --bundle --minify
            --target=chrome88,firefox78,safari14 --log-level=warning "--outdir=${output}"
    DEPENDS ${sources}
    VERBATIM)
  embed(${target} ${name}_script "${output}/main.js")
  embed(${target} ${name}_style "${output}/style.css")
endfunction()
