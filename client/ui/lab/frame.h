// The lab's part in each frame: it joins a ClientLab to the session and to the picture.
#pragma once

#include "client/session/session.h"
#include "client/ui/lab/lab.h"
#include "client/ui/lab/overlays.h"

/// Tells the lab what the server has told, and the server what the lab asks. Returns false if a
/// request could not be sent.
bool lab_frame_exchange(ClientLab *lab, ClientSession *session, Nanoseconds now);

/// The view to make the picture from: with the islands' colours, if those are shown.
const View *lab_frame_tint(const ClientLab *lab, Tinting *tinting, const ClientSession *session,
                           const View *view);

/// Aims from the picture's camera, takes the readings, and draws them into the picture.
void lab_frame_show(ClientLab *lab, ClientSession *session, const View *view, Picture *picture);
