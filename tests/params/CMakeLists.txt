wavecert_add_tests(params params)
