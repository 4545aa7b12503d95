// A page, in the order of its bits:
//
//     stamp | five flags | time | inspection | ledger's tick | survey's header | shortfalls' header
//           | shortfalls | inspected piece | inspected bonds | inspected joints
//           | inspected contacts | ledger's entries | bonded bodies | sightings
//
// An inspection fits in MIN_PAGE_BYTES, as do the other headers together. The lists take the rest.
#include "common/protocol/readings_page.h"

#include "common/protocol/wire/readings.h"

enum { LIST_COUNT = 8, ALLOWED_STEPS = 255, RECENT_OUTLINES = 48 };

/// Bits of fraction: each halves the error, which is 0.8% at 6.
enum { COARSE = 4, PLAIN = 6, FINE = 10 };

/// What the last item of a list was, for the next to be coded against.
typedef struct {
    PageContents *contents;
    uint32_t slot, age;
    int32_t place[3];
    BondOutline outlines[RECENT_OUTLINES];  // the last used first
    uint32_t outline_count;
} ListCursor;

static bool wire_time(Wire *wire, LabTime *time) {
    return wire_reading_tick(wire, &time->tick) && wire_reading_tick(wire, &time->first)
           && wire_reading_tick(wire, &time->last);
}

/// A slot near `*last`, or NO_SLOT for the ground.
static bool wire_other(Wire *wire, uint32_t *other, uint32_t last) {
    bool is_ground = !wire->is_reading && *other == NO_SLOT;
    if (!wire_bool(wire, &is_ground)) return false;
    if (is_ground) *other = NO_SLOT;
    return is_ground || wire_near(wire, other, &last, MAX_SLOTS - 1);
}

static bool wire_point_count(Wire *wire, uint32_t *count) {
    uint32_t more = wire->is_reading ? 0 : *count - 1;
    if (!wire_below(wire, &more, CONTACT_POINTS)) return false;
    *count = more + 1;
    return true;
}

/// Its length, and then the place of each character among those that it may have. Any other is
/// written as an underscore.
static bool wire_physics_name(Wire *wire, PhysicsName *name) {
    static const char alphabet[] = "_abcdefghijklmnopqrstuvwxyz0123456789";
    uint32_t length = wire->is_reading ? 0 : (uint32_t)strlen(name->text);
    if (!wire_below(wire, &length, sizeof name->text)) return false;
    if (wire->is_reading) *name = (PhysicsName){0};
    for (uint32_t i = 0; i < length; i++) {
        const char *found = wire->is_reading ? NULL : strchr(alphabet, name->text[i]);
        uint32_t place = found ? (uint32_t)(found - alphabet) : 0;
        if (!wire_below(wire, &place, sizeof alphabet - 1)) return false;
        if (wire->is_reading) name->text[i] = alphabet[place];
    }
    return true;
}

static bool wire_joint_load(Wire *wire, JointLoad *load, uint32_t precision) {
    return wire_rough(wire, &load->force, precision) && wire_rough(wire, &load->torque, precision)
           && wire_rough(wire, &load->share, precision) && wire_rough(wire, &load->error, precision)
           && wire_rough(wire, &load->angle_error, precision);
}

// ---- The shortfalls ----

static bool wire_shortfalls_header(Wire *wire, Shortfalls *shortfalls) {
    return wire_reading_tick(wire, &shortfalls->ticks)
           && wire_tally(wire, &shortfalls->count, MAX_SHORTFALLS);
}

static bool wire_shortfall(Wire *wire, ListCursor *cursor, uint32_t index) {
    Shortfalls *shortfalls = &cursor->contents->shortfalls;
    Shortfall *item = &shortfalls->items[index];
    return index < shortfalls->count && wire_physics_name(wire, &item->name)
           && wire_exact(wire, &item->rise);
}

// ---- The inspection ----

static bool is_unit(Quat q) {
    return fabsf(quat_dot(q, q) - 1) < 0.01f;
}

