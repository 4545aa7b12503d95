// What every page of the menu draws with, and how it reports back.
#pragma once

#include "client/ui/model.h"
#include "client/ui/widgets/form.h"

#define PAGE_BUTTON_WIDTH 150.0f
#define FACT_LABEL_WIDTH 120.0f
#define NOTE_STYLE style_plain(TEXT_SMALL, COLOUR_DIM)

/// What shows in place of "This game".
typedef enum { SUBPAGE_NONE, SUBPAGE_SCENE, SUBPAGE_KICK } Subpage;

typedef struct {
    Form form;  // idle while the keys go to the menu's column
    Subpage subpage;
    UiHostFlags flags;
    UiRequests *requests;  // that leave the menu open
    bool has_result;
    UiRequest result;
} MenuPage;

/// Has the menu make the request, and close.
void page_finish(MenuPage *page, const UiRequest *request);

void page_open_subpage(MenuPage *page, Subpage subpage);

/// Cuts off the strip for a page's buttons.
Rect page_footer(Rect *area);

/// As form_row, below a rule.
Rect page_fact_row(MenuPage *page, Rect *area, const char *label);
void page_draw_fact(MenuPage *page, Rect rect, const char *value);

/// In place of a switch that --bind keeps off.
void page_explain_bind(MenuPage *page, Rect rect);
