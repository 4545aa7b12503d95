#include "server/host/lab_notice.h"

#include <stdio.h>

typedef struct {
    char text[16];
} Amount;

static Amount amount_of(float law) {
    Amount amount = {"as in the scene"};
    if (law >= 0) snprintf(amount.text, sizeof amount.text, "%.3g", (double)law);
    return amount;
}

Line lab_notice(const Name *asker, const LabRequest *request) {
    static const char *const deeds[LAB_REQUEST_KIND_COUNT] = {
        [LAB_PAUSE] = "paused the world",
        [LAB_PLAY] = "let the world run",
        [LAB_STEP] = "stepped the world on",
        [LAB_SEEK] = "went to another moment",
        [LAB_SLOW] = "set the world to full speed",
        [LAB_SPAWN] = "added a body",
        [LAB_DELETE] = "deleted a body",
        [LAB_REPEAT_SHOT] = "repeated the last shot",
        [LAB_RETAKE_SHOT] = "went back to take the last shot again",
        [LAB_RESTART] = "started the scene again",
    };
    const Laws *laws = &request->laws;
    Line line = {0};
    size_t size = sizeof line.text;
    if (request->kind == LAB_SET_LAWS)
        snprintf(line.text, size, "%s set gravity %.3g, friction %s, restitution %s, iterations %u",
                 asker->text, (double)vec3_length(laws->gravity), amount_of(laws->friction).text,
                 amount_of(laws->restitution).text, laws->iterations);
    else if (request->kind == LAB_SLOW && request->slowness > 1)
        snprintf(line.text, size, "%s set the world to 1/%u speed", asker->text, request->slowness);
    else if (request->kind == LAB_STEP && request->ticks < 0)
        snprintf(line.text, size, "%s rewound the world", asker->text);
    else if (deeds[request->kind])
        snprintf(line.text, size, "%s %s", asker->text, deeds[request->kind]);
    return line;
}