static bool wire_orientation(Wire *wire, Quat *orientation) {
    Quat q = !wire->is_reading && is_unit(*orientation) ? *orientation : quat_identity();
    if (!wire_exact(wire, &q.x) || !wire_exact(wire, &q.y) || !wire_exact(wire, &q.z)
        || !wire_exact(wire, &q.w))
        return false;
    if (wire->is_reading) *orientation = q;
    return is_unit(q);
}

static bool wire_tensor(Wire *wire, float tensor[3][3]) {
    for (int i = 0; i < 9; i++)
        if (!wire_exact(wire, &tensor[i / 3][i % 3])) return false;
    return true;
}

static bool wire_inspection(Wire *wire, Inspection *body, bool *is_gone) {
    if (!wire_below(wire, &body->slot, MAX_SLOTS) || !wire_bool(wire, is_gone)) return false;
    return *is_gone
           || (wire_bool(wire, &body->is_static) && wire_bool(wire, &body->is_kinematic)
               && wire_bool(wire, &body->is_asleep) && wire_exact(wire, &body->mass)
               && wire_exact(wire, &body->friction) && wire_exact(wire, &body->restitution)
               && wire_exact_vec3(wire, &body->pose.position)
               && wire_orientation(wire, &body->pose.orientation)
               && wire_exact_vec3(wire, &body->velocity) && wire_exact_vec3(wire, &body->spin)
               && wire_exact_vec3(wire, &body->moments) && wire_tensor(wire, body->inertia)
               && wire_exact_vec3(wire, &body->angular_momentum)
               && wire_exact(wire, &body->kinetic_energy)
               && wire_tally(wire, &body->contact_count, MAX_SLOTS)
               && wire_tally(wire, &body->joint_count, MAX_MARKED_JOINTS));
}

static bool wire_inspected_piece(Wire *wire, ListCursor *cursor, uint32_t index) {
    (void)index;
    InspectedPiece *piece = &cursor->contents->inspection.piece;
    return wire_bits(wire, &piece->id, 32) && wire_tally(wire, &piece->body_count, MAX_BODIES)
           && wire_bool(wire, &piece->is_anchored) && wire_exact(wire, &piece->mass)
           && wire_tally(wire, &piece->bond_count, MAX_MARK_COUNT);
}

static bool wire_inspected_bond(Wire *wire, ListCursor *cursor, uint32_t index) {
    Inspection *body = &cursor->contents->inspection;
    InspectedBond *bond = &body->bonds[index];
    return body->piece_count > 0 && index < body->piece.bond_count
           && wire_other(wire, &bond->other, body->slot) && wire_bool(wire, &bond->is_cracked)
           && wire_rough(wire, &bond->area, FINE) && wire_rough(wire, &bond->pressure, FINE)
           && wire_rough(wire, &bond->share, FINE);
}

static bool wire_inspected_joint(Wire *wire, ListCursor *cursor, uint32_t index) {
    Inspection *body = &cursor->contents->inspection;
    InspectedJoint *joint = &body->joints[index];
    return index < body->joint_count && wire_physics_name(wire, &joint->kind)
           && wire_other(wire, &joint->other, body->slot) && wire_bool(wire, &joint->is_angle)
           && wire_exact(wire, &joint->position) && wire_joint_load(wire, &joint->load, FINE);
}

static bool wire_inspected_contact(Wire *wire, ListCursor *cursor, uint32_t index) {
    Inspection *body = &cursor->contents->inspection;
    InspectedContact *contact = &body->contacts[index];
    return index < body->contact_count && wire_other(wire, &contact->other, body->slot)
           && wire_point_count(wire, &contact->point_count)
           && wire_exact_vec3(wire, &contact->position) && wire_exact_vec3(wire, &contact->normal)
           && wire_exact(wire, &contact->impulse) && wire_exact(wire, &contact->gap);
}

// ---- The ledger ----

