topple_library(SOURCES address_book.c gate.c USES common_base common_secure server_session)
