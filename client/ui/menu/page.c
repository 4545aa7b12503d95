#include "client/ui/menu/page.h"

void page_finish(MenuPage *page, const UiRequest *request) {
    page->has_result = true;
    page->result = *request;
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

Rect page_fact_row(MenuPage *page, Rect *area, const char *label) {
    canvas_fill(page->form.canvas, rect_cut_top(area, 1), 0, COLOUR_CONTROL);
    rect_cut_top(area, GAP - 1);
    return form_row(&page->form, area, FACT_LABEL_WIDTH, label);
}

void page_draw_fact(MenuPage *page, Rect rect, const char *value) {
    canvas_text(page->form.canvas, rect, style_plain(TEXT_BODY, COLOUR_TEXT), value);
}

void page_explain_bind(MenuPage *page, Rect rect) {
    canvas_text(page->form.canvas, rect, NOTE_STYLE, "No: --bind keeps games on this computer.");
}
