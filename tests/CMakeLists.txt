find_package(GTest CONFIG REQUIRED)
include(GoogleTest)
find_program(LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

# Runs the lit tests below tests/<folder> as one CTest test.
function(ferry_add_lit_suite folder)
  add_test(NAME lit.${folder} COMMAND ${LIT} -v ${PROJECT_BINARY_DIR}/tests/${folder})
endfunction()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
ferry_add_lit_suite(run)
ferry_add_lit_suite(sanitize)
add_subdirectory(library)
add_subdirectory(checker)
