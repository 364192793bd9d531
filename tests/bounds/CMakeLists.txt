wavecert_add_tests(bounds compare wavecert::compare)
