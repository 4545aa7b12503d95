// Joins the lab's desk to the session.
#pragma once

#include "client/lab/desk.h"
#include "client/lab/overlays.h"
#include "client/session/session.h"

/// Tells the desk what the server has told, and the server what the desk asks. Returns false if a
/// request could not be sent.
bool lab_exchange(Desk *desk, ClientSession *session, Nanoseconds now);

/// The view to make the picture from: with the islands' colours, if those are shown.
const View *lab_tint(const Desk *desk, Tinting *tinting, const ClientSession *session,
                     const View *view);

/// Aims from the picture's camera, takes the readings, and draws them into the picture.
void lab_show(Desk *desk, ClientSession *session, const View *view, Picture *picture);
