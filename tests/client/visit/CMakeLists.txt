topple_test(invitation USES client_visit)
topple_test(rejoin USES client_visit)