static bool wire_ledger_entry(Wire *wire, ListCursor *cursor, uint32_t index) {
    LedgerPart *ledger = &cursor->contents->ledger;
    LedgerEntry *entry = &ledger->entries[index];
    uint32_t age = wire->is_reading ? 0 : (uint32_t)(ledger->tick - entry->tick);
    uint32_t before = cursor->age;
    if (!wire_near(wire, &age, &cursor->age, LEDGER_TICKS) || age > ledger->tick
        || (index > 0 && age >= before))
        return false;
    entry->tick = ledger->tick - age;
    bool has_machines = !wire->is_reading && (entry->spring_energy != 0 || entry->work != 0);
    if (!wire_bool(wire, &has_machines)) return false;
    if (!has_machines)
        entry->spring_energy = entry->work = 0;
    else if (!wire_exact(wire, &entry->spring_energy) || !wire_rough(wire, &entry->work, FINE))
        return false;
    return wire_exact(wire, &entry->kinetic_energy) && wire_exact(wire, &entry->potential_energy)
           && wire_rough(wire, &entry->unexplained_energy, FINE)
           && wire_rough(wire, &entry->allowance, FINE)
           && wire_rough_vec3(wire, &entry->momentum, FINE)
           && wire_rough_vec3(wire, &entry->angular_momentum, FINE)
           && wire_rough(wire, &entry->deepest_overlap, PLAIN)
           && wire_rough(wire, &entry->step_seconds, PLAIN)
           && wire_tally(wire, &entry->shots, MAX_SHOTS);
}

// ---- The bonds ----

static bool wire_code(Wire *wire, uint16_t *code, uint32_t max) {
    uint32_t value = wire->is_reading ? 0 : *code;
    if (!wire_below(wire, &value, max + 1)) return false;
    *code = (uint16_t)value;
    return true;
}

static bool spell_outline(Wire *wire, BondOutline *outline) {
    for (int i = 0; i < 9; i++) {
        int16_t *steps = &outline->steps[i / 3][i % 3];
        uint32_t code = zigzag(*steps);
        if (!wire_small(wire, &code, 3) || code > 2 * MAX_OUTLINE_STEPS) return false;
        *steps = (int16_t)unzigzag(code);
    }
    return true;
}

/// Masonry repeats, so it is named by its place among the recent ones, or else spelt out.
static bool wire_outline(Wire *wire, BondOutline *outline, ListCursor *cursor) {
    BondOutline *recent = cursor->outlines;
    uint32_t place = 0, count = cursor->outline_count;
    while (!wire->is_reading && place < count
           && memcmp(&recent[place], outline, sizeof *outline) != 0)
        place++;
    if (!wire_small(wire, &place, 2) || place > count) return false;
    if (place < count) {
        *outline = recent[place];
    } else {
        if (!spell_outline(wire, outline)) return false;
        cursor->outline_count += count < RECENT_OUTLINES;
        place = cursor->outline_count - 1;
    }
    memmove(recent + 1, recent, place * sizeof *recent);
    recent[0] = *outline;
    return true;
}

static bool wire_bonded_body(Wire *wire, ListCursor *cursor, uint32_t index) {
    BondedBody *body = &cursor->contents->bonds.bodies[index];
    if (wire->is_reading) *body = (BondedBody){0};
    if (!wire_near(wire, &body->slot, &cursor->slot, MAX_SLOTS - 1) || !slot_is_body(body->slot)
        || !wire_code(wire, &body->pressure, MAX_PRESSURE_CODE)
        || !wire_code(wire, &body->count, MAX_BOND_MARKS))
        return false;
    for (BondMark *mark = body->marks; mark < body->marks + body->count; mark++)
        if (!wire_outline(wire, &mark->outline, cursor)
            || !wire_code(wire, &mark->share, CRACKED_CODE))
            return false;
    return true;
}

// ---- The survey ----

static bool wire_survey_header(Wire *wire, SurveyPart *survey) {
    return wire_u16(wire, &survey->edition) && wire_reading_tick(wire, &survey->tick)
           && wire_tally(wire, &survey->core, MAX_SURVEY_SIGHTINGS)
           && wire_tally(wire, &survey->mark_total, MAX_MARK_COUNT);
}

