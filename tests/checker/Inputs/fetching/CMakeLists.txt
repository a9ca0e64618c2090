cmake_minimum_required(VERSION 3.25)
project(fetching C)

include(FetchContent)
FetchContent_Declare(ferry GIT_REPOSITORY ${FERRY_URL} GIT_TAG main)
FetchContent_MakeAvailable(ferry)

add_executable(heat ${ferry_SOURCE_DIR}/examples/heat.c)
target_compile_options(heat PRIVATE -fopenacc -foffload=disable)
target_link_options(heat PRIVATE -fopenacc -foffload=disable)
target_link_libraries(heat PRIVATE ferry::ferry m)
