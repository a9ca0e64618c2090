find_package(CLI11 CONFIG REQUIRED)

# Where the command's own files are, seen from its folder; see installation.h.
file(RELATIVE_PATH private_dir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/ferry)
file(RELATIVE_PATH include_dir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ferry_command ${sources})
set_target_properties(ferry_command PROPERTIES OUTPUT_NAME ferry)
target_include_directories(ferry_command PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(ferry_command PRIVATE
  FERRY_VERSION="${PROJECT_VERSION}"
  FERRY_PRIVATE_DIR="${private_dir}"
  FERRY_INCLUDE_DIR="${include_dir}")
target_link_libraries(ferry_command PRIVATE CLI11::CLI11 ferry_driver)
add_dependencies(ferry_command ferry_emulator ferry_hooks ferry_reporter ferry_sanitizer)
install(TARGETS ferry_command)
install(FILES ${PROJECT_SOURCE_DIR}/docs/ferry.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
