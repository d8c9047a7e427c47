# `cmake --install`, and the packages that `cpack` makes.

include(GNUInstallDirs)
set(staged "${PROJECT_BINARY_DIR}/staged")
file(MAKE_DIRECTORY "${staged}")

# stellar-cli runs `stellar profile` as the program of this name.
file(CREATE_LINK soroprof "${staged}/stellar-profile" SYMBOLIC)
install(TARGETS soroprof)
# What is installed cannot build a host, so it has them all. The program looks in this very folder.
install(CODE "execute_process(COMMAND \"${CMAKE_COMMAND}\" --build \"${PROJECT_BINARY_DIR}\" --target hosts
              COMMAND_ERROR_IS_FATAL ANY)")
install(PROGRAMS ${host_files} DESTINATION lib/soroprof)
# scripts/package.sh compiles it. Without it, the program installs a slower one on first use.
install(PROGRAMS "$ENV{SOROPROF_BUILD_CACHE}/binaryen/bin/wasm-opt" DESTINATION lib/soroprof OPTIONAL)
install(FILES "${staged}/stellar-profile" TYPE BIN)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY examples/ledgers DESTINATION "${CMAKE_INSTALL_DOCDIR}/examples")

# The program prints these itself, so they are made when it is installed.
function(install_printed kind name folder)
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:soroprof>\" completions ${kind}
                OUTPUT_FILE \"${staged}/${name}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES "${staged}/${name}" DESTINATION "${folder}")
endfunction()
file(MAKE_DIRECTORY "${staged}/bash")
install_printed(man soroprof.1 "${CMAKE_INSTALL_MANDIR}/man1")
install_printed(bash bash/soroprof "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install_printed(zsh _soroprof "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")
install_printed(fish soroprof.fish "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")

set(CPACK_GENERATOR TGZ)
if(EXISTS /etc/debian_version)
  list(APPEND CPACK_GENERATOR DEB)
endif()
string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_SYSTEM_NAME)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Exact profiler for Soroban smart contracts")
set(CPACK_PACKAGE_CONTACT "The soroprof maintainers")
set(CPACK_PACKAGE_CHECKSUM SHA256)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Says which Rust line, host call and storage key spent each instruction,\nbyte and stroop of a call.")
include(CPack)
