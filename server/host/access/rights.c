#include "server/host/access/rights.h"

bool rights_allow(LabRights rights, LabRequestKind kind, Error *refusal) {
    if (kind == LAB_RELEASE || (kind == LAB_PLAY && rights.is_paused_by_lesson)) return true;
    if (!rights.is_admin && !rights.is_open_to_all)
        return error_fail(refusal, "the lab is for admins here; join with the admin password, or "
                                   "host with --lab");
    if (rights.mode == MODE_SANDBOX || kind == LAB_SAVE) return true;
    return error_fail(refusal,
                      "time and the world cannot be changed during %s; that needs the "
                      "sandbox mode",
                      rights.mode == MODE_PAR ? "Par" : "Versus");
}
