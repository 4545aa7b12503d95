topple_library(USES Threads::Threads)
