# Only the files in parser/ include Flang. Its headers are C++17, and slow to compile.
foreach(name Semantics Evaluate Parser Support Decimal)
  find_library(FORTRAN_${name} Fortran${name} HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
  list(APPEND flang_libraries ${FORTRAN_${name}})
endforeach()
find_path(FLANG_MODULE_DIR iso_c_binding.mod HINTS ${LLVM_INCLUDE_DIRS} PATH_SUFFIXES flang REQUIRED)
find_program(FLANG flang HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

add_library(ferry_flang_parser STATIC parser/parser.cpp parser/parse_tree.cpp parser/symbols.cpp)
set_target_properties(ferry_flang_parser PROPERTIES CXX_STANDARD 17)
target_include_directories(ferry_flang_parser PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(ferry_flang_parser SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(ferry_flang_parser PRIVATE
  FLANG_LITTLE_ENDIAN=1 FERRY_FLANG_MODULE_DIR="${FLANG_MODULE_DIR}")
target_compile_options(ferry_flang_parser PRIVATE -O1)
target_link_libraries(ferry_flang_parser PRIVATE ${flang_libraries} clang-cpp LLVM quadmath)
target_link_directories(ferry_flang_parser PUBLIC ${LLVM_LIBRARY_DIR})
# The GNU linker takes half a minute over these libraries.
target_link_options(ferry_flang_parser INTERFACE
  -B${LLVM_TOOLS_BINARY_DIR} -fuse-ld=lld LINKER:--gc-sections)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ferry_flang STATIC ${sources})
target_compile_options(ferry_flang PRIVATE -O1)
target_precompile_headers(ferry_flang PRIVATE unit_builder.h <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h>)
target_compile_definitions(ferry_flang PRIVATE FERRY_FLANG_MODULE_DIR="${FLANG_MODULE_DIR}")
target_link_libraries(ferry_flang PUBLIC ferry_project ferry_flang_parser PRIVATE ferry_frontend)

# The modules that the checker parses programs with, as Flang compiles them.
set(installed_dir ${CMAKE_INSTALL_LIBDIR}/ferry/stand_ins/fortran)
set(built_dir ${PROJECT_BINARY_DIR}/${installed_dir})
file(GLOB headers CONFIGURE_DEPENDS stand_ins/*.h)
file(GLOB modules CONFIGURE_DEPENDS stand_ins/*.f90)
file(MAKE_DIRECTORY ${built_dir})
foreach(header IN LISTS headers)
  configure_file(${header} ${built_dir}/ COPYONLY)
endforeach()
foreach(source IN LISTS modules ITEMS ${PROJECT_SOURCE_DIR}/src/fortran/ferry.f90)
  cmake_path(GET source STEM name)
  add_custom_command(OUTPUT ${built_dir}/${name}.mod DEPENDS ${source} ${headers}
    COMMAND ${FLANG} -fsyntax-only -w -module-dir ${built_dir} ${source}
    COMMAND ${CMAKE_COMMAND} -E touch ${built_dir}/${name}.mod)
  list(APPEND compiled ${built_dir}/${name}.mod)
endforeach()
add_custom_target(ferry_fortran_stand_ins DEPENDS ${compiled})
add_dependencies(ferry_flang ferry_fortran_stand_ins)
install(FILES ${headers} ${compiled} DESTINATION ${installed_dir})
