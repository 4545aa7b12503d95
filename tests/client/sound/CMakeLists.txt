topple_test(mixer USES client_sound)
topple_test(sound USES client_sound)
topple_test(cues USES client_sound)
