topple_library(SOURCES gate.c guest_book.c USES common_base common_secure server_session)
