#include "server/game/bonds.h"

#include "common/base/memory.h"

static tp_bond_state as_listed(const tp_bond *bond, void *context) {
    const Scene *scene = *(const Scene **)context;
    BondKey key = bond_key(bond_other(bond), (uint32_t)bond->user_data_b, bond->face);
    if (bond_list_has(&scene->cracks, key)) return TP_BOND_CRACKED;
    return !scene->lists_bonds || bond_list_has(&scene->bonds, key) ? TP_BOND_WHOLE : TP_BOND_GONE;
}

void bonds_create(tp_world *world, const Scene *scene) {
    tp_world_bond(world, as_listed, (void *)&scene);
}

void bonds_forgo(tp_world *world) {
    bonds_create(world, &(Scene){.lists_bonds = true});
}

typedef struct {
    Scene *scene;
    const uint32_t *ids;
    bool *is_bonded;  // by id in the scene
} Saving;

static void save_bond(void *context, const tp_bond *bond) {
    Saving *saving = context;
    uint32_t a = bond_other(bond), b = saving->ids[bond->user_data_b];
    if (a != BOND_GROUND) {
        a = saving->ids[a];
        saving->is_bonded[a] = true;
    }
    saving->is_bonded[b] = true;
    BondList *list = bond->state == TP_BOND_WHOLE ? &saving->scene->bonds : &saving->scene->cracks;
    array_push(list, bond_key(a, b, bond->face));
}

void bonds_save(const tp_world *world, const uint32_t *ids, Scene *scene) {
    Saving saving = {scene, ids, memory_allocate(scene->bodies.count, sizeof(bool))};
    tp_world_visit_bonds(world, save_bond, &saving);
    bond_list_finish(&scene->bonds);
    bond_list_finish(&scene->cracks);
    scene->lists_bonds = scene->bonds.count + scene->cracks.count > 0;
    for (size_t id = 0; id < scene->bodies.count; id++)
        if (!saving.is_bonded[id]) scene->bodies.items[id].def.mortar = 0;
    free(saving.is_bonded);
}
