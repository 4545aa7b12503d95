#include "server/replication/page_sender.h"

#define SHARE_OF_BUDGET 0.4

enum {
    // With its headers. Less would go mostly on those, and the thinnest budget holds this much.
    LEAST_PAGE_COST = 256 + PAGE_OVERHEAD_BYTES,
    MAX_PAGES_PER_SEND = 4,
};

void page_sender_clear(PageSender *sender) {
    reporter_destroy(sender->reporter);
    *sender = (PageSender){0};
}

/// Spends at most `bytes`, which the budget has.
static void send_pages(PageSender *sender, const PageTurn *turn, double bytes) {
    if (!sender->reporter) sender->reporter = reporter_create();
    Bucket *budget = &turn->stream->budget;
    ReadingsMessage *readings = &turn->scratch->readings;
    for (int pages = 0; pages < MAX_PAGES_PER_SEND && bytes >= LEAST_PAGE_COST; pages++) {
        uint32_t size = (uint32_t)fmin(bytes - PAGE_OVERHEAD_BYTES, sizeof readings->page.bytes);
        if (!reporter_fill(sender->reporter, turn->instruments, &turn->subscriber, size,
                           &readings->page))
            return;
        turn->scratch->kind = MESSAGE_READINGS;
        readings->world_number = turn->world_number;
        message_send(turn->scratch, budget, turn->stream->peer, turn->outbox);
        double cost = readings->page.size + PAGE_OVERHEAD_BYTES;
        bytes -= cost;
        sender->share.tokens = fmax(sender->share.tokens - cost, 0);
    }
}

bool page_sender_spend_share(PageSender *sender, const PageTurn *turn) {
    Bucket *budget = &turn->stream->budget, *share = &sender->share;
    share->rate = SHARE_OF_BUDGET * budget->rate;
    share->depth = budget->depth;
    bucket_fill(share, turn->now);
    // While the updates leave room, one large page after them is cheaper than two small ones.
    if (sender->had_leftovers || share->tokens < LEAST_PAGE_COST) return true;
    bucket_fill(budget, turn->now);
    if (budget->tokens < LEAST_PAGE_COST) return false;
    // If the link is wide enough, the updates do not lose their turn.
    double room = fmax(budget->tokens - stream_least_budget(turn->stream), LEAST_PAGE_COST);
    send_pages(sender, turn, fmin(share->tokens, room));
    return true;
}

void page_sender_spend_leftovers(PageSender *sender, const PageTurn *turn) {
    // With less, the updates may have been waiting for more.
    double bytes = turn->stream->budget.tokens;
    sender->had_leftovers = bytes >= fmax(stream_least_budget(turn->stream), LEAST_PAGE_COST);
    if (sender->had_leftovers) send_pages(sender, turn, bytes);
}