static bool wire_sighted_contact(Wire *wire, SightedContact *contact, ListCursor *cursor) {
    if (!wire_other(wire, &contact->other, cursor->slot) || !wire_direction(wire, &contact->normal)
        || !wire_point_count(wire, &contact->point_count))
        return false;
    for (uint32_t i = 0; i < contact->point_count; i++) {
        SightedPoint *point = &contact->points[i];
        if (!wire_place(wire, &point->position, cursor->place)
            || !wire_rough(wire, &point->impulse, PLAIN) || !wire_rough(wire, &point->gap, COARSE))
            return false;
    }
    return true;
}

static bool wire_sweep(Wire *wire, SightedBody *body, ListCursor *cursor) {
    uint32_t allowed = 0;
    if (!wire->is_reading)
        allowed = (uint32_t)(ALLOWED_STEPS * fabsf(reading_within(body->allowed, 1)));
    if (!wire_place(wire, &body->from, cursor->place) || !wire_place(wire, &body->to, cursor->place)
        || !wire_below(wire, &allowed, ALLOWED_STEPS + 1))
        return false;
    if (wire->is_reading) body->allowed = (float)allowed / ALLOWED_STEPS;
    return true;
}

static bool wire_sighted_body(Wire *wire, SightedBody *body, uint32_t shows, ListCursor *cursor) {
    return (!(shows & SHOW_BOUNDS)
            || (wire_place(wire, &body->low, cursor->place)
                && wire_place(wire, &body->high, cursor->place)))
           && (!(shows & SHOW_ISLANDS)
               || (wire_bits(wire, &body->island, ISLAND_BITS)
                   && wire_bool(wire, &body->is_asleep)))
           && (!(shows & SHOW_VELOCITIES)
               || (wire_rough_vec3(wire, &body->velocity, PLAIN)
                   && wire_rough_vec3(wire, &body->spin, PLAIN)))
           && (!(shows & SHOW_SWEEPS) || wire_sweep(wire, body, cursor));
}

static bool wire_joint_mark(Wire *wire, JointMark *joint, uint32_t slot) {
    joint->slot = slot;
    return wire_below(wire, &joint->id, MAX_MARKED_JOINTS)
           && wire_place(wire, &joint->anchor, (int32_t[3]){0})
           && wire_joint_load(wire, &joint->load, COARSE) && wire_bool(wire, &joint->has_length)
           && (!joint->has_length
               || (wire_other(wire, &joint->other, slot)
                   && wire_place(wire, &joint->other_anchor, (int32_t[3]){0})));
}

static bool wire_sighting(Wire *wire, ListCursor *cursor, uint32_t index) {
    Sighting *sighting = &cursor->contents->survey.sightings[index];
    if (wire->is_reading) memset(sighting, 0, sizeof *sighting);
    if (!wire_below(wire, &sighting->slot, MAX_SLOTS)
        || !wire_below(wire, &sighting->shows, SURVEY_SHOWS + 1))
        return false;
    cursor->slot = sighting->slot;
    if (sighting->shows == SHOW_CONTACTS)
        return wire_sighted_contact(wire, &sighting->contact, cursor);
    if (sighting->shows == SHOW_JOINTS)
        return wire_joint_mark(wire, &sighting->joint, sighting->slot);
    return sighting->shows != 0 && !(sighting->shows & (SHOW_CONTACTS | SHOW_JOINTS))
           && wire_sighted_body(wire, &sighting->body, sighting->shows, cursor);
}

// ---- The page ----

typedef bool ItemCoder(Wire *wire, ListCursor *cursor, uint32_t index);

/// A one bit comes before each item, and a zero bit after the last. A writer ends the list at the
/// first item that would not leave room for every list's zero.
static bool wire_list(Wire *wire, PageContents *contents, ItemCoder *code, uint32_t *count,
                      uint32_t max) {
    ListCursor cursor = {.contents = contents};
    for (uint32_t i = 0;; i++) {
        Wire before = *wire;
        bool has_more = !wire->is_reading && i < *count;
        if (!wire_bool(wire, &has_more)) return false;
        if (has_more && i < max && code(wire, &cursor, i)
            && (wire->is_reading || wire->position + LIST_COUNT <= wire->limit))
            continue;
        *count = i;
        if (!has_more) return true;
        if (wire->is_reading) return false;
        *wire = before;
        has_more = false;
        return wire_bool(wire, &has_more);
    }
}

