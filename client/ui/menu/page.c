#include "client/ui/menu/pages.h"

void page_finish(MenuPage *page, UiRequest request) {
    page->has_result = true;
    page->result = request;
}

void page_open_subpage(MenuPage *page, Subpage subpage) {
    page->subpage = subpage;
    page->form.focus = 0;
}

Rect page_footer(Rect *area) {
    Rect footer = rect_cut_bottom(area, CONTROL_HEIGHT + 2);
    rect_cut_bottom(area, 12);
    return footer;
}

bool page_run_footer(MenuPage *page, Rect footer, bool is_ready, const char *label,
                     const char *note) {
    bool is_pressed = form_button(&page->form, rect_cut_right(&footer, PAGE_BUTTON_WIDTH),
                                  is_ready ? BUTTON_PRIMARY : BUTTON_DISABLED, label);
    canvas_text(page->form.canvas, footer, FAINT_STYLE, note);
    return is_pressed;
}

Rect page_fact_row(MenuPage *page, Rect *area, const char *label) {
    canvas_fill(page->form.canvas, rect_cut_top(area, 1), 0, COLOUR_CONTROL);
    rect_cut_top(area, GAP - 1);
    return form_row(&page->form, area, FACT_LABEL_WIDTH, label);
}

void page_draw_fact(MenuPage *page, Rect rect, const char *value) {
    canvas_text(page->form.canvas, rect, BODY_STYLE, value);
}

void page_explain_bind(MenuPage *page, Rect rect) {
    canvas_text(page->form.canvas, rect, NOTE_STYLE, "No: --bind keeps games on this computer.");
}
