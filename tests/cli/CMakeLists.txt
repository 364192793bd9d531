wavecert_add_tests(cli cli nlohmann_json::nlohmann_json)
target_compile_definitions(test_cli PRIVATE WAVECERT_PROGRAM="$<TARGET_FILE:wavecert>")
add_dependencies(test_cli wavecert)
