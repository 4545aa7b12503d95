#include "client/ui/menu/dialog.h"

#include <GLFW/glfw3.h>
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "common/base/text.h"

#define DIALOG_WIDTH 480.0f
#define BUTTON_WIDTH 136.0f
#define BUTTON_HEIGHT (CONTROL_HEIGHT + 2)

Dialog dialog_for_problem(const char *title, const char *sentence) {
    Dialog dialog = {.dismiss = "OK", .password = {.limit = UI_PASSWORD_BYTES, .is_secret = true}};
    text_copy_trimmed(dialog.title, sizeof dialog.title, title);
    text_copy_trimmed(dialog.text, sizeof dialog.text - 1, sentence ? sentence : "");

    // Errors are worded for a terminal. One that begins with a path or an address keeps its case.
    char *text = dialog.text;
    size_t length = strlen(text);
    if (text[strspn(text, "abcdefghijklmnopqrstuvwxyz")] == ' ')
        text[0] = (char)toupper((unsigned char)text[0]);
    if (length > 0 && !strchr(".?!", text[length - 1])) text[length] = '.';
    return dialog;
}

Dialog dialog_for_disconnection(uint32_t disconnect_reason, const char *sentence,
                                const char *address) {
    const char *title = "Disconnected", *go_on = "Try again";
    switch (disconnect_reason) {
    case DISCONNECT_NONE: title = *address ? "No connection" : "The game stopped"; break;
    case DISCONNECT_SERVER_STOPPED: title = "The game has ended"; break;
    case DISCONNECT_SERVER_FULL: title = "No room"; break;
    case DISCONNECT_WRONG_PASSWORD: title = "Password needed", go_on = "Join"; break;
    case DISCONNECT_CLIENT_TOO_OLD:
    case DISCONNECT_SERVER_TOO_OLD: title = "Another version", go_on = NULL; break;
    case DISCONNECT_KICKED: title = "Kicked", go_on = NULL; break;
    case DISCONNECT_BANNED: title = "Banned", go_on = NULL; break;
    case DISCONNECT_CROWDED_ADDRESS:
    case DISCONNECT_TOO_MANY_JOINS: title = "Turned away"; break;
    default: break;
    }
    Dialog dialog = dialog_for_problem(title, sentence);
    if (!strstr(dialog.text, address))
        text_copy_trimmed(dialog.address, sizeof dialog.address, address);
    dialog.asks_password = *address && disconnect_reason == DISCONNECT_WRONG_PASSWORD;
    dialog.go_on = *address ? go_on : NULL;
    dialog.dismiss = "To the menu";
    dialog.request = UI_RETRY;
    return dialog;
}

Dialog dialog_for_open_server(const char *address) {
    Dialog dialog = dialog_for_problem(
        "Password not known",
        "This server lets anyone in, and does not know the password that you gave. If you expected "
        "it to, check the password and the address: this may be another server.");
    text_copy_trimmed(dialog.address, sizeof dialog.address, address);
    dialog.go_on = "Join without it";
    dialog.dismiss = "To the menu";
    dialog.request = UI_RETRY_OPEN;
    dialog.is_risky = true;
    dialog.form.focus = 1;
    return dialog;
}

Dialog dialog_for_locked_server(const UiServer *server) {
    Dialog dialog = dialog_for_problem("Password needed", "Ask the server's host for it");
    text_copy_trimmed(dialog.address, sizeof dialog.address, server->address);
    dialog.asks_password = true;
    dialog.go_on = "Join";
    dialog.dismiss = "Back";
    dialog.request = UI_JOIN;
    return dialog;
}

UiRequest dialog_request(const Dialog *dialog) {
    UiRequest request = {.kind = dialog->request};
    memcpy(request.address, dialog->address, sizeof request.address);
    memcpy(request.password, dialog->password.text, UI_PASSWORD_BYTES);
    return request;
}

