topple_test(handshake USES common_secure)
topple_test(seal USES common_secure)
