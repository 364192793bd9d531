add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})

# Not built here: this only puts the example into compile_commands.json, for clang-tidy.
file(GLOB example_sources ${PROJECT_SOURCE_DIR}/examples/library/*.cc)
add_library(library_example OBJECT EXCLUDE_FROM_ALL ${example_sources})
target_link_libraries(library_example PRIVATE wavecert::compare GTest::gmock torch)
wavecert_configure(library_example)
