topple_test(math USES common_math)
