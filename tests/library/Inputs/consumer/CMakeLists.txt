cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C Fortran)

find_package(ferry 0.1 REQUIRED)
add_compile_options(-fopenacc -foffload=disable)
add_link_options(-fopenacc -foffload=disable)

add_executable(heat ../../../../examples/heat.c)
target_link_libraries(heat PRIVATE ferry::ferry m)
add_executable(nested_types ../../nested_types.f90)
target_link_libraries(nested_types PRIVATE ferry::fortran)
