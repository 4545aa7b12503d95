#include "server/physics/bonds/blow_sites.h"

BlowSite *blows_site_for(Blows *blows, BodyId id) {
    BlowMarks *marks = &blows->marks.items[id];
    if (marks->site_in != blows->number) {
        marks->site_in = blows->number;
        marks->site = (uint32_t)blows->sites.count;
        array_push(&blows->sites, (BlowSite){.id = id});
    }
    return &blows->sites.items[marks->site];
}

void blows_sum_impulses(Blows *blows, const Bodies *bodies, bool from_outside) {
    for (size_t i = 0; i < blows->sites.count; i++)
        blows->sites.items[i].received = blows->sites.items[i].pushed;
    for (size_t i = 0; i < 2 * blows->links.count; i++) {
        const BlowLink *link = &blows->links.items[i / 2];
        const BodyId id = link->body[i % 2];
        if (!bodies_is_bonded(bodies, id)
            || (from_outside ? !link->is_contact : blows_has_node(blows, id)))
            continue;
        BlowSite *site = blows_site_for(blows, id);
        site->received = wrench_add_scaled(site->received, blow_link_impulse(link, i % 2), 1);
    }
}
