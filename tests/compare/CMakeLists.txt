wavecert_add_tests(compare compare wavecert::compare nlohmann_json::nlohmann_json)
