topple_test(mixer USES client_audio)
topple_test(sound USES client_audio)
topple_test(clips USES client_audio)
topple_test(cues USES client_audio)
