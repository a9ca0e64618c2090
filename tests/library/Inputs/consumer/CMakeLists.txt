cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C)

find_package(ferry 0.1 REQUIRED)
add_executable(heat ../../../../examples/heat.c)
target_compile_options(heat PRIVATE -fopenacc -foffload=disable)
target_link_options(heat PRIVATE -fopenacc -foffload=disable)
target_link_libraries(heat PRIVATE ferry::ferry m)