static bool wire_headers(Wire *wire, PageContents *page) {
    return wire_u16(wire, &page->stamp) && wire_bool(wire, &page->has_time)
           && wire_bool(wire, &page->has_inspection) && wire_bool(wire, &page->has_ledger)
           && wire_bool(wire, &page->has_survey) && wire_bool(wire, &page->has_shortfalls)
           && (!page->has_time || wire_time(wire, &page->time))
           && (!page->has_inspection || wire_inspection(wire, &page->inspection, &page->is_gone))
           && (!page->has_ledger || wire_reading_tick(wire, &page->ledger.tick))
           && (!page->has_survey || wire_survey_header(wire, &page->survey))
           && (!page->has_shortfalls || wire_shortfalls_header(wire, &page->shortfalls));
}

static bool wire_inspected_lists(Wire *wire, PageContents *page) {
    Inspection *body = &page->inspection;
    return wire_list(wire, page, wire_inspected_piece, &body->piece_count, 1)
           && wire_list(wire, page, wire_inspected_bond, &body->listed_bond_count, INSPECTED_BONDS)
           && wire_list(wire, page, wire_inspected_joint, &body->listed_joint_count,
                        INSPECTED_JOINTS)
           && wire_list(wire, page, wire_inspected_contact, &body->listed_count,
                        INSPECTED_CONTACTS);
}

static bool wire_first_lists(Wire *wire, PageContents *page) {
    return (!page->has_shortfalls
            || wire_list(wire, page, wire_shortfall, &page->shortfalls.listed_count,
                         MAX_SHORTFALLS))
           && (!page->has_inspection || page->is_gone || wire_inspected_lists(wire, page))
           && (!page->has_ledger
               || wire_list(wire, page, wire_ledger_entry, &page->ledger.count, MAX_PAGE_ENTRIES));
}

static bool wire_bonds(Wire *wire, PageContents *page) {
    uint32_t start = wire->position;
    bool is_coded = wire_list(wire, page, wire_bonded_body, &page->bonds.count, MAX_PAGE_BONDED);
    page->bonds.bits = wire->position - start;
    return is_coded;
}

static bool wire_sightings(Wire *wire, PageContents *page) {
    return !page->has_survey
           || wire_list(wire, page, wire_sighting, &page->survey.count, MAX_PAGE_SIGHTINGS);
}

uint32_t page_write(PageContents *contents, uint32_t size, Page *page) {
    assert(size >= MIN_PAGE_BYTES && size <= sizeof page->bytes);
    WireBuffer buffer;
    Wire wire = wire_writer(&buffer, size);
    bool fits = wire_headers(&wire, contents) && wire.position + LIST_COUNT <= wire.limit;
    if (!fits) {
        contents->has_time = contents->has_shortfalls = contents->has_ledger =
            contents->has_survey = false;
        wire = wire_writer(&buffer, size);
        fits = wire_headers(&wire, contents);
    }
    fits = fits && wire_first_lists(&wire, contents) && wire_bonds(&wire, contents);
    uint32_t start = wire.position;
    fits = fits && wire_sightings(&wire, contents) && wire_end(&wire);
    assert(fits);
    page->size = fits ? wire.position / 8 : 0;
    memcpy(page->bytes, buffer.bytes, page->size);
    return wire.position - start;
}

bool page_read(const Page *page, PageContents *contents) {
    if (page->size > sizeof page->bytes) return false;
    WireBuffer buffer;
    Wire wire = wire_reader(&buffer, page->bytes, page->size);
    contents->is_gone = false;
    contents->inspection = (Inspection){0};
    contents->shortfalls = (Shortfalls){0};
    contents->ledger.count = contents->bonds.count = contents->survey.count = 0;
    return wire_headers(&wire, contents) && wire_first_lists(&wire, contents)
           && wire_bonds(&wire, contents) && wire_sightings(&wire, contents) && wire_end(&wire);
}
