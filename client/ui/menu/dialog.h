// A message that waits for an answer, and the card that shows while a game is being joined.
#pragma once

#include "client/ui/model.h"
#include "client/ui/widgets/form.h"

typedef struct {
    char title[96], text[sizeof(Error) + 1];
    char address[UI_ADDRESS_BYTES + 1];  // that it is about; may be empty
    const char *go_on, *dismiss;         // the buttons; `go_on` may be NULL
    UiRequestKind request;               // that `go_on` makes
    bool asks_password;
    bool is_risky;  // so Enter dismisses it
    TextField password;
    Form form;
} Dialog;

typedef enum { DIALOG_OPEN, DIALOG_DISMISSED, DIALOG_ACCEPTED } DialogOutcome;

Dialog dialog_for_problem(const char *title, const char *sentence);

/// `address` is empty for one's own server.
Dialog dialog_for_disconnection(uint32_t disconnect_reason, const char *sentence,
                                const char *address);
Dialog dialog_for_open_server(const char *address);
Dialog dialog_for_locked_server(const UiServer *server);

/// Draws it, and acts on the event.
DialogOutcome dialog_run(Dialog *dialog, Canvas *canvas, Event *event);

/// What an accepted dialog asks for.
UiRequest dialog_request(const Dialog *dialog);

/// Returns true when the player gives up.
bool dialog_run_joining(const UiModel *model, Canvas *canvas, Event *event);
