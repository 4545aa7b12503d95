topple_library(USES common_base common_math)

# Nothing reads the floating-point flags, and keeping them right would stop the vectors.
set_source_files_properties(quantise.c PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
