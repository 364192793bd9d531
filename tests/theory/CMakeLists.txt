wavecert_add_tests(theory compare wavecert::compare nlohmann_json::nlohmann_json)
