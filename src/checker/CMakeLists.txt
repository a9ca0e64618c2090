# One library for each layer. The order of target_link_libraries is the order of the layers.
find_package(fmt CONFIG REQUIRED)
find_package(cereal CONFIG REQUIRED)
find_library(CLANG_CPP clang-cpp HINTS ${LLVM_LIBRARY_DIR} REQUIRED)

function(ferry_add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX /frontend/flang/)
  add_library(ferry_${name} STATIC ${sources})
  target_include_directories(ferry_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(ferry_${name} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
  target_link_libraries(ferry_${name} PUBLIC LLVM fmt::fmt ${ARGN})
endfunction()

ferry_add_layer(ir cereal::cereal)
ferry_add_layer(analysis ferry_ir)
target_precompile_headers(ferry_analysis PRIVATE analysis/machine.h <llvm/ADT/STLExtras.h>)
ferry_add_layer(project ferry_ir)
ferry_add_layer(frontend ferry_project ${CLANG_CPP})

# Clang's headers are large, so they are precompiled, and what includes them is not optimised hard.
target_precompile_headers(ferry_frontend PRIVATE frontend/clang/clang_headers.h)
target_compile_options(ferry_frontend PRIVATE -O1)
target_compile_definitions(ferry_frontend PRIVATE FERRY_CLANG_PATH="${LLVM_TOOLS_BINARY_DIR}/clang")
add_subdirectory(frontend/flang)
target_link_libraries(ferry_frontend PUBLIC ferry_flang)

ferry_add_layer(report ferry_ir)
ferry_add_layer(rules ferry_analysis ferry_report)
target_precompile_headers(ferry_rules PRIVATE rules/remedies.h)
target_compile_options(ferry_rules PRIVATE -O1)

# Each page in docs/rules makes a rule, whose code is the file of the same name in rules/.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/rules/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(rule_list "")
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  string(MAKE_C_IDENTIFIER ${name} identifier)
  file(READ ${page} text)
  string(APPEND rule_list "FERRY_RULE(${identifier}, \"${name}\", R\"page(${text})page\")\n")
endforeach()
file(CONFIGURE OUTPUT rule_list.inc CONTENT "@rule_list@" @ONLY)
target_include_directories(ferry_report PUBLIC ${CMAKE_CURRENT_BINARY_DIR})

# The headers that the checker parses programs with.
set(stand_in_dir ${CMAKE_INSTALL_LIBDIR}/ferry/stand_ins)
foreach(header openacc.h ferry.h)
  configure_file(frontend/stand_ins/${header} ${PROJECT_BINARY_DIR}/${stand_in_dir}/${header} COPYONLY)
  install(FILES frontend/stand_ins/${header} DESTINATION ${stand_in_dir})
endforeach()
