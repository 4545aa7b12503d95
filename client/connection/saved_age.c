#include "client/connection/saved_age.h"

#include <stdio.h>
#include <time.h>

enum { MINUTE = 60, HOUR = 3600, DAY = 86400, MOST_DAYS = 999 };

static int64_t local_day(time_t time) {
    struct tm local = {0};
    localtime_r(&time, &local);
    return (time + local.tm_gmtoff) / DAY;
}

SavedAge saved_age(int64_t saved_at, int64_t now) {
    if (saved_at > now - MINUTE) return (SavedAge){"just now"};
    if (saved_at < now - (int64_t)MOST_DAYS * DAY) return (SavedAge){"long ago"};
    int days = (int)(local_day(now) - local_day(saved_at));
    SavedAge age;
    if (now - saved_at < HOUR)
        snprintf(age.text, sizeof age.text, "%d min ago", (int)(now - saved_at) / MINUTE);
    else if (days < 2)
        snprintf(age.text, sizeof age.text, "%s", days < 1 ? "today" : "yesterday");
    else
        snprintf(age.text, sizeof age.text, "%d days ago", days);
    return age;
}