static DialogOutcome run_buttons(Dialog *dialog, Rect row) {
    Form *form = &dialog->form;
    DialogOutcome outcome = DIALOG_OPEN;
    Rect last = rect_cut_right(&row, BUTTON_WIDTH);
    bool leads_on = dialog->go_on && !dialog->is_risky;
    if (dialog->go_on) {
        rect_cut_right(&row, GAP + 2);
        ButtonKind kind = leads_on ? BUTTON_PRIMARY : BUTTON_PLAIN;
        if (dialog->asks_password && !dialog->password.text[0]) kind = BUTTON_DISABLED;
        if (form_button(form, rect_cut_right(&row, BUTTON_WIDTH), kind, dialog->go_on))
            outcome = DIALOG_ACCEPTED;
    }
    if (form_button(form, last, leads_on ? BUTTON_PLAIN : BUTTON_PRIMARY, dialog->dismiss)
        || event_take_key(form->event, GLFW_KEY_ESCAPE))
        outcome = DIALOG_DISMISSED;
    return outcome;
}

DialogOutcome dialog_run(Dialog *dialog, Canvas *canvas, Event *event) {
    float width = strlen(dialog->text) > 400 ? 1.6f * DIALOG_WIDTH : DIALOG_WIDTH;
    float head = dialog->address[0] ? 60 : 40, field = dialog->asks_password ? 48 : 0;
    float rest = 2 * PADDING + head + field + 20 + BUTTON_HEIGHT;
    float text =
        float_min(canvas_paragraph_height(canvas, width - 2 * PADDING, BODY_STYLE, dialog->text),
                  canvas->height - 2 * MARGIN - rest);
    Rect area = canvas_middle(canvas, width, rest + text);
    theme_panel(canvas, area);
    area = rect_inset(area, PADDING, PADDING);

    Rect top = rect_cut_top(&area, head);
    canvas_text(canvas, rect_cut_top(&top, 28), HEADING_STYLE, dialog->title);
    canvas_text(canvas, rect_cut_top(&top, 20), NOTE_STYLE, dialog->address);
    canvas_paragraph(canvas, rect_cut_top(&area, text), BODY_STYLE, dialog->text);

    Form *form = &dialog->form;
    form_begin(form, canvas, event);
    Rect entry = rect_cut_top(&area, field);
    if (dialog->asks_password)
        form_field(form, rect_cut_bottom(&entry, CONTROL_HEIGHT), &dialog->password, "Password");
    DialogOutcome outcome = run_buttons(dialog, rect_cut_bottom(&area, BUTTON_HEIGHT));
    form_end(form);
    return outcome;
}

bool dialog_run_joining(const UiModel *model, Canvas *canvas, Event *event) {
    enum { DOTS = 5 };
    Rect area = canvas_middle(canvas, 380, 184);
    theme_panel(canvas, area);
    area = rect_inset(area, PADDING, PADDING);
    canvas_text(canvas, rect_cut_top(&area, 28), style_centred(HEADING_STYLE),
                model->address ? "Joining" : "Starting the game");
    canvas_text(canvas, rect_cut_top(&area, 24), style_centred(DIM_STYLE),
                model->address ? model->address : "Stacking the bricks");

    float turn = (float)time_to_seconds(model->now % SECOND);
    for (int i = 0; i < DOTS; i++) {
        float swell = 0.5f + 0.5f * sinf(2 * PI * (turn - (float)i / (2 * DOTS)));
        canvas_disc(canvas, canvas->width / 2 + 16 * ((float)i - (DOTS - 1) / 2.0f), area.y + 20,
                    2.5f + 2 * swell, COLOUR_ACCENT);
    }
    Form form = {.is_idle = true};  // so that a second Enter does not undo the first
    form_begin(&form, canvas, event);
    Rect row = rect_cut_bottom(&area, BUTTON_HEIGHT);
    return form_button(&form, rect_inset(row, (row.width - BUTTON_WIDTH) / 2, 0), BUTTON_PLAIN,
                       "Cancel (Esc)")
           || event_take_key(event, GLFW_KEY_ESCAPE);
}
