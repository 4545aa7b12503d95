topple_library(USES server_lab)

# Nothing reads the floating-point flags, and keeping them right would stop the scan's vectors.
set_source_files_properties(estimate.c PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
