set(CMAKE_UNITY_BUILD OFF)
add_executable(soroprof-overhead overhead.cpp)
target_link_libraries(soroprof-overhead PRIVATE allocator jobs)
