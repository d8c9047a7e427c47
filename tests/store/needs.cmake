target_link_libraries(soroprof-tests PRIVATE web)
