# embed(TARGET NAME FILE) gives TARGET `std::string_view soroprof::embedded::NAME()`, which returns
# the bytes of FILE and is declared in "embedded/NAME.h". Run as a script, this file writes that function.

if(CMAKE_SCRIPT_MODE_FILE)
  file(READ "${INPUT}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  file(WRITE "${OUTPUT}" "#include <string_view>
namespace soroprof::embedded {
std::string_view ${NAME}() {
  static constexpr char bytes[] = \"${escaped}\";
  return {bytes, sizeof bytes - 1};
}
}
")
  return()
endif()

function(embed target name file)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/embedded/${name}.h" CONTENT
       "#include <string_view>\nnamespace soroprof::embedded { std::string_view ${name}(); }\n")
  set(source "${PROJECT_BINARY_DIR}/embedded/${name}.cpp")
  add_custom_command(
    OUTPUT "${source}"
    COMMAND "${CMAKE_COMMAND}" "-DNAME=${name}" "-DINPUT=${file}" "-DOUTPUT=${source}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS "${file}" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    VERBATIM)
  target_sources(${target} PRIVATE "${source}")
endfunction()
