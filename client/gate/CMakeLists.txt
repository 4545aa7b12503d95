topple_library(SOURCES gate.c USES client_session common_base common_secure)
